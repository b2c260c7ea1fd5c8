//! The mistakes that a well-formed config file can still hold.

use std::path::Path;

use bearing_catalogue::rules;
use bearing_journey::plan::hidden_by_pipe;
use bearing_model::config::{Check, Config, Guard, OwnRule};
use bearing_model::globs;
use toml::de::DeTable;

use super::{NEVER_LOOSENED, Problem, did_you_mean, timeout};

pub(super) struct Mistake {
    /// The keys and array positions that lead to the value.
    place: Vec<String>,
    message: String,
    suggestion: String,
}

impl Mistake {
    fn new(message: String, suggestion: impl Into<String>) -> Self {
        Self { place: Vec::new(), message, suggestion: suggestion.into() }
    }

    fn under(mut self, key: impl ToString) -> Self {
        self.place.insert(0, key.to_string());
        self
    }

    pub(super) fn located(self, file: &Path, text: &str) -> Problem {
        let offset = DeTable::parse(text).ok().and_then(|document| {
            let (first, rest) = self.place.split_first()?;
            let value = rest.iter().try_fold(document.get_ref().get(first.as_str())?, |value, key| {
                key.parse::<usize>().map_or_else(|_| value.get_ref().get(key.as_str()), |at| value.get_ref().get(at))
            });
            Some(value?.span().start)
        });
        Problem::at(file, text.as_bytes(), offset.unwrap_or(0), self.message, Some(self.suggestion))
    }
}

pub(super) fn newer(version: Option<u32>) -> Option<Mistake> {
    let found = version.filter(|&found| found > Config::VERSION)?;
    let message = format!("the file has format version {found}, and this Bearing reads up to {}", Config::VERSION);
    Some(Mistake::new(message, "Upgrade Bearing.").under("version"))
}

pub(super) fn first_mistake(config: &Config) -> Option<Mistake> {
    let Config { checks, areas, guard, version } = config;
    let areas = [("add", &areas.add), ("except", &areas.except), ("hot", &areas.hot)];
    newer(*version)
        .or_else(|| each("check", checks, check))
        .or_else(|| repeated("check", checks, |check| &check.name))
        .or_else(|| Some(areas.iter().find_map(|(key, globs)| each(key, globs, |it| glob(it)))?.under("areas")))
        .or_else(|| Some(guard_table(guard)?.under("guard")))
}

fn each<T>(key: &str, items: &[T], judge: impl Fn(&T) -> Option<Mistake>) -> Option<Mistake> {
    items.iter().enumerate().find_map(|(at, item)| Some(judge(item)?.under(at).under(key)))
}

fn repeated<T>(key: &str, items: &[T], name: impl Fn(&T) -> &String) -> Option<Mistake> {
    let is_repeat = |&(at, item): &(usize, &T)| items.iter().take(at).any(|earlier| name(earlier) == name(item));
    let (at, item) = items.iter().enumerate().find(is_repeat)?;
    let mistake = Mistake::new(format!("a second {key} is named `{}`", name(item)), "Give each its own name.");
    Some(mistake.under("name").under(at).under(key))
}

fn check(check: &Check) -> Option<Mistake> {
    let bad_timeout = check.timeout.as_ref().filter(|text| timeout(text).is_none()).map(|text| {
        Mistake::new(format!("`{text}` is not a length of time"), "Write it like `90s`, `20m` or `1h`.")
            .under("timeout")
    });
    let piped = hidden_by_pipe(&check.run).map(|(what, fix)| Mistake::new(what, format!("{fix}.")).under("run"));
    blank("name", &check.name)
        .or_else(|| blank("run", &check.run))
        .or(piped)
        .or(bad_timeout)
        .or_else(|| each("paths", &check.paths, |it| glob(it)))
}

fn blank(key: &str, text: &str) -> Option<Mistake> {
    text.trim().is_empty().then(|| Mistake::new(format!("`{key}` is empty"), "Give it a value.").under(key))
}

fn glob(pattern: &str) -> Option<Mistake> {
    if pattern.trim_matches(['.', '/', ' ']).is_empty() || pattern.split('/').any(|part| part == "..") {
        let message = format!("`{pattern}` names nothing inside the project");
        return Some(Mistake::new(message, "Write a path from the project's root, such as `src/**`, or `**` for all."));
    }
    let error = globs::compile(pattern).err()?;
    Some(Mistake::new(format!("`{pattern}` is not a glob: {}", error.kind()), "Write it like `src/**/*.sql`."))
}

fn guard_table(guard: &Guard) -> Option<Mistake> {
    each("allow", &guard.allow, |id| loosened(id, &[&guard.advise, &guard.deny]))
        .or_else(|| each("advise", &guard.advise, |id| loosened(id, &[&guard.deny])))
        .or_else(|| each("deny", &guard.deny, |id| rule_id(id)))
        .or_else(|| each("rule", &guard.rules, own_rule))
        .or_else(|| repeated("rule", &guard.rules, |rule| &rule.name))
}

fn loosened(id: &String, stricter: &[&Vec<String>]) -> Option<Mistake> {
    if id == NEVER_LOOSENED {
        return Some(Mistake::new(format!("`{id}` cannot be loosened"), "Remove it: only the owner approves."));
    }
    if stricter.iter().any(|list| list.contains(id)) {
        return Some(Mistake::new(format!("`{id}` is in two lists"), "Keep it in one of allow, advise and deny."));
    }
    rule_id(id)
}

fn rule_id(id: &str) -> Option<Mistake> {
    let known = || rules::ALL.iter().flat_map(|rule| [rule.id, rule.family()]);
    // An own rule may come from the other config file.
    if id.split('.').next() == Some("own") || known().any(|known| known == id) {
        return None;
    }
    let suggestion = did_you_mean(id, known()).unwrap_or_else(|| "`bearing rules` lists them.".to_owned());
    Some(Mistake::new(format!("no rule or family is called `{id}`"), suggestion))
}

pub(super) fn own_rule(rule: &OwnRule) -> Option<Mistake> {
    if rule.command.is_none() && rule.paths.is_empty() {
        let mistake =
            Mistake::new(format!("the rule `{}` matches nothing", rule.name), "Give it `command` or `paths`.");
        return Some(mistake.under("name"));
    }
    blank("name", &rule.name)
        .or_else(|| blank("reason", &rule.reason))
        .or_else(|| blank("command", rule.command.as_ref()?))
        .or_else(|| each("paths", &rule.paths, |it| glob(it)))
}
