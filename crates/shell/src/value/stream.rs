//! Input and output.

use std::fmt;
use std::path::Path;
use std::rc::Rc;

use bearing_catalogue::paths;
use bearing_model::{Facts, Text};

use super::{Field, Origin, Origins};

/// Text longer than this is dropped where keeping it would mean copying it for each line that a script adds.
const LONGEST_COPIED: usize = 1 << 16;
/// Past this many origins, only those that can be secrets or downloads are carried on.
const MOST_ORIGINS: usize = 64;

/// What flows through a pipe, or lies in a file that the script wrote.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stream {
    pub body: Body,
    pub origins: Origins,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Body {
    /// Nothing was written, or nothing is attached.
    #[default]
    Empty,
    Literal(Text),
    /// Text that the agent wrote out, with parts that could not be worked out left as they were written.
    Template(Text),
    /// Worked out only if something depends on it, since that may mean running git or walking a tree.
    Deferred(Deferred),
    Unknown,
}

type Compute = dyn Fn(&dyn Facts) -> Option<String>;

#[derive(Clone)]
pub struct Deferred(Rc<Compute>);

impl PartialEq for Deferred {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Deferred {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Deferred")
    }
}

impl Stream {
    pub fn literal(text: impl Into<Text>) -> Self {
        Body::Literal(text.into()).into()
    }

    pub fn unknown() -> Self {
        Body::Unknown.into()
    }

    pub fn deferred(compute: impl Fn(&dyn Facts) -> Option<String> + 'static) -> Self {
        Body::Deferred(Deferred(Rc::new(compute))).into()
    }

    /// One item a line.
    pub fn listing(compute: impl Fn(&dyn Facts) -> Option<Vec<String>> + 'static) -> Self {
        Self::deferred(move |facts| Some(compute(facts)?.into_iter().map(|item| item + "\n").collect()))
    }

    pub fn with_origin(mut self, origin: Origin) -> Self {
        self.origins.insert(origin);
        self.limit_origins();
        self
    }

    /// Origins are copied with the data, so a long pipeline or a file built from thousands must not pile them up.
    fn limit_origins(&mut self) {
        if self.origins.len() > MOST_ORIGINS {
            let [mut variables, mut addresses] = [(); 2].map(|()| 0..MOST_ORIGINS / 4);
            self.origins.retain(|origin| match origin {
                Origin::Variable(_) => variables.next().is_some(),
                Origin::Network(_) => addresses.next().is_some(),
                Origin::File(path) => paths::is_secret_file(path),
                other => !matches!(other, Origin::Input(_) | Origin::Saved(_) | Origin::Filter(_)),
            });
        }
    }

    pub fn with_origins(self, origins: Origins) -> Self {
        Self { origins, ..self }
    }

    /// The files that the data was made from.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.origins.iter().filter_map(|origin| match origin {
            Origin::File(path) | Origin::Input(path) => Some(path.as_path()),
            _ => None,
        })
    }

    /// Where the data is a diff of the uncommitted edits, and whether it is the one that undoes them.
    pub fn edits(&self) -> impl Iterator<Item = (&Path, bool)> {
        self.origins.iter().filter_map(|origin| match origin {
            Origin::Edits { path, reversed } => Some((path.as_path(), *reversed)),
            _ => None,
        })
    }

    /// As standard input, where `Empty` would mean that nothing is attached.
    pub fn attached(self) -> Self {
        if self.body == Body::Empty { Self { body: Body::Literal(Text::default()), ..self } } else { self }
    }

    /// The exact text, if it can be had.
    pub fn text(&self, facts: &dyn Facts) -> Option<Text> {
        match &self.body {
            Body::Empty => Some(Text::default()),
            Body::Literal(text) => Some(text.clone()),
            Body::Deferred(deferred) => (deferred.0)(facts).map(Text::new),
            Body::Template(_) | Body::Unknown => None,
        }
    }

    /// The text as code for another program, where a gap is no reason to stop reading.
    pub fn code(&self, facts: &dyn Facts) -> Option<Text> {
        match &self.body {
            Body::Template(text) => Some(text.clone()),
            _ => self.text(facts),
        }
    }

    /// The items of a list, each on a line of its own or ended by a NUL.
    pub fn items(&self, facts: &dyn Facts) -> Option<Vec<String>> {
        Some(self.text(facts)?.split_terminator(['\n', '\0']).map(Into::into).collect())
    }

    /// The stream after a filter that works on its whole text.
    pub fn map_text(self, filter: impl Fn(&str) -> String + 'static) -> Self {
        let origins = self.origins.clone();
        Self::deferred(move |facts| Some(filter(&self.text(facts)?))).with_origins(origins)
    }

    /// The stream after a filter that works on whole lines.
    pub fn map_lines(self, filter: impl Fn(Vec<String>) -> Option<Vec<String>> + 'static) -> Self {
        let origins = self.origins.clone();
        Self::listing(move |facts| filter(self.items(facts)?)).with_origins(origins)
    }

    pub fn map_each(self, edit: impl Fn(&str) -> String + 'static) -> Self {
        self.map_lines(move |lines| Some(lines.iter().map(|line| edit(line)).collect()))
    }

    /// The same data in a form that is not worked out.
    pub fn scrambled(self) -> Self {
        Self { body: Body::Unknown, origins: self.origins }
    }

    /// Something computed from the data that does not show it.
    pub fn digested(self) -> Self {
        let kept = self.origins.into_iter().filter_map(|origin| match origin {
            Origin::File(path) | Origin::Input(path) => Some(Origin::Input(path)),
            Origin::Saved(_) => Some(origin),
            _ => None,
        });
        Self::unknown().with_origins(kept.collect())
    }

    pub fn append(&mut self, other: Self) {
        self.limit_origins();
        self.origins.extend(other.origins);
        let exact = matches!((&self.body, &other.body), (Body::Literal(_), Body::Literal(_)));
        self.body = match (std::mem::take(&mut self.body), other.body) {
            (Body::Empty, body) | (body, Body::Empty) => body,
            (Body::Literal(text) | Body::Template(text), Body::Literal(more) | Body::Template(more))
                if text.len() > LONGEST_COPIED && Text::strong_count(&text) > 1 =>
            {
                Body::Template(more)
            }
            (Body::Literal(mut text) | Body::Template(mut text), Body::Literal(more) | Body::Template(more)) => {
                Text::make_mut(&mut text).push_str(&more);
                if exact { Body::Literal(text) } else { Body::Template(text) }
            }
            // Text that is not known must not hide the known text around it.
            (Body::Literal(text) | Body::Template(text), _) | (_, Body::Literal(text) | Body::Template(text)) => {
                Body::Template(text)
            }
            _ => Body::Unknown,
        };
    }

    /// What is known of a stream that is one of these two.
    pub fn merge(&mut self, other: &Self) {
        self.origins.extend(other.origins.iter().cloned());
        self.body = match (self.written(), other.written()) {
            _ if self.body == other.body => return,
            (Some(ours), Some(theirs)) if ours.len() + theirs.len() > 2 * LONGEST_COPIED => Body::Unknown,
            (Some(ours), Some(theirs)) => Body::Template(either(ours, theirs).into()),
            (Some(text), None) | (None, Some(text)) => Body::Template(text.clone()),
            (None, None) => Body::Unknown,
        };
    }

    /// The text, or what is known of it, if the script spells it out.
    pub fn written(&self) -> Option<&Text> {
        match &self.body {
            Body::Literal(text) | Body::Template(text) => Some(text),
            _ => None,
        }
    }
}

/// The lines of both texts. What was written before their paths parted comes once, or each fork would double it.
fn either(ours: &str, theirs: &str) -> String {
    let pairs = ours.split_inclusive('\n').zip(theirs.split_inclusive('\n'));
    let shared = match ours.starts_with(theirs) || theirs.starts_with(ours) {
        true => ours.len().min(theirs.len()),
        false => pairs.take_while(|(our, their)| our == their).map(|(line, _)| line.len()).sum(),
    };
    [ours, theirs.get(shared..).unwrap_or_default()].concat()
}

impl From<Body> for Stream {
    fn from(body: Body) -> Self {
        Self { body, origins: Origins::new() }
    }
}

impl From<Field> for Stream {
    fn from(field: Field) -> Self {
        let body = if field.guess.is_none() { Body::Literal } else { Body::Template };
        Self { body: body(field.text.into()), origins: field.origins }
    }
}
