//! Adds a marked block to the `pre-commit` and `pre-push` scripts, and takes it out again.
//!
//! The block finds Bearing through the clone's own git config. So it can sit in a committed or shared hooks folder,
//! where it does nothing for anyone who has not asked for it.

use std::ffi::OsStr;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use bearing_workspace::{IoContext, Project, store};

use crate::Refusal;

const SETTING: &str = "bearing.program";
const STARTS: &str = "# >>> bearing: `bearing uninstall --git-hooks` removes this block\n";
const ENDS: &str = "# <<< bearing\n";
const SHEBANG: &str = "#!/bin/sh\n";
/// Ends the name of a hook that could not take the block, and that now runs after it.
const MOVED: &str = "before-bearing";
const HAND_OVER: &str = "[ ! -x \"$0.before-bearing\" ] || exec \"$0.before-bearing\" \"$@\"\n";

const HOOKS: [(&str, &str); 2] = [
    ("pre-commit", "    \"$bearing_program\" git-hook pre-commit || exit\n"),
    // Git lists the refs on standard input, and the rest of the script needs them too.
    (
        "pre-push",
        r#"    bearing_refs=$(cat)
    printf '%s\n' "$bearing_refs" | "$bearing_program" git-hook pre-push -- "$1" || exit
    [ -z "$bearing_refs" ] || exec <<BEARING_REFS
$bearing_refs
BEARING_REFS
"#,
    ),
];

/// Returns the scripts. `program` is the `bearing` binary that they are to run.
pub fn install(project: &Project, program: &Path) -> Result<Vec<PathBuf>> {
    if project.git.is_none() {
        return Err(
            Refusal::new("this folder is not in a git repository", "Run this in the project to be gated").into()
        );
    }
    let folder = folder(project)?;
    fs::create_dir_all(&folder).at(&folder)?;
    let mut scripts = Vec::new();
    for (name, call) in HOOKS {
        add(scripts.push_mut(folder.join(name)), &block(call))?;
    }
    project.git().bytes(&[OsStr::new("config"), "--local".as_ref(), SETTING.as_ref(), program.as_ref()])?;
    Ok(scripts)
}

/// Returns the scripts that held the block.
pub fn uninstall(project: &Project) -> Result<Vec<PathBuf>> {
    if project.git.is_none() {
        return Ok(Vec::new());
    }
    let folder = folder(project)?;
    let mut changed = Vec::new();
    for script in HOOKS.map(|(name, _)| folder.join(name)) {
        if remove(&script)? {
            changed.push(script);
        }
    }
    if project.git().text(&["config", "--local", SETTING]).is_ok() {
        project.git().bytes(&["config", "--local", "--unset-all", SETTING])?;
    }
    Ok(changed)
}

fn folder(project: &Project) -> Result<PathBuf> {
    let folder = project.root.join(project.git().text(&["rev-parse", "--git-path", "hooks"])?);
    // Husky regenerates `.husky/_`, whose scripts run the user's from the folder above.
    Ok(folder.parent().filter(|_| folder.ends_with(".husky/_")).unwrap_or(&folder).to_owned())
}

fn block(call: &str) -> String {
    format!(
        r#"{STARTS}if bearing_program=$(git config {SETTING}); then
  if [ -x "$bearing_program" ]; then
{call}  else
    echo "Bearing checked nothing: $bearing_program is gone. Run: bearing install --git-hooks" >&2
  fi
fi
{ENDS}"#
    )
}

fn add(script: &Path, block: &str) -> Result<()> {
    if let Some(text) = editable_text(script) {
        let text = without_block(&text).unwrap_or(text);
        // The block goes first, since many hooks end with `exec` or `exit`.
        let (first, rest) = text.split_at(text.find('\n').filter(|_| text.starts_with("#!")).map_or(0, |end| end + 1));
        return Ok(store::write_atomically(script, format!("{first}{block}{rest}").as_bytes())?);
    }
    if script.symlink_metadata().is_ok() {
        let moved = script.with_extension(MOVED);
        if moved.symlink_metadata().is_ok() {
            let cause = format!("{} and {} both exist", script.display(), moved.display());
            return Err(Refusal::new(cause, "Remove the one that you no longer use").into());
        }
        fs::rename(script, &moved).at(script)?;
    }
    store::write_atomically(script, format!("{SHEBANG}{block}{HAND_OVER}").as_bytes())?;
    Ok(fs::set_permissions(script, Permissions::from_mode(0o755)).at(script)?)
}

fn remove(script: &Path) -> Result<bool> {
    let Some(rest) = fs::read_to_string(script).ok().as_deref().and_then(without_block) else { return Ok(false) };
    let moved = script.with_extension(MOVED);
    if rest != format!("{SHEBANG}{HAND_OVER}") {
        store::write_atomically(script, rest.as_bytes())?;
    } else if moved.symlink_metadata().is_ok() {
        fs::rename(&moved, script).at(script)?;
    } else {
        fs::remove_file(script).at(script)?;
    }
    Ok(true)
}

/// The text of a shell script that is in use. A link may lead to a script that serves other hooks too.
fn editable_text(script: &Path) -> Option<String> {
    let found = script.symlink_metadata().ok().filter(|found| found.is_file())?;
    let text = fs::read_to_string(script).ok()?;
    let is_shell = text.strip_prefix("#!").is_none_or(|rest| {
        let line = rest.split_once('\n').map_or("", |(line, _)| line);
        line.split([' ', '/']).any(|word| ["sh", "bash", "dash", "zsh", "ksh"].contains(&word))
    });
    let is_used = found.permissions().mode() & 0o100 != 0 || script.parent().is_some_and(|dir| dir.ends_with(".husky"));
    (is_shell && is_used).then_some(text)
}

fn without_block(text: &str) -> Option<String> {
    let (before, rest) = text.split_once(STARTS)?;
    Some(format!("{before}{}", rest.split_once(ENDS)?.1))
}
