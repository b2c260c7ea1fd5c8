//! Each step of the day meets a fault. It goes as usual or names the cause, and works once the fault has gone.

use bearing_testkit::Screen;

use crate::day::{self, IDEA, Step, is_reply};

struct Fault {
    begin: String,
    end: String,
    /// A step that goes otherwise than usual must say one of these.
    causes: &'static [&'static str],
}

/// Root is not held to permissions until it gives up that right.
const HELD_TO_PERMISSIONS: &str =
    r#"[ "$(id -u)" != 0 ] || set -- "$(command -v setpriv)" --bounding-set=-dac_override,-dac_read_search "$@""#;
const STATE: &str = "~/.local/state/bearing .bearing";
const PEOPLES_FILES: &str = "bearing.toml Makefile docs ~/.agents ~/.gemini";

fn fault(begin: &str, end: &str, causes: &'static [&'static str]) -> Fault {
    Fault { begin: begin.to_owned(), end: end.to_owned(), causes }
}

fn with_mode(mode: &str, places: &str, causes: &'static [&'static str]) -> Fault {
    let begin = format!("mkdir -p ~/.local/state; chmod {mode} {places}; {HELD_TO_PERMISSIONS}");
    fault(&begin, "chmod -R u+rwX ~", causes)
}

/// Every file in these places gives way to what `make` makes of `$file`. Those that Bearing has not replaced come back.
fn files_replaced(places: &str, make: &str, causes: &'static [&'static str]) -> Fault {
    let begin = format!(
        r#"mkdir ~/aside; find {places} -type f ! -name .gitignore 2> /dev/null | nl > ~/aside/list
        while read -r n file; do mv "$file" ~/aside/$n; {make}; done < ~/aside/list"#
    );
    let end = r#"while read -r n file; do
        [ -f "$file" ] || { rm -rf "$file"; [ ! -d "${file%/*}" -a "${file%/*}" != "$file" ] || mv ~/aside/$n "$file"; }
        done < ~/aside/list; rm -r ~/aside"#;
    fault(&begin, end, causes)
}

impl Fault {
    fn is_borne(&self, step: Step, got @ Screen { status, text }: &Screen) -> bool {
        let names_cause = self.causes.iter().any(|cause| text.contains(cause));
        step.went_as_usual(got)
            || match step {
                Step::Stops(..) => is_reply(*status, text) && text.contains("\"deny\"") && names_cause,
                Step::Passes("ls") => is_reply(*status, text) && !text.contains("\"deny\"") && names_cause,
                _ if step.is_hook() => is_reply(*status, text) && (text.is_empty() || names_cause),
                _ => matches!(status, 0..=2) && names_cause,
            }
    }

    fn lasts_a_day(&self) {
        let (site, mut wrong) = (day::morning(), Vec::new());
        for step in day::steps() {
            let got = step.take(&site, &self.begin);
            if matches!(step, Step::Work(_)) {
                continue;
            }
            site.sh(&self.end);
            if !self.is_borne(step, &got) {
                wrong.push(format!("{step:?}: {got:?}"));
            }
            if !step.went_as_usual(&got) || step.can_be_repeated() {
                let again = step.take(&site, "");
                assert!(
                    step.went_as_usual(&again),
                    "{step:?} after the fault: {again:?}\nin it: {got:?}\n{}",
                    wrong.join("\n")
                );
            }
        }
        assert!(wrong.is_empty(), "{}", wrong.join("\n"));
        assert_eq!(site.read("notes.md"), IDEA);
    }
}

macro_rules! faults {
    ($($name:ident: $fault:expr,)*) => {
        $(#[test]
        fn $name() {
            $fault.lasts_a_day();
        })*
    };
}

faults! {
    no_room_to_write: fault("trap '' XFSZ; ulimit -f 0", "", &["File too large", "failed to write"]),
    no_home: fault("unset HOME", "", &["HOME is not set"]),
    home_is_gone: fault("HOME=$HOME/.gitconfig/gone", "", &["Not a directory", "not a folder", "no record of the owner"]),
    home_is_read_only: with_mode("-R a-w", "~", &["Permission denied", "read-only"]),
    state_is_read_only: with_mode("-R a-w", "~/.local", &["Permission denied", "read-only"]),
    state_is_unreadable: with_mode("0", "~/.local/state", &["Permission denied", "read-only"]),
    no_temp_folder: fault("export TMPDIR=$HOME/gone", "", &["/gone"]),
    no_git: fault("mv ~/bin/git ~/git", "mv ~/git ~/bin/git", &["git could not be started"]),
    locked_index: fault("touch .git/index.lock", "rm .git/index.lock", &["index.lock"]),
    damaged_index: fault("mv .git/index ~; echo junk > .git/index", "mv ~/index .git", &["index file"]),
    pipes_for_state: files_replaced(STATE, r#"mkfifo "$file""#, &["not a regular file"]),
    link_loops_for_state: files_replaced(STATE, r#"ln -s "${file##*/}" "$file""#, &["Too many levels"]),
    pipes_for_peoples_files: files_replaced(PEOPLES_FILES, r#"mkfifo "$file""#, &["not a regular file", "unsupported file type"]),
    link_loops_for_peoples_files: files_replaced(PEOPLES_FILES, r#"ln -s "${file##*/}" "$file""#, &["Too many levels"]),
}
