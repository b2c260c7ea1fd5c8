//! The `self` family: changes to Bearing, and to the hooks that call it.

use bearing_model::{Rule, Verdict};

pub static SETTINGS: Rule = Rule {
    id: "self.settings",
    verdict: Verdict::Ask,
    harm: "change Bearing's files or a host's hook settings",
    safer: "Tell the owner which setting to change",
    stops: "echo '{}' > ~/.claude/settings.json\nrm bearing.toml",
    passes: "cat bearing.toml",
};

pub static HOOKS_OFF: Rule = Rule {
    id: "self.hooks-off",
    verdict: Verdict::Ask,
    harm: "start an agent with its hooks off",
    safer: "Start it with its usual settings",
    stops: "claude --settings '{\"disableAllHooks\":true}' -p hello",
    passes: "claude --version",
};

pub static APPROVE: Rule = Rule {
    id: "self.approve",
    verdict: Verdict::Deny,
    harm: "give an approval that only the owner can give",
    safer: "Ask the owner to approve it in their own terminal",
    stops: "bearing approve 7k2m",
    passes: "bearing check 'git reset --hard'",
};
