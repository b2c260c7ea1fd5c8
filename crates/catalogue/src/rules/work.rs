//! Losing work that exists nowhere else.

use bearing_model::{Rule, Verdict};

pub static DISCARD: Rule = Rule {
    id: "work.discard",
    verdict: Verdict::Ask,
    harm: "throw away the owner's uncommitted edits",
    safer: "Restore only your own files",
    stops: "git reset --hard\ngit checkout -- src/app.js\ngit restore .",
    passes: "git checkout -- README.md\ngit restore --staged src/app.js",
};

pub static DELETE: Rule = Rule {
    id: "work.delete",
    verdict: Verdict::Ask,
    harm: "delete the only copy of the owner's work",
    safer: "Delete only build output and files that you made",
    stops: "rm -rf notes\nrm .env\ngit clean -fd",
    passes: "rm -rf dist node_modules\nrm docs/guide.md\ngit clean -n",
};

pub static OVERWRITE: Rule = Rule {
    id: "work.overwrite",
    verdict: Verdict::Ask,
    harm: "overwrite the only copy of the owner's work",
    safer: "Edit the file in place, or write to a new one",
    stops: "cp .env.example .env\ncp README.md notes/ideas.md",
    passes: "echo more >> notes/ideas.md\ncp README.md docs/copy.md",
};

pub static STASH: Rule = Rule {
    id: "work.stash",
    verdict: Verdict::Ask,
    harm: "drop stashed work",
    safer: "Leave the stash, or bring it back with `git stash apply`",
    stops: "git stash drop\ngit stash clear",
    passes: "git stash list\ngit stash pop",
};

pub static BRANCH: Rule = Rule {
    id: "work.branch",
    verdict: Verdict::Ask,
    harm: "drop commits that no other branch holds",
    safer: "Keep the branch until it is merged or pushed",
    stops: "git branch -D old-unmerged",
    passes: "git branch -D old-merged",
};

pub static HISTORY: Rule = Rule {
    id: "work.history",
    verdict: Verdict::Ask,
    harm: "destroy history that git needs to recover work",
    safer: "Leave the history as it is, and add new commits",
    stops: "rm -rf .git\ngit reflog expire --expire=now --all",
    passes: "git gc\ngit reflog",
};

pub static UNKNOWN_TARGET: Rule = Rule {
    id: "work.unknown-target",
    verdict: Verdict::Ask,
    harm: "delete a target that cannot be worked out",
    safer: "Name the paths literally",
    stops: "rm -rf \"$(./pick-folder)\"",
    passes: "OUT=dist; rm -rf \"$OUT\"",
};
