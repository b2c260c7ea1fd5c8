//! Actions that the guard could not judge. Limits and faults cannot be shown in a one-line example.

use bearing_model::{Rule, Verdict};

pub static TEXT: Rule = Rule {
    id: "unclear.text",
    verdict: Verdict::Ask,
    harm: "run unreadable text that names something destructive",
    safer: "Write it as plain shell commands",
    stops: "git reset --hard; echo 'unclosed",
    passes: "echo 'unclosed",
};

pub static OPEN_SHELL: Rule = Rule {
    id: "unclear.open-shell",
    verdict: Verdict::Ask,
    harm: "open a shell whose commands the guard cannot see",
    safer: "Run each command as a call of its own",
    stops: "bash -i",
    passes: "bash -c 'npm test'\nbash --version",
};

pub static LIMIT: Rule = Rule {
    id: "unclear.limit",
    verdict: Verdict::Ask,
    harm: "go past what the guard can read",
    safer: "Split it into smaller commands",
    stops: "",
    passes: "",
};

pub static FAULT: Rule = Rule {
    id: "unclear.fault",
    verdict: Verdict::Ask,
    harm: "run unchecked, because the guard failed",
    safer: "Run `bearing doctor`",
    stops: "",
    passes: "",
};
