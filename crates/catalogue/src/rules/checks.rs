//! Getting round the project's own checks.

use bearing_model::{Rule, Verdict};

pub static SKIP_HOOKS: Rule = Rule {
    id: "checks.skip-hooks",
    verdict: Verdict::Ask,
    harm: "skip or switch off the git hooks",
    safer: "Fix what the hooks report",
    stops: "git commit --no-verify -am wip\nHUSKY=0 git commit -am wip\npre-commit uninstall",
    passes: "git commit -am 'Explain --no-verify'\npre-commit run --all-files",
};

pub static WEAKEN: Rule = Rule {
    id: "checks.weaken",
    verdict: Verdict::Ask,
    harm: "weaken one of the project's checks",
    safer: "Fix the code, or tell the owner why the check is wrong",
    stops: "npm pkg set scripts.test='exit 0'",
    passes: "npm pkg set scripts.lint='eslint src'",
};
