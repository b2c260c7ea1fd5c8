use std::borrow::Cow;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Rule;

/// Ordered from mildest to strictest. The strictest wins, so the order of rules never matters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    #[default]
    Pass,
    Advise,
    Ask,
    Deny,
}

impl Verdict {
    /// Whether the action waits.
    pub fn stops(self) -> bool {
        self >= Self::Ask
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Pass => "pass",
            Self::Advise => "advise",
            Self::Ask => "ask",
            Self::Deny => "deny",
        })
    }
}

/// One rule's objection to one part of an action. It reads as "`fragment` would `harm`. `safer`".
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub rule: Cow<'static, str>,
    pub verdict: Verdict,
    /// The part of the action that is at fault: `git reset --hard`.
    pub fragment: String,
    /// A verb phrase: `discard the owner's edits to src/app.js`.
    pub harm: String,
    /// An imperative sentence without its full stop: `Restore only your own files`.
    pub safer: Cow<'static, str>,
    /// What a lasting approval is tied to, beside the rule: this branch, this database, this area.
    pub target: String,
}

impl Finding {
    /// A finding in the rule's own words, with no fragment yet.
    pub fn new(rule: &'static Rule, target: impl Into<String>) -> Self {
        Self {
            rule: rule.id.into(),
            verdict: rule.verdict,
            fragment: String::new(),
            harm: rule.harm.to_owned(),
            safer: rule.safer.into(),
            target: target.into(),
        }
    }

    /// One yes to such a finding covers its target for the session.
    pub fn is_about_an_area(&self) -> bool {
        self.rule.starts_with("area.")
    }

    /// Says more exactly than the rule what would be lost.
    pub fn harming(self, harm: impl Into<String>) -> Self {
        Self { harm: harm.into(), ..self }
    }
}
