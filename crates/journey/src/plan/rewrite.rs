//! Changes single fields of a plan and leaves every other byte alone.

use std::ops::Range;

use super::outline::{Group, Key, Outline, Sort};
use crate::{Cadence, Keyword, Route, TaskState, markdown};

type Edit = (Range<usize>, String);

/// The plan with each task's status set to what `state_of` says.
pub fn with_statuses(source: &str, state_of: impl Fn(&str) -> TaskState) -> String {
    let outline = Outline::of(source);
    let differs = |task: &&Group| {
        let shown = task.get(Key::Status).map_or(Some(TaskState::Proposed), |field| TaskState::named(&field.value));
        shown != Some(state_of(&task.id))
    };
    let edit = |task: &Group| set(source, task, Key::Status, state_of(&task.id).name());
    applied(source, outline.all(Sort::Task).filter(differs).filter_map(edit))
}

/// The plan with the owner's choice of route and cadence.
pub fn with_choice(source: &str, route: Route, cadence: Cadence) -> String {
    [(Key::ReviewCadence, cadence.name()), (Key::Journey, route.name())].into_iter().fold(
        source.to_owned(),
        |source, (key, value)| {
            let under_title = || {
                let title = markdown::blocks(&source).into_iter().next()?;
                let (end, newline) = (title.start + title.text.len(), newline(&source));
                Some((end..end, format!("{newline}{newline}- {key}: {value}")))
            };
            applied(&source, set(&source, &Outline::of(&source).settings, key, value).or_else(under_title))
        },
    )
}

/// Replaces a field's value, or adds the field above the group's first.
fn set(source: &str, group: &Group, key: Key, value: &str) -> Option<Edit> {
    if let Some(field) = group.get(key) {
        let old = source.get(field.span.clone())?;
        let word = markdown::bare(old);
        return Some((
            field.span.clone(),
            if word.is_empty() { format!(" {value}") } else { old.replacen(word, value, 1) },
        ));
    }
    let start = group.fields.first()?.start;
    let bullet = source.get(..start)?.rsplit(['\n', '\u{feff}']).next()?;
    Some((start..start, format!("{key}: {value}{}{bullet}", newline(source))))
}

fn newline(source: &str) -> &'static str {
    if source.contains("\r\n") { "\r\n" } else { "\n" }
}

/// The edits come in the order of the source.
fn applied(source: &str, edits: impl IntoIterator<Item = Edit>) -> String {
    let mut text = source.to_owned();
    for (span, new) in edits.into_iter().collect::<Vec<_>>().into_iter().rev() {
        text.replace_range(span, &new);
    }
    text
}
