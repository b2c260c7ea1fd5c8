//! The protected areas of an activated project.

use bearing_model::{Rule, Verdict};

pub static CHANGE: Rule = Rule {
    id: "area.change",
    verdict: Verdict::Ask,
    harm: "change a protected area",
    safer: "Tell the owner what must change there, and why",
    stops: "echo '// note' >> src/auth/session.js\necho '-- note' >> db/migrations/001_init.sql",
    passes: "echo '// note' >> src/author.js\ncat src/auth/session.js",
};
