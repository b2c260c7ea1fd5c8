//! `sed`, and the in-place edits that `perl` and `ruby` share with it.

use bearing_model::Replacement;

use super::regexes::{self, Pattern};
use super::{done, filters};
use crate::options::{Options, listed};
use crate::shell::Shell;
use crate::value::{Field, Origin, Stream};

pub fn sed(sh: &mut Shell<'_, '_>, _: &str, args: &[Field]) -> Stream {
    // BSD's `-i` takes its suffix as the next argument, which is nearly always empty.
    let args: Vec<Field> = args.iter().filter(|arg| !arg.is_empty()).cloned().collect();
    let options = Options::gnu(&args, "-e --expression -f --file -l --line-length -i?", "--in-place --quiet --silent");
    let (scripts, files) = match options.verb() {
        (script, files) if !options.has("-e --expression -f --file") => (vec![script], files),
        _ => (
            options.values("-e --expression").map(|script| script.text.as_str()).collect(),
            options.operands.as_slice(),
        ),
    };
    let quiet = options.has("-n --quiet --silent");
    let swaps: Option<Vec<Swap>> = scripts.iter().map(|script| Swap::read(script)).collect();
    if !options.has("-i --in-place") {
        let data = filters::input(sh, files);
        let hides_values =
            scripts.iter().flat_map(|script| script.split(';')).filter_map(Swap::read).any(|swap| swap.hides_values());
        let output = match swaps.filter(|swaps| !quiet && swaps.iter().all(Swap::is_plain)) {
            _ if hides_values => data.digested(),
            Some(swaps) => {
                swaps.into_iter().fold(data, |data, swap| swap.apply(data, options.has("-E -r --regexp-extended")))
            }
            None => data.scrambled(),
        };
        return output.with_origin(Origin::Filter(scripts.join("\n")));
    }
    let prints_nothing =
        quiet && swaps.is_some_and(|swaps| !swaps.is_empty() && swaps.iter().all(|swap| !swap.flags.contains('p')));
    // An edit that prints nothing is the same as one that deletes every line.
    edit_in_place(sh, if prints_nothing { &["d"] } else { &scripts }, files, options.text("-i --in-place"));
    done(sh)
}

/// Edits files with `sed` or `perl` scripts, passing on what is known of the new text.
pub fn edit_in_place(sh: &mut Shell<'_, '_>, scripts: &[&str], files: &[Field], backup: Option<&str>) {
    for path in sh.paths(files) {
        if let Some(suffix) = backup.filter(|suffix| !suffix.is_empty()) {
            sh.back_up(&path, suffix);
        }
        if scripts.iter().any(|script| listed("d 1,$d", script)) {
            sh.write(&path, Stream::default());
        } else {
            sh.edit(&path, scripts.iter().map(|script| replacement(script)).collect());
        }
    }
}

fn replacement(script: &str) -> Replacement {
    let deleted = script.strip_prefix('/').and_then(|rest| rest.strip_suffix("/d"));
    match (Swap::read(script), deleted) {
        (Some(swap), _) => Replacement { old: swap.old.replace('\\', ""), new: swap.new.replace('\\', "") },
        (None, Some(deleted)) => Replacement { old: deleted.replace('\\', ""), new: String::new() },
        (None, None) => Replacement { old: String::new(), new: script.to_owned() },
    }
}

/// `s/old/new/flags`
struct Swap {
    old: String,
    new: String,
    flags: String,
}

impl Swap {
    fn read(script: &str) -> Option<Self> {
        let mut rest = script.trim().strip_prefix('s')?.chars();
        let delimiter = rest.next().filter(char::is_ascii_punctuation)?;
        let protected = rest.as_str().replace(&format!("\\{delimiter}"), "\u{1}");
        let mut parts = protected.split(delimiter).map(|part| part.replace('\u{1}', &delimiter.to_string()));
        let swap = Self { old: parts.next()?, new: parts.next()?, flags: parts.next()? };
        parts.next().is_none().then_some(swap)
    }

    fn is_plain(&self) -> bool {
        !self.new.contains(['\\', '&']) && self.flags.trim_matches(['g', 'i', 'I', ';']).is_empty()
    }

    fn apply(self, data: Stream, extended: bool) -> Stream {
        let text = if extended { self.old } else { regexes::extended(&self.old) };
        let pattern = Pattern::new(text, self.flags.contains(['i', 'I']));
        let most = usize::from(!self.flags.contains('g'));
        data.map_lines(move |lines| lines.iter().map(|line| pattern.replace(line, most, &self.new)).collect())
    }

    /// `s/=.*/=***/` and its variants.
    fn hides_values(&self) -> bool {
        let Some((name, value)) = self.old.rsplit_once('=') else { return false };
        let takes_all = [".*", ".+", ".\\+"].iter().any(|rest| value.trim_start_matches([')', '\\']).starts_with(rest));
        // `s/KEY=.*//` hides one value only.
        takes_all && (!name.contains(char::is_alphabetic) || name.contains(['[', '|']))
    }
}
