//! What an open Journey forbids, and the review that a hot path needs. Most need a Journey, so they have no examples.

use bearing_model::{Rule, Verdict};

pub static SCOPE: Rule = Rule {
    id: "journey.scope",
    verdict: Verdict::Deny,
    harm: "change a file that the open Journey does not allow now",
    safer: "Start its task, or ask the owner to approve a wider plan",
    stops: "",
    passes: "echo '// note' >> src/util.js",
};

pub static RECORDS: Rule = Rule {
    id: "journey.records",
    verdict: Verdict::Deny,
    harm: "change a Journey record that only Bearing writes",
    safer: "Edit the plan and run `bearing journey map`",
    stops: "",
    passes: "bearing journey map",
};

pub static STATUS: Rule = Rule {
    id: "journey.status",
    verdict: Verdict::Deny,
    harm: "give a task a status that it has not earned",
    safer: "Move tasks with `bearing task`",
    stops: "",
    passes: "bearing task done T1",
};

pub static AUTHOR: Rule = Rule {
    id: "journey.author",
    verdict: Verdict::Deny,
    harm: "let an author judge their own work",
    safer: "Have a fresh session or subagent run `bearing review packet`",
    stops: "",
    passes: "bearing review packet",
};

pub static OWNER: Rule = Rule {
    id: "journey.owner",
    verdict: Verdict::Deny,
    harm: "make a decision that is the owner's",
    safer: "Ask the owner to run it in their own terminal",
    stops: "bearing journey cancel",
    passes: "bearing journey list",
};

pub static HOT_PATH: Rule = Rule {
    id: "journey.hot-path",
    verdict: Verdict::Ask,
    harm: "push a hot path that no independent review has accepted",
    safer: "Have a fresh session or subagent run `bearing review packet`",
    stops: "",
    passes: "",
};
