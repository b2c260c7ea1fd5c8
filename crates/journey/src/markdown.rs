//! Markdown as a flat list of blocks. The parser finds the structure, but text is taken from the source,
//! because `src/**/*.js` and `__init__.py` are paths and not emphasis.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Heading(usize),
    /// A list item's own text. The outermost list has depth 1.
    Item(usize),
    Paragraph,
    /// A code block, inside this many lists.
    Code(usize),
    /// A table cell, by column.
    Cell(usize),
}

#[derive(Clone, Debug)]
pub struct Block<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// Where the text starts in the source.
    pub start: usize,
    pub line: usize,
}

pub fn blocks(source: &str) -> Vec<Block<'_>> {
    let body = source.trim_start_matches('\u{feff}');
    let mut walk = Walk::default();
    for (event, range) in Parser::new_ext(body, Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS).into_offset_iter() {
        walk.step(&event, range);
    }
    let breaks: Vec<usize> = body.match_indices('\n').map(|(at, _)| at).collect();
    let block = |(kind, span): (Kind, Range<usize>)| {
        let line = breaks.partition_point(|&at| at < span.start) + 1;
        Some(Block { kind, line, start: span.start + source.len() - body.len(), text: body.get(span)? })
    };
    walk.found.into_iter().filter_map(block).collect()
}

#[derive(Default)]
struct Walk {
    found: Vec<(Kind, Range<usize>)>,
    kind: Option<Kind>,
    span: Option<Range<usize>>,
    lists: usize,
    quotes: usize,
    column: usize,
}

impl Walk {
    fn step(&mut self, event: &Event, range: Range<usize>) {
        match event {
            Event::Start(Tag::Heading { level, .. }) => self.begin(Some(Kind::Heading(*level as usize))),
            Event::Start(Tag::Item) => self.begin(Some(Kind::Item(self.lists))),
            Event::Start(Tag::CodeBlock(_)) => self.begin(Some(Kind::Code(self.lists))),
            // In a list with blank lines, an item's text is wrapped in a paragraph.
            Event::Start(Tag::Paragraph) if self.kind.is_some() && self.span.is_none() => {}
            Event::Start(Tag::Paragraph) => self.begin(Some(Kind::Paragraph)),
            Event::Start(Tag::List(_)) => {
                self.begin(None);
                self.lists += 1;
            }
            Event::End(TagEnd::List(_)) => self.lists -= 1,
            Event::Start(Tag::BlockQuote(_)) => {
                self.begin(None);
                self.quotes += 1;
            }
            Event::End(TagEnd::BlockQuote(_)) => self.quotes -= 1,
            Event::Start(Tag::TableHead | Tag::TableRow) => self.column = 0,
            Event::Start(Tag::TableCell) => {
                self.begin(Some(Kind::Cell(self.column)));
                self.column += 1;
            }
            Event::Start(Tag::HtmlBlock | Tag::Table(_))
            | Event::Rule
            | Event::End(
                TagEnd::Heading(_) | TagEnd::Item | TagEnd::Paragraph | TagEnd::CodeBlock | TagEnd::TableCell,
            ) => self.begin(None),
            Event::TaskListMarker(_) => {}
            _ if self.kind.is_some() => {
                let known = self.span.take().unwrap_or_else(|| range.clone());
                self.span = Some(known.start..known.end.max(range.end));
            }
            _ => {}
        }
    }

    /// Ends the block in hand. Quoted text is never structure.
    fn begin(&mut self, next: Option<Kind>) {
        let ended = std::mem::replace(&mut self.kind, next).zip(self.span.take());
        self.found.extend(ended.filter(|_| self.quotes == 0));
    }
}

const MARKS: [char; 3] = ['*', '_', '`'];

/// Splits `key: value`, however the key is emphasised. The value is the tail of `text`.
pub fn pair(text: &str) -> Option<(&str, &str)> {
    let (raw, value) = text.split_once(':')?;
    let opening = raw.strip_suffix(raw.trim_start_matches(MARKS)).unwrap_or_default();
    let value = if raw.trim_end().ends_with(MARKS) { value } else { value.strip_prefix(opening).unwrap_or(value) };
    Some((raw.trim().trim_matches(MARKS), value.trim_start_matches([' ', '\t'])))
}

/// Wrapped text as one line.
pub fn unwrapped(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A word without the emphasis or quotes around it.
pub fn bare(text: &str) -> &str {
    text.trim().trim_matches(MARKS).trim_matches(['"', '\'']).trim()
}

/// The content of the code span that the text starts with, and the rest.
pub fn code_span(text: &str) -> Option<(&str, &str)> {
    let inside = text.trim_start_matches('`');
    let fence = text.strip_suffix(inside).filter(|fence| !fence.is_empty())?;
    inside.split_once(fence).map(|(code, rest)| (code.trim(), rest))
}

/// The items of `a, b` or `[a, b]`. Commas inside braces or backticks belong to the item.
pub fn list(text: &str) -> Vec<String> {
    let text = text.trim();
    let text = text.strip_prefix('[').and_then(|inner| inner.strip_suffix(']')).unwrap_or(text);
    let (mut braces, mut in_code) = (0, false);
    let separator = |letter| {
        match letter {
            '{' => braces += 1,
            '}' => braces -= 1,
            '`' => in_code = !in_code,
            _ => {}
        }
        matches!(letter, ',' | '\n') && braces <= 0 && !in_code
    };
    let item = |item: &str| match code_span(item.trim()) {
        Some((code, _)) => code.to_owned(),
        None => item.trim().trim_matches(['"', '\'']).replace('\\', ""),
    };
    let is_nothing = |item: &str| ["", "none", "-", "—", "n/a"].iter().any(|word| item.eq_ignore_ascii_case(word));
    text.split(separator).map(item).filter(|item| !is_nothing(item)).collect()
}
