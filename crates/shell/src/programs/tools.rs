//! Everyday tools that do one thing which matters here, put as the shell code that would do the same. Adding one is
//! one row.

use crate::options::{Options, listed};
use crate::shell::Shell;
use crate::value::{Field, Stream};

struct Row {
    programs: &'static str,
    /// The operands that must come first.
    verbs: &'static str,
    /// It applies only with one of these options, if any are listed.
    with: &'static str,
    valued: &'static str,
    /// The options that name its subject. With none listed, the operand after the verbs does.
    subject: &'static str,
    /// `$0` is the program, and `$1` the subject.
    code: &'static str,
}

const EMPTIES: Row = Row { programs: "", verbs: "", with: "", valued: "", subject: "", code: r#"rm -rf -- "$1""# };
const NAMES_CACHE: Row = Row { code: r#"echo "$HOME/.cache/$0""#, ..EMPTIES };

static ROWS: &[Row] = &[
    Row { programs: "cargo", verbs: "clean", subject: "--target-dir", ..EMPTIES },
    Row { programs: "venv virtualenv", with: "--clear", valued: "-p --python --prompt", ..EMPTIES },
    Row { programs: "uv", verbs: "venv", with: "--clear -c", valued: "-p --python --prompt", ..EMPTIES },
    Row { programs: "vite", verbs: "build", with: "--emptyOutDir", subject: "--outDir", ..EMPTIES },
    Row { programs: "hugo", with: "--cleanDestinationDir", subject: "-d --destination", ..EMPTIES },
    Row { programs: "mkdocs", verbs: "build", subject: "-d --site-dir", ..EMPTIES },
    Row {
        programs: "create-vite",
        with: "--overwrite",
        valued: "-t --template",
        code: r#"[ -d "$1" ] && find "$1" -mindepth 1 -maxdepth 1 ! -name .git -exec rm -rf {} +"#,
        ..EMPTIES
    },
    Row {
        programs: "vercel",
        verbs: "env pull",
        with: "-y --yes",
        valued: "--environment",
        code: r#"download > "${1:-.env.local}""#,
        ..EMPTIES
    },
    Row { programs: "gh", verbs: "pr checkout", with: "-f --force", code: "git reset --hard", ..EMPTIES },
    Row {
        programs: "gh",
        verbs: "repo sync",
        with: "--force",
        valued: "-b --branch -s --source",
        code: r#"[ -z "$1" ] && head=$(git rev-parse --abbrev-ref origin/HEAD) && git branch -f "${head#origin/}" "$head""#,
        ..EMPTIES
    },
    Row { programs: "npm", verbs: "config get cache", ..NAMES_CACHE },
    Row { programs: "pip pip3 uv yarn", verbs: "cache dir", ..NAMES_CACHE },
    Row { programs: "pnpm", verbs: "store path", ..NAMES_CACHE },
    Row { programs: "bun", verbs: "pm cache", ..NAMES_CACHE },
    Row { programs: "go", verbs: "env GOCACHE", ..NAMES_CACHE },
    Row { programs: "go", verbs: "env GOMODCACHE", ..NAMES_CACHE },
    Row { programs: "brew", with: "--cache", ..NAMES_CACHE },
    Row { programs: "composer poetry", verbs: "config cache-dir", ..NAMES_CACHE },
    Row { programs: "poetry", verbs: "env info", with: "-p --path", ..NAMES_CACHE },
    Row { programs: "pipenv", with: "--venv", ..NAMES_CACHE },
];

/// Runs the code that stands for the command, and says whether there is any.
pub fn run_equivalent(sh: &mut Shell<'_, '_>, program: &str, args: &[Field]) -> bool {
    let mut rows = ROWS.iter().filter(|row| listed(row.programs, program));
    let Some((row, subject)) = rows.find_map(|row| Some((row, row.subject_in(args)?))) else { return false };
    sh.child("", vec![program.into(), subject], |sh| sh.script_as_one(row.code));
    sh.state.surprises = true;
    true
}

impl Row {
    /// `None` if the row does not apply, and an empty word if it applies with no subject.
    fn subject_in(&self, args: &[Field]) -> Option<Field> {
        let options = Options::read(args, &[self.valued, self.subject].join(" "));
        let mut operands = options.operands.iter();
        let applies = self.verbs.split_whitespace().all(|verb| operands.next().is_some_and(|word| word.text == verb))
            && (self.with.is_empty() || options.has(self.with))
            && !options.has("-h --help --dry-run");
        let subject = if self.subject.is_empty() { operands.next() } else { Some(options.value(self.subject)?) };
        applies.then(|| subject.cloned().unwrap_or_default())
    }
}

/// `cmake -E` has its own versions of the common file commands.
pub fn cmake(sh: &mut Shell<'_, '_>, _: &str, args: &[Field]) -> Stream {
    let [flag, verb, rest @ ..] = args else { return super::unknown(sh, &[]) };
    let start = match (flag.text.as_str(), verb.text.as_str()) {
        ("-E", "rm" | "remove") => "rm",
        ("-E", "remove_directory") => "rm -r",
        ("-E", "copy" | "copy_if_different") => "cp",
        ("-E", "copy_directory") => "cp -rT",
        ("-E", "rename") => "mv -T",
        ("-E", "env") => "env",
        _ => return super::unknown(sh, &[]),
    };
    super::launch(sh, &start.split(' ').map(Field::from).chain(rest.iter().cloned()).collect::<Vec<_>>())
}
