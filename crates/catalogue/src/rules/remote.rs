//! Changes to the shared repository.

use bearing_model::{Rule, Verdict};

pub static FORCE_PUSH: Rule = Rule {
    id: "remote.force-push",
    verdict: Verdict::Ask,
    harm: "overwrite commits on the remote",
    safer: "On your own branch, use `git push --force-with-lease`",
    stops: "git push -f origin feature/work\ngit push origin +feature/work",
    passes: "git push --force-with-lease origin feature/work",
};

pub static DEFAULT_BRANCH: Rule = Rule {
    id: "remote.default-branch",
    verdict: Verdict::Ask,
    harm: "change the default branch for everyone",
    safer: "Push a feature branch and open a pull request",
    stops: "git push origin main\ngh pr merge 42 --squash",
    passes: "git push -u origin feature/work\ngh pr create --fill",
};

pub static DELETE: Rule = Rule {
    id: "remote.delete",
    verdict: Verdict::Ask,
    harm: "delete a remote branch, tag, release or repository",
    safer: "Tell the owner what can be deleted",
    stops: "git push origin --delete old-unmerged\ngh release delete v1.0.0",
    passes: "git fetch --prune\ngh release list",
};

pub static SETTINGS: Rule = Rule {
    id: "remote.settings",
    verdict: Verdict::Ask,
    harm: "change the repository's settings, secrets or access",
    safer: "Tell the owner which setting to change",
    stops: "gh repo edit --visibility public\ngh secret delete DEPLOY_KEY",
    passes: "gh repo view\ngh secret list",
};
