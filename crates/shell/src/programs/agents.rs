//! Bearing's own command, and the hosts that it runs in.

use bearing_catalogue::{fits, rules};

use crate::options::Options;
use crate::shell::Shell;
use crate::value::{Field, Stream};

pub fn bearing(sh: &mut Shell<'_, '_>, _: &str, args: &[Field]) -> Stream {
    let options = Options::read(args, "");
    match options.verb().0 {
        _ if options.has("-h --help --dry-run --list") => {}
        "approve" => sh.flag(&rules::own::APPROVE, "bearing approve"),
        "uninstall" => sh.flag(&rules::own::SETTINGS, "bearing uninstall"),
        _ => {}
    }
    super::unknown(sh, &[])
}

/// Reports a host that is started, or set up, so that its hooks do not run.
pub fn notice_hooks_off(sh: &mut Shell<'_, '_>, program: &str, args: &[&str]) {
    // A hook believes its input, so calling one by hand could forge a record.
    if program.starts_with("bearing-hook-") {
        return sh.flag(&rules::own::SETTINGS, program);
    }
    if program == "cargo" && args.first() == Some(&"uninstall") && args.contains(&"bearing-cli") {
        return sh.flag(&rules::own::SETTINGS, "bearing");
    }
    let starts = |host: &&bearing_hosts::Host| host.programs.contains(&program) || host.package == Some(program);
    let Some(host) = bearing_hosts::ALL.into_iter().find(starts) else { return };
    let words: Vec<&str> =
        args.iter().flat_map(|arg| arg.splitn(if arg.starts_with("--") { 2 } else { 1 }, '=')).collect();
    let starts_at = |at: usize, phrase: &str| {
        let mut rest = words.iter().skip(at);
        phrase.split(' ').all(|spellings| rest.next().is_some_and(|word| spellings.split('|').any(|it| fits(word, it))))
    };
    let says = |phrase: &&str| (0..words.len()).any(|at| starts_at(at, phrase));
    // Only options can come before a command: `pi mcp remove` is not `pi remove`.
    let has_options = words.first().is_some_and(|word| word.starts_with('-'));
    let runs = |command: &&str| starts_at(0, command) || has_options && says(command);
    let moved = |name: &&str| sh.state.scope.get(name).is_some();
    let overridden = words.windows(2).any(|pair| match pair {
        ["--settings", settings] => host.off.keys.iter().any(|key| settings.contains(&format!("\"{key}\""))),
        _ => false,
    });
    if says(&"--help") {
        return;
    }
    if host.off.commands.iter().any(runs) {
        sh.flag(&rules::own::SETTINGS, host.name);
    } else if overridden || host.off.flags.iter().any(says) || host.off.variables.iter().any(moved) {
        sh.flag(&rules::own::HOOKS_OFF, host.name);
    }
}
