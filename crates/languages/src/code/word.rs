//! A string of which only parts may be known.

use std::fmt;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Word(pub Vec<Part>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Text(String),
    /// An environment variable. `HOME` also stands for the home folder, and `PWD` for the working folder.
    Variable(String),
    /// A pattern for one path component, or `**` for any number of them.
    Glob(String),
    /// A fresh temporary path.
    Temp,
    Unknown,
}

impl From<Part> for Word {
    fn from(part: Part) -> Self {
        Self(vec![part])
    }
}

impl From<&str> for Word {
    fn from(text: &str) -> Self {
        Part::Text(text.to_owned()).into()
    }
}

/// `${NAME}` for a variable, with `${TEMP_PATH}` and `${UNKNOWN_VALUE}` for the parts that have no text.
impl fmt::Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|part| match part {
            Part::Text(text) | Part::Glob(text) => f.write_str(text),
            Part::Variable(name) => write!(f, "${{{name}}}"),
            Part::Temp => f.write_str("${TEMP_PATH}"),
            Part::Unknown => f.write_str("${UNKNOWN_VALUE}"),
        })
    }
}

impl Word {
    /// The text, if all of it is known.
    pub fn literal(&self) -> Option<&str> {
        match self.0.as_slice() {
            [] => Some(""),
            [Part::Text(text)] => Some(text),
            _ => None,
        }
    }

    pub(super) fn variable(name: &str) -> Self {
        Part::Variable(name.to_owned()).into()
    }

    /// The known text that the word starts with.
    pub(super) fn prefix(&self) -> &str {
        match self.0.first() {
            Some(Part::Text(text)) => text,
            _ => "",
        }
    }

    pub(super) fn push(&mut self, part: Part) {
        match (self.0.last_mut(), part) {
            (_, Part::Text(text)) if text.is_empty() => {}
            (Some(Part::Text(last)), Part::Text(text)) => last.push_str(&text),
            (_, part) => self.0.push(part),
        }
    }

    pub(super) fn then(mut self, rest: impl Into<Self>) -> Self {
        rest.into().0.into_iter().for_each(|part| self.push(part));
        self
    }

    /// `child` below this path, even if it is absolute, as Node's `path.join` has it.
    pub(super) fn below(self, child: Self) -> Self {
        let joined = matches!(self.0.last(), Some(Part::Text(text)) if text.ends_with('/'));
        if joined || self.literal() == Some("") || child.prefix().starts_with('/') {
            self.then(child)
        } else {
            self.then("/").then(child)
        }
    }

    /// `child` as seen from this path.
    pub(super) fn resolve(self, child: Self) -> Self {
        let absolute = match child.0.first() {
            Some(Part::Text(text)) => text.starts_with('/'),
            Some(Part::Variable(name)) => name == "HOME" || name == "PWD",
            first => first == Some(&Part::Temp),
        };
        if absolute { child } else { self.below(child) }
    }

    pub(super) fn expand_home(self) -> Self {
        match self.prefix().strip_prefix('~') {
            Some(rest) if rest.is_empty() || rest.starts_with('/') => {
                Self::variable("HOME").then(rest).then(Self(self.0.iter().skip(1).cloned().collect()))
            }
            _ => self,
        }
    }

    /// Reads `$NAME` and `${NAME}` in the text as variables.
    pub(super) fn expand_variables(self) -> Self {
        self.rewrite_text(|word, text| {
            let mut pieces = text.split('$');
            pieces.next().into_iter().for_each(|text| word.push(Part::Text(text.to_owned())));
            for piece in pieces {
                let braced = piece.strip_prefix('{').and_then(|piece| piece.split_once('}'));
                let end = piece.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(piece.len());
                let (name, rest) = braced.unwrap_or_else(|| piece.split_at(end));
                word.push(Part::Variable(name.to_owned()));
                word.push(Part::Text(rest.to_owned()));
            }
        })
    }

    /// Reads the wildcards in the text as patterns.
    pub(super) fn globbed(self) -> Self {
        self.rewrite_text(|word, text| {
            for (index, component) in text.split('/').enumerate() {
                if index > 0 {
                    word.push(Part::Text("/".to_owned()));
                }
                let kind = if component.contains(['*', '?', '[']) { Part::Glob } else { Part::Text };
                word.push(kind(component.to_owned()));
            }
        })
    }

    fn rewrite_text(self, rewrite: impl Fn(&mut Self, &str)) -> Self {
        let mut word = Self::default();
        for part in self.0 {
            match part {
                Part::Text(text) => rewrite(&mut word, &text),
                other => word.push(other),
            }
        }
        word
    }

    /// The folder and the last component.
    pub(super) fn split_name(mut self) -> (Self, Self) {
        let mut name = Vec::new();
        while let Some(part) = self.0.pop() {
            if let Part::Text(text) = &part
                && let Some((folder, last)) = text.rsplit_once('/')
            {
                let folder = if folder.is_empty() && self.0.is_empty() { "/" } else { folder };
                name.reverse();
                return (self.then(folder), Self::default().then(last).then(Self(name)));
            }
            name.push(part);
        }
        name.reverse();
        match name.first() {
            Some(Part::Text(_) | Part::Glob(_)) => (".".into(), Self(name)),
            Some(Part::Variable(_)) => (Self(name).then("/.."), Part::Unknown.into()),
            _ => (Part::Unknown.into(), Part::Unknown.into()),
        }
    }

    /// The path without its extension.
    pub(super) fn without_extension(mut self) -> Self {
        match self.0.last_mut() {
            Some(Part::Text(text)) => {
                let dot = text.rsplit_once('.').filter(|(stem, end)| !end.contains('/') && !stem.ends_with('/'));
                if let Some(length) = dot.map(|(stem, _)| stem.len()).filter(|length| *length > 0) {
                    text.truncate(length);
                }
            }
            Some(last) => *last = Part::Unknown,
            None => {}
        }
        self
    }

    pub(super) fn ends_in_glob(&self) -> bool {
        matches!(self.0.last(), Some(Part::Glob(_)))
    }

    /// A listing's entry, once a test has shown that its name matches `pattern`.
    pub(super) fn narrowed(&self, pattern: &str) -> Self {
        let mut word = self.clone();
        if let Some(Part::Glob(last)) = word.0.last_mut()
            && let Some(end) = last.strip_prefix('*').filter(|end| *end != "*")
        {
            *last = pattern.strip_suffix('*').map_or_else(|| pattern.to_owned(), |start| format!("{start}*{end}"));
        }
        word
    }

    /// Roughly the bytes that a copy takes.
    pub(super) fn weight(&self) -> usize {
        let text = |part: &Part| match part {
            Part::Text(text) | Part::Variable(text) | Part::Glob(text) => text.len(),
            Part::Temp | Part::Unknown => 0,
        };
        self.0.iter().map(|part| 8 + text(part)).sum()
    }
}
