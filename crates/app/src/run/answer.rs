//! Finds the verdict and the findings in a reviewer's last message.

use bearing_journey::{Judgement, Keyword, Report, Role};

use crate::Refusal;

/// Refuses what `bearing review submit` would refuse, and a message with no verdict or with two that differ.
pub(super) fn read(role: Role, message: &str) -> Result<(Judgement, String), Refusal> {
    let lines: Vec<&str> = message.lines().filter(|line| !line.trim_start().starts_with("```")).collect();
    let (mut verdicts, mut rest) = (Vec::new(), Vec::new());
    let mut lines = lines.into_iter();
    while let Some(line) = lines.next() {
        match labelled(line, "verdict") {
            Some("") => verdicts.extend(lines.find(|next| !next.trim().is_empty()).and_then(judgement)),
            Some(said) if judgement(said).is_some() => verdicts.extend(judgement(said)),
            _ => rest.push(line),
        }
    }
    verdicts.dedup();
    let [verdict] = verdicts[..] else {
        let cause =
            if verdicts.is_empty() { "It has no line `Verdict: ...`" } else { "It gives more than one verdict" };
        return Err(Refusal::new(cause, "Give exactly one"));
    };
    // A list above the heading is the reviewer's notes.
    let heading = rest.iter().position(|line| labelled(line, "findings").is_some_and(|after| after.len() < 10));
    let findings = rest.get(heading.map_or(0, |at| at + 1)..).unwrap_or_default().join("\n");
    Report::read(role, verdict, &findings).map(|_| (verdict, findings))
}

/// What follows a label that starts the line, without Markdown's marks.
fn labelled<'a>(line: &'a str, label: &str) -> Option<&'a str> {
    let is_mark = |letter: char| letter.is_whitespace() || "#*_`-".contains(letter);
    let (name, after) = line.split_once(':').unwrap_or((line, ""));
    name.trim_matches(is_mark).eq_ignore_ascii_case(label).then(|| after.trim_matches(is_mark))
}

/// A verdict alone, or with a remark after a stop, a dash or a bracket.
fn judgement(said: &str) -> Option<Judgement> {
    Judgement::named(said.split(['.', ',', '(', '—']).next()?.split(" - ").next()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    const P1: &str = "- P1 src/a.js:1: It is wrong. Reproduce: run it";

    #[test]
    fn a_verdict_is_found_however_it_is_dressed() {
        let cases = [
            ("Verdict: accept".to_owned(), Judgement::Accept),
            ("I read:\n- src/a.js\n\n## Findings\n\nNone.\n\n**Verdict:** `Accept`.".to_owned(), Judgement::Accept),
            ("- src/a.js is fine\n\nFindings: none\nVerdict: accept (no defects)".to_owned(), Judgement::Accept),
            (format!("## Verdict\r\n\r\nrepair-required\r\n\r\n## Findings\r\n{P1}\r\n"), Judgement::RepairRequired),
            (format!("```\n{P1}\n\nVERDICT: Repair required - see above\n```"), Judgement::RepairRequired),
        ];
        for (message, verdict) in cases {
            assert_eq!(read(Role::ParkRanger, &message).map(|(found, _)| found), Ok(verdict), "{message}");
        }
    }

    #[test]
    fn nothing_doubtful_becomes_a_verdict() {
        let cases = [
            "Looks fine to me, I accept.".to_owned(),
            "Verdict: accept or block".to_owned(),
            "Verdict: pass".to_owned(),
            "Verdict: block\nVerdict: accept".to_owned(),
            format!("{P1}\nVerdict: accept"),
            "Verdict: repair-required".to_owned(),
        ];
        for message in cases {
            assert!(read(Role::ParkRanger, &message).is_err(), "{message}");
        }
    }
}
