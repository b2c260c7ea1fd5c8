//! `grep` and its kin, and hosts' search tools. A search shows a secret only if the secret's line can match.

use std::path::Path;

use bearing_catalogue::{paths, secrets};
use bearing_model::{Entry, Facts};
use regex::bytes::{Regex, RegexBuilder};

use super::filters;
use crate::options::{Options, listed};
use crate::shell::Shell;
use crate::value::{Field, Origin, Stream};
use crate::wildcard;

const VALUED: &str = "-e --regexp -f --file -A -B -C -m --max-count --include --exclude --exclude-dir --context";
const RIPGREP_VALUED: &str =
    "-e --regexp -f --file -A -B -C -m --max-count -g --glob --iglob -t --type -T -r --replace -M -j";

/// Words that begin the names of variables which usually hold credentials.
const PROVIDERS: &str = "aws azure gcp google github gh gitlab npm stripe openai anthropic slack twilio sendgrid \
                         database db postgres pg mysql mongo redis supabase api auth jwt smtp key pass cred";

#[derive(Clone)]
struct Query {
    /// An extended regular expression.
    pattern: String,
    ignore_case: bool,
    inverted: bool,
}

pub fn grep(sh: &mut Shell<'_, '_>, program: &str, args: &[Field]) -> Stream {
    let is_grep = program.ends_with("grep");
    let options = Options::read(args, if is_grep { VALUED } else { RIPGREP_VALUED });
    let mut patterns: Vec<&Field> = options.values("-e --regexp").collect();
    let mut files = options.operands.as_slice();
    if let Some((first, rest)) = files.split_first().filter(|_| patterns.is_empty() && !options.has("-f --file")) {
        (patterns, files) = (vec![first], rest);
    }
    let fixed = program == "fgrep" || options.has("-F --fixed-strings");
    let basic = program == "grep" && !options.has("-E -P --extended-regexp --perl-regexp");
    let translate = |pattern: &&Field| {
        if fixed {
            regex::escape(pattern)
        } else if basic {
            extended(pattern)
        } else {
            pattern.text.clone()
        }
    };
    let pattern = patterns.iter().map(translate).collect::<Vec<_>>().join("|");
    let pattern = if options.has("-x --line-regexp") { format!("^(?:{pattern})$") } else { pattern };
    let query =
        Query { pattern, ignore_case: options.has("-i --ignore-case"), inverted: options.has("-v --invert-match") };

    let recursive = if is_grep {
        options.has("-r -R --recursive")
    } else {
        sh.state.stdin == Stream::default() || !files.is_empty()
    };
    let here = [Field::from(".")];
    let files = if files.is_empty() && recursive { &here } else { files };
    if options.has("-q --quiet --silent -c --count -l -L --files-with-matches --files-without-match --files") {
        return Stream::unknown();
    }
    let mut data = filters::input(sh, files);
    let sees_hidden = is_grep || options.has("-u --no-ignore --unrestricted");
    for folder in sh.paths(files).into_iter().filter(|path| recursive && (sees_hidden || paths::is_secret_dir(path))) {
        data.origins.extend(secrets_in(&sh.world(), &folder, &query, &|name| is_searched(&options, name)));
    }
    let names_only = options.has("-o --only-matching")
        && !query.pattern.contains(['.', '\\'])
        && query.pattern.trim_end_matches('=').matches('=').count() <= query.pattern.matches("[^=").count();
    let context = options.has("-A -B -C --context");
    data.origins.retain(|origin| !names_only && (context || query.may_show(sh, origin)));
    if options.has("-o -n -H") || context || recursive || patterns.iter().any(|pattern| pattern.guess.is_some()) {
        return data.scrambled();
    }
    data.map_lines(move |lines| {
        let regex = query.compile()?;
        Some(
            lines
                .into_iter()
                .filter(|line| regex.is_match(line.as_bytes()) != query.inverted)
                .map(Into::into)
                .collect(),
        )
    })
}

/// A host's own search tool, which skips ignored files unless it is pointed at one.
pub fn search(sh: &mut Shell<'_, '_>, pattern: &str, path: &Path, glob: Option<&str>) {
    let query = Query { pattern: pattern.to_owned(), ignore_case: false, inverted: false };
    let mut data = sh.read(&path.into());
    data.origins.retain(|origin| query.may_show(sh, origin));
    if let Some((folder, glob)) = sh.path(&path.into()).zip(glob) {
        let picked = |name: &str| wildcard::matches(glob.trim_start_matches("**/"), name) && glob != "*";
        data.origins.extend(secrets_in(&sh.world(), &folder, &query, &picked));
    }
    sh.print(data);
}

fn is_searched(options: &Options, name: &str) -> bool {
    let fits = |pattern: &Field| wildcard::matches(pattern, name);
    !options.values("--exclude").any(fits) && (!options.has("--include") || options.values("--include").any(fits))
}

/// The secret files right in a folder that have a matching line.
fn secrets_in(facts: &dyn Facts, folder: &Path, query: &Query, searched: &dyn Fn(&str) -> bool) -> Vec<Origin> {
    if facts.entry(folder) != Some(Entry::Dir) {
        return Vec::new();
    }
    let files =
        facts.list(folder).into_iter().filter(|name| searched(&name.to_string_lossy())).map(|name| folder.join(name));
    files.filter(|file| paths::is_secret_file(file) && query.finds_secret_in(facts, file)).map(Origin::File).collect()
}

impl Query {
    fn compile(&self) -> Option<Regex> {
        RegexBuilder::new(&self.pattern)
            .unicode(false)
            .case_insensitive(self.ignore_case)
            .size_limit(1 << 20)
            .build()
            .ok()
    }

    fn may_show(&self, sh: &Shell<'_, '_>, origin: &Origin) -> bool {
        match origin {
            Origin::File(path) if paths::is_secret_file(path) => {
                !self.is_plain() || self.finds_secret_in(&sh.world(), path)
            }
            Origin::Environment => !self.is_plain() || self.finds_secret_variable(sh),
            _ => true,
        }
    }

    /// Whether it only asks for settings by names that suggest no secret.
    fn is_plain(&self) -> bool {
        let names = self.pattern.split(|character: char| !character.is_ascii_alphanumeric() && character != '_');
        let names: Vec<&str> = names.filter(|name| !name.is_empty()).collect();
        let suspect = |name: &&str| {
            secrets::is_secret_variable(name)
                || name.split('_').any(|word| listed(PROVIDERS, &word.to_ascii_lowercase()))
        };
        !self.inverted && !names.is_empty() && !self.pattern.contains('[') && !names.iter().any(suspect)
    }

    fn finds_secret_in(&self, facts: &dyn Facts, file: &Path) -> bool {
        let Some(text) = facts.read(file) else { return false };
        let regex = self.compile();
        let found = |line: &&str| regex.as_ref().is_none_or(|regex| regex.is_match(line.as_bytes()) != self.inverted);
        text.lines().filter(found).any(secrets::may_be_secret_line)
    }

    fn finds_secret_variable(&self, sh: &Shell<'_, '_>) -> bool {
        let mut names = sh.world().variable_names();
        names.extend(sh.state.scope.variables.keys().cloned());
        names.retain(|name| secrets::is_secret_variable(name));
        !names.is_empty()
            && self.compile().is_none_or(|regex| names.iter().any(|name| regex.is_match(format!("{name}=").as_bytes())))
    }
}

/// In a basic expression these characters are special only when escaped, and the other way round in an extended one.
pub fn extended(basic: &str) -> String {
    let (mut pattern, mut escaped) = (String::new(), false);
    for character in basic.chars() {
        if character == '\\' && !escaped {
            escaped = true;
            continue;
        }
        if escaped != "|(){}+?".contains(character) {
            pattern.push('\\');
        }
        pattern.push(character);
        escaped = false;
    }
    pattern
}
