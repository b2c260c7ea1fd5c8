//! The words of a stop.

use bearing_catalogue::rules::unclear;
use bearing_catalogue::secrets::mask;
use bearing_model::Finding;
use bearing_model::text::shortened;
use bearing_workspace::log::excerpt;

/// Grok cuts a reason here, so the first line must say everything within it.
const ROOM: usize = 256;
/// The least that is kept of the fragment, the harm and the safer way, which are shortened in that order.
const LEAST: [usize; 3] = [32, 70, 40];
const MOST_LINES: usize = 5;

pub const NO_APPROVAL: &str = ". Bearing always refuses this, so do not retry it.";
pub const NO_COPY: &str = " (no copy could be saved for undo)";
pub const NO_STATE: &str = ". Bearing cannot store an approval here; leave it to the owner.";

pub fn how_to_approve(bearing: &str, code: &str) -> String {
    format!(", or ask the owner to run: {bearing} approve {code}")
}

pub fn no_checkpoint(cause: &str) -> String {
    format!("Bearing saved no checkpoint of your uncommitted work at this prompt: {}.", fault(cause))
}

pub fn without_dialog(bearing: &str, code: &str) -> String {
    format!("\nWhere no dialog is shown, the owner can run: {bearing} approve {code}")
}

/// For the agent. `caveat` follows the harm, and `ending` the safer way; neither is ever shortened.
pub fn stopped(findings: &[&Finding], caveat: &str, ending: &str) -> String {
    lines("Stopped: ", findings, caveat, ending)
}

/// For the host's dialog, and for advice.
pub fn remark(findings: &[&Finding], caveat: &str) -> String {
    lines("Bearing: ", findings, caveat, ".")
}

fn lines(opening: &str, findings: &[&Finding], caveat: &str, ending: &str) -> String {
    let Some((first, others)) = findings.split_first() else { return String::new() };
    let mut lines = vec![line(opening, first, caveat, ending)];
    lines.extend(others.iter().take(MOST_LINES - 1).map(|finding| line("Also: ", finding, "", ".")));
    lines.extend((findings.len() > MOST_LINES).then(|| format!("And {} more.", findings.len() - MOST_LINES)));
    lines.join("\n")
}

fn line(opening: &str, finding: &Finding, caveat: &str, ending: &str) -> String {
    // A file's name can hold control characters, and hosts print this on a terminal.
    let tidy = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ").replace(char::is_control, "?");
    let fragment = if finding.fragment.is_empty() { "this".to_owned() } else { excerpt(&finding.fragment, 4 * ROOM) };
    let mut parts = [tidy(&fragment), tidy(&mask(&finding.harm)), tidy(&mask(&finding.safer))];
    let whole =
        |[fragment, harm, safer]: &[String; 3]| format!("{opening}{fragment} would {harm}{caveat}. {safer}{ending}");
    let shorten_harm = if finding.rule == unclear::FAULT.id { without_middle } else { shortened };
    // The second round is for a `bearing` with a very long path.
    for least in [LEAST, [12; 3]] {
        let mut excess = whole(&parts).chars().count().saturating_sub(ROOM);
        for ((part, least), shorten) in parts.iter_mut().zip(least).zip([shortened, shorten_harm, shortened]) {
            let length = part.chars().count();
            *part = shorten(part, length.saturating_sub(excess).max(least));
            excess = excess.saturating_sub(length - part.chars().count());
        }
    }
    whole(&parts)
}

/// An error, masked and of a readable length.
pub fn fault(error: &str) -> String {
    without_middle(&mask(error), 320)
}

/// A long error loses its middle, which is a path, and keeps the cause at its end.
fn without_middle(error: &str, characters: usize) -> String {
    let kept = characters * 2 / 3;
    match error.char_indices().nth_back(kept - 1).map(|(at, _)| error.split_at(at)) {
        Some((start, end)) => shortened(start, characters - kept) + end,
        None => error.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use bearing_catalogue::rules;

    use super::*;

    #[test]
    fn every_rule_fits_whatever_the_fragment_and_keeps_the_command_whole() {
        let ending = how_to_approve("~/.local/share/bearing/bin/bearing", "7k2m");
        for &rule in rules::ALL {
            let finding = Finding { fragment: "é \n".repeat(5000), ..Finding::new(rule, "") };
            let message = stopped(&[&finding], "", &ending);
            assert!(message.chars().count() <= ROOM && message.ends_with(&ending), "{message}");
            assert!(message.contains(rule.harm) && message.contains(rule.safer), "{message}");
        }
    }

    #[test]
    fn a_fault_at_a_long_path_keeps_its_cause() {
        let harm = format!("run unchecked ({}: it is not a regular file)", "/folder".repeat(40));
        let message = stopped(&[&Finding::new(&unclear::FAULT, "").harming(harm)], "", ".");
        assert!(message.chars().count() <= ROOM && message.contains("not a regular file"), "{message}");
    }
}
