//! Git's settings: those on disk, on the command line, and set by the script.

use bearing_catalogue::{paths, rules};

use super::Git;
use crate::options::{Options, listed};
use crate::value::Field;

impl Git<'_, '_, '_> {
    pub(super) fn setting(&self, key: &str) -> Option<String> {
        let overridden = self
            .overrides
            .iter()
            .filter_map(|each| each.split_once('='))
            .rfind(|(name, _)| name.eq_ignore_ascii_case(key));
        (overridden.map(|(_, value)| value.to_owned()))
            .or_else(|| self.sh.state.repos.settings.get(&(self.repo.clone(), key.to_ascii_lowercase())).cloned())
            .or_else(|| self.sh.walker.real.history().setting(self.repo.as_deref()?, key))
    }

    pub(super) fn set(&mut self, key: &str, value: &str) {
        let key = (self.repo.clone(), key.to_ascii_lowercase());
        self.repos().settings.insert(key, value.to_owned());
    }

    pub(super) fn config(&mut self, args: &[Field]) {
        let options = Options::read(args, "-f --file --type");
        let unsets = options.has("--unset --unset-all") || options.verb().0 == "unset";
        let operands: Vec<&Field> = options.operands.iter().skip_while(|word| listed("set unset", word)).collect();
        let Some(key) =
            operands.first().filter(|key| key.text != "get" && !options.has("--get --get-all --get-regexp"))
        else {
            return;
        };
        let value = operands.get(1);
        // Pointing git at a folder of the project's own hooks is how they get installed.
        let installs = value.is_some_and(|dir| {
            paths::is_check_config(&dir.text) || dir.trim_end_matches('/').ends_with("hooks") && !dir.starts_with('/')
        });
        if key.eq_ignore_ascii_case("core.hooksPath") && (unsets || value.is_some() && !installs) {
            self.notice_skipped_hooks(true);
        }
        if key.starts_with("bearing.") && (unsets || value.is_some()) {
            self.sh.flag(&rules::own::SETTINGS, &key.text);
        }
        if let Some(value) = value {
            self.set(key, value);
        }
    }

    pub(super) fn remote(&mut self, args: &[Field]) {
        if let [verb, name, url] = Options::read(args, "-t -m").operands.as_slice()
            && listed("add set-url", verb)
        {
            self.set(&format!("remote.{}.url", name.text), url);
        }
    }
}
