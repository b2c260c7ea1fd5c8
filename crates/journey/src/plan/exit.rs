//! Whether a proof's exit status can tell a failure. The shell reports only that of the last command.

/// Programs that succeed whatever became of the command that feeds them.
const FILTERS: [&str; 10] = ["tail", "head", "tee", "cat", "sort", "uniq", "wc", "cut", "tr", "sed"];

/// What is wrong with the command, and the fix.
pub fn fault(command: &str) -> Option<(String, &'static str)> {
    let (before, joint, last) = last_command(command);
    let words: Vec<&str> = last.split_whitespace().collect();
    let is_constant = matches!(words[..], ["true" | ":"] | ["exit", "0"] | ["echo" | "printf", ..]);
    // `set -e` and an earlier `exit` can end the script before its last command.
    let ends_early = before.split_whitespace().any(|word| matches!(word, "set" | "exit"));
    if matches!(joint, "" | "||" | ";" | "\n") && is_constant && !ends_early {
        let fix = "Use a command that exits non-zero when the requirement is not met";
        return Some((format!("`{command}` cannot fail"), fix));
    }
    hidden_by_pipe(command)
}

/// The one fault that is never meant, and so is a fault in a project's checks too.
pub fn hidden_by_pipe(command: &str) -> Option<(String, &'static str)> {
    let (before, joint, last) = last_command(command);
    let program = last.split_whitespace().next()?;
    (joint == "|" && FILTERS.contains(&program) && !before.contains("pipefail")).then(|| {
        let what = format!("the pipe in `{command}` cannot fail, because its exit status is that of `{program}`");
        (what, "Leave the pipe out: Bearing shows only the end of the output")
    })
}

/// Splits at the last operator that is outside quotes and parentheses.
fn last_command(script: &str) -> (&str, &'static str, &str) {
    let script = script.trim_end_matches([';', ' ', '\n']);
    let mut split = ("", "", script);
    let (mut quote, mut depth, mut letters) = (None, 0_usize, script.char_indices());
    while let Some((at, letter)) = letters.next() {
        match letter {
            '\\' if quote != Some('\'') => drop(letters.next()),
            _ if quote.is_some() => quote = quote.filter(|open| *open != letter),
            '\'' | '"' | '`' => quote = Some(letter),
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ if depth == 0 => {
                let (before, rest) = script.split_at(at);
                let cut = |joint| Some((before, joint, rest.strip_prefix(joint)?));
                if let Some(found @ (.., after)) = ["&&", "||", "|", ";", "\n"].into_iter().find_map(cut) {
                    split = found;
                    while letters.as_str().len() > after.len() {
                        letters.next();
                    }
                }
            }
            _ => {}
        }
    }
    split
}
