//! Turns words into the arguments that a program would receive.

use std::path::Path;

use bearing_catalogue::secrets;
use glob::Pattern;

use crate::scope::Machine;
use crate::shell::Shell;
use crate::state::Status;
use crate::syntax::{Expansion, Operator, Part, Word};
use crate::value::{Body, Field, Origin, Origins, Stream};
use crate::wildcard;
use crate::world::Made;

/// A value that has grown past this is not followed, so that a loop cannot double it without end.
const LONGEST_VALUE: usize = 1 << 20;

/// A word part-way through expansion.
#[derive(Default)]
struct Draft {
    field: Field,
    /// The same text as a glob, in which only unquoted wildcards are live.
    glob: String,
    wild: bool,
    /// An empty word counts only if something in it was quoted.
    present: bool,
}

impl Draft {
    fn push(&mut self, piece: &Field, quoted: bool) {
        let live = !quoted && piece.known().is_some_and(wildcard::is_pattern);
        self.glob.push_str(&if live { piece.text.clone() } else { piece.pattern() });
        self.field.push(piece);
        self.wild |= live;
        self.present |= quoted || !piece.is_empty();
    }
}

impl Shell<'_, '_> {
    /// Expands words with splitting and wildcards.
    pub fn fields(&mut self, words: &[Word]) -> Vec<Field> {
        let mut fields = Vec::with_capacity(words.len());
        for word in words {
            if let Some(items) = self.any_item(word) {
                fields.extend(items);
                continue;
            }
            for Draft { field, glob, wild, .. } in self.drafts(word).into_iter().filter(|draft| draft.present) {
                if !wild {
                    fields.push(field);
                } else if field.guess.is_some() {
                    fields.push(Field { guess: Some(glob), ..field });
                } else {
                    let found = self.glob(&glob);
                    fields.extend(if found.is_empty() { vec![field] } else { found });
                }
            }
        }
        fields
    }

    /// A word that is one item of an array, by a computed index, stands for all of the items.
    fn any_item(&self, word: &Word) -> Option<Vec<Field>> {
        let [
            Part::Expansion {
                kind: Expansion::Parameter { name, index: Some(index), operator: None },
                quoted: true,
                ..
            },
        ] = word.as_slice()
        else {
            return None;
        };
        index.contains(char::is_alphabetic).then(|| self.values(name))?
    }

    /// The file that a redirection names.
    pub fn single(&mut self, word: &Word) -> Field {
        self.fields(std::slice::from_ref(word)).into_iter().next().unwrap_or_default()
    }

    /// Expands a word as an assignment does: to one value.
    pub fn value(&mut self, word: &Word) -> Field {
        let mut value = Field::default();
        for (index, part) in word.iter().enumerate() {
            value.push(&Field::join(&self.part(part, index == 0), " "));
        }
        value
    }

    /// Expands a word to a glob, if all of it is known.
    pub fn pattern(&mut self, word: &Word) -> Option<String> {
        let mut draft = Draft::default();
        for part in word {
            draft.push(&Field::join(&self.part(part, false), " "), is_quoted(part));
        }
        draft.field.guess.is_none().then_some(draft.glob)
    }

    /// The files that a glob names, spelled as the glob is.
    pub fn glob(&self, pattern: &str) -> Vec<Field> {
        match (&self.state.scope.machine, &self.state.scope.cwd) {
            (Machine::Remote(_), _) => Vec::new(),
            (_, None) if !pattern.starts_with('/') => Vec::new(),
            _ => wildcard::expand(pattern, self.state.scope.globs_hidden, &|path| self.listing(path))
                .into_iter()
                .map(Field::from)
                .collect(),
        }
    }

    fn drafts(&mut self, word: &Word) -> Vec<Draft> {
        let (mut done, mut draft) = (Vec::new(), Draft::default());
        for (index, part) in word.iter().enumerate() {
            let quoted = is_quoted(part);
            for (position, value) in self.part(part, index == 0).iter().enumerate() {
                done.extend((position > 0).then(|| std::mem::take(&mut draft)));
                match (part, value.known()) {
                    (Part::Expansion { quoted: false, .. }, Some(text)) => {
                        for (position, piece) in text.split(self.separators()).enumerate() {
                            done.extend((position > 0).then(|| std::mem::take(&mut draft)));
                            draft.push(&Field::from(piece).with_origins(value.origins.clone()), false);
                        }
                    }
                    _ => draft.push(value, quoted),
                }
            }
        }
        done.push(draft);
        done
    }

    fn separators(&self) -> impl Fn(char) -> bool + use<> {
        let custom = self.state.scope.get("IFS").map(|values| Field::join(values, "").text);
        move |character| custom.as_deref().unwrap_or(" \t\n").contains(character)
    }

    /// A part's value, or its several values for `$@` and arrays.
    fn part(&mut self, part: &Part, leading: bool) -> Vec<Field> {
        let (kind, source) = match part {
            Part::Bare(text) if leading && text.starts_with('~') => return vec![self.tilde(text)],
            Part::Bare(text) | Part::Quoted(text) => return vec![text.as_str().into()],
            Part::Expansion { kind, source, .. } => (kind, source),
        };
        match kind {
            Expansion::Parameter { name, index, operator } => {
                let values = self.parameter(name, index.as_deref(), source);
                let too_long = |value: &Field| value.len() > LONGEST_VALUE;
                match operator {
                    _ if values.iter().flatten().any(too_long) => vec![Field::unknown(source)],
                    Some(operator) => self.operate(name, values, operator, source),
                    None => values.unwrap_or_else(|| vec![unset(name, source)]),
                }
            }
            Expansion::Command(node) => {
                let output = self.capture(|sh| sh.subshell(|sh| sh.run(node)));
                vec![self.substituted(output, source)]
            }
            Expansion::Process(node) => {
                let status = self.state.status;
                let content = self.capture(|sh| sh.subshell(|sh| sh.run(node)));
                let pipe = Path::new("/dev/fd").join(self.state.fresh_name());
                self.state.files.set(&pipe, Made::File { content, new: true });
                self.state.status = status;
                vec![pipe.as_path().into()]
            }
            Expansion::Opaque(nodes) => {
                for node in nodes {
                    self.subshell(|sh| sh.run(node));
                }
                vec![Field::unknown(source)]
            }
        }
    }

    fn substituted(&mut self, output: Stream, source: &str) -> Field {
        if self.state.status == Status::Presumed {
            self.state.status = Status::True;
        }
        let value = match (output.text(&self.world()), &output.body) {
            (Some(text), _) => text.trim_end_matches('\n').into(),
            (None, Body::Template(text)) => Field::unknown(text.trim_end_matches('\n')),
            (None, _) => Field::unknown(source),
        };
        value.with_origins(output.origins)
    }

    fn tilde(&self, text: &str) -> Field {
        let (user, rest) = text.split_at(text.find('/').unwrap_or(text.len()));
        let home = self.scalar("HOME");
        let mut field = match (user.trim_start_matches('~'), home) {
            ("", Some(home)) => home,
            ("+", _) => self.scalar("PWD").unwrap_or_else(|| Field::unknown(user)),
            ("root", _) => "/root".into(),
            (name, Some(home)) if name != "-" => Path::new(&home.text).with_file_name(name).as_path().into(),
            _ => Field::unknown(user),
        };
        field.push(&rest.into());
        field
    }

    pub fn scalar(&self, name: &str) -> Option<Field> {
        self.values(name)?.into_iter().next()
    }

    /// A variable's values; `None` if it is not known to be set.
    pub fn values(&self, name: &str) -> Option<Vec<Field>> {
        let scope = &self.state.scope;
        let one = |text: &Path| Some(vec![text.into()]);
        match name {
            "@" | "*" => Some(scope.arguments.get(1..).unwrap_or_default().to_vec()),
            "#" => Some(vec![scope.arguments.len().saturating_sub(1).to_string().into()]),
            "BASH_SOURCE" => self.values("0"),
            "PWD" => one(scope.cwd.as_deref()?),
            _ if let Some(values) = scope.get(name) => Some(values.to_vec()),
            _ if let Ok(position) = name.parse::<usize>() => {
                Some(scope.arguments.get(position).into_iter().cloned().collect())
            }
            "HOME" if !self.is_local() => one(Path::new("/home/user")),
            "HOME" => one(self.walker.real.places().home.as_deref()?),
            // A secret's value stays out of the model, and so out of every message and log.
            _ if !self.is_local() || secrets::is_secret_variable(name) => None,
            "TMPDIR" => Some(vec![self.walker.real.variable(name).unwrap_or_else(|| "/tmp".to_owned()).into()]),
            "OLDPWD" | "_" => None,
            _ => Some(vec![self.walker.real.variable(name)?.into()]),
        }
    }

    fn parameter(&self, name: &str, index: Option<&str>, source: &str) -> Option<Vec<Field>> {
        let values = self.values(name)?;
        Some(match index.unwrap_or("0") {
            _ if name == "@" => values,
            "@" => values,
            index if index == "*" || name == "*" => vec![Field::join(&values, " ")],
            index => vec![match index.parse::<usize>() {
                Ok(position) => values.into_iter().nth(position).unwrap_or_default(),
                Err(_) => Field::unknown(source),
            }],
        })
    }

    fn operate(&mut self, name: &str, values: Option<Vec<Field>>, operator: &Operator, source: &str) -> Vec<Field> {
        let filled = values.clone().filter(|values| values.iter().any(|value| !value.is_empty()));
        let rewrite = |edit: &dyn Fn(&str) -> Option<String>| {
            let each = |value: Field| {
                let edited = value.known().and_then(edit).map_or_else(|| Field::unknown(source), Field::from);
                edited.with_origins(value.origins)
            };
            values.clone().unwrap_or_else(|| vec![unset(name, source)]).into_iter().map(each).collect()
        };
        match operator {
            Operator::Default { word, assign } => filled.unwrap_or_else(|| {
                let mut value = self.value(word);
                if values.is_none() {
                    value.origins.extend(unset(name, source).origins);
                }
                if *assign {
                    self.set(name, vec![value.clone()]);
                }
                vec![value]
            }),
            Operator::Alternative(word) => {
                let value = self.value(word);
                match (&values, filled) {
                    (_, Some(_)) => vec![value],
                    (Some(_), None) => vec![Field::default()],
                    (None, None) => vec![Field::unknown(source).with_origins(value.origins)],
                }
            }
            Operator::Case { upper } => {
                rewrite(&|text| Some(if *upper { text.to_uppercase() } else { text.to_lowercase() }))
            }
            Operator::Trim { pattern, suffix, longest } => {
                let pattern = self.pattern(pattern);
                rewrite(&|text| wildcard::trim(text, pattern.as_deref()?, *suffix, *longest))
            }
            Operator::Replace { pattern, with, all } => {
                let (old, new) = (self.value(pattern), self.value(with));
                let plain = old.known().filter(|old| !old.is_empty() && Pattern::escape(old) == **old);
                rewrite(&|text| Some(text.replacen(plain?, new.known()?, if *all { usize::MAX } else { 1 })))
            }
        }
    }
}

/// A variable that the hook cannot see may still be set in the agent's shell, by a profile or an earlier call.
pub fn unset(name: &str, source: &str) -> Field {
    let secret = secrets::is_secret_variable(name).then(|| Origin::Variable(name.to_owned()));
    Field::unknown(source).with_origins(Origins::from_iter(secret))
}

fn is_quoted(part: &Part) -> bool {
    matches!(part, Part::Quoted(_) | Part::Expansion { quoted: true, .. })
}
