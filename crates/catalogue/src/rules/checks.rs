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

/// No command alone sets this off: it needs a failing receipt.
pub static PUSH_FAILING: Rule = Rule {
    id: "checks.push-failing",
    verdict: Verdict::Ask,
    harm: "publish work while a check fails",
    safer: "Fix it and run `bearing verify`",
    stops: "",
    passes: "git push --dry-run origin feature/work",
};

pub static PUSH_UNVERIFIED: Rule = Rule {
    id: "checks.push-unverified",
    verdict: Verdict::Advise,
    harm: "publish a commit that the checks have not run on",
    safer: "Run `bearing verify` and report its result",
    stops: "git push origin feature/work",
    passes: "git fetch origin",
};
