//! Puts names and output into Markdown so that they stay text.

/// A code span on one line.
pub fn code(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    let ticks = ticks(&text, 1);
    let pad = if text.contains('`') { " " } else { "" };
    format!("{ticks}{pad}{text}{pad}{ticks}")
}

pub fn block(text: &str) -> String {
    let fence = ticks(text, 3);
    format!("{fence}text\n{text}\n{fence}")
}

/// A list item of someone's prose, which keeps its inline Markdown but cannot start a section or hide what follows.
pub fn item(text: &str) -> String {
    format!("- {}", text.split_whitespace().collect::<Vec<_>>().join(" ").replace("<!--", "&lt;!--"))
}

fn ticks(text: &str, least: usize) -> String {
    "`".repeat(text.split(|c| c != '`').map(|run| run.len() + 1).max().unwrap_or_default().max(least))
}
