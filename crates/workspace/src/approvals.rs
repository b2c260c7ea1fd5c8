//! Stopped actions that wait for the owner, and what the owner has said yes to. One file for each project.

use std::path::PathBuf;

use bearing_model::{Finding, StoredPath};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::log::stored_target;
use crate::{Dirs, Project, Result, store};

pub const ONCE_LASTS: SignedDuration = SignedDuration::from_mins(15);
const REQUEST_LASTS: SignedDuration = SignedDuration::from_hours(24);
/// Hosts do not say when a session is over, and one can be resumed for days.
const SESSION_LASTS: SignedDuration = SignedDuration::from_hours(14 * 24);
pub(crate) const ECHO_WITHIN: SignedDuration = SignedDuration::from_secs(10);
const MOST_REQUESTS: usize = 50;
/// Without the characters that are mistaken for one another.
const CODE_CHARACTERS: &[u8] = b"23456789abcdefghjkmnpqrstuvwxyz";
const FILE: &str = "approvals.json";

/// One event's arrival at one hook binary.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Delivery {
    pub call: String,
    pub hook: String,
    pub at: Timestamp,
}

impl Delivery {
    /// Whether this is the same event again: a host can have several of Bearing's hooks for it.
    pub fn echoes(&self, first: &Self) -> bool {
        self.call == first.call && self.hook != first.hook && self.at.duration_since(first.at).abs() < ECHO_WITHIN
    }
}

/// A stopped action. Its texts are masked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Request {
    pub code: String,
    pub at: Timestamp,
    pub project: StoredPath,
    pub cwd: StoredPath,
    pub host: String,
    pub session: String,
    pub action: String,
    /// Of the exact action and its folder.
    pub digest: String,
    pub findings: Vec<Finding>,
    /// The owner said no.
    #[serde(default)]
    pub refused: bool,
}

/// How long a yes lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Extent {
    Once,
    Session,
    Always,
}

/// A lasting yes to one rule on one target.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grant {
    pub id: String,
    pub rule: String,
    pub target: String,
    /// `None` for always.
    pub session: Option<String>,
    pub at: Timestamp,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Once {
    digest: String,
    /// What the owner was shown. The same words can come to mean more, as when a script is rewritten.
    findings: Vec<Finding>,
    at: Timestamp,
    used: Vec<Delivery>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Approvals {
    /// Oldest first.
    pub requests: Vec<Request>,
    pub grants: Vec<Grant>,
    once: Vec<Once>,
}

impl store::Format for Approvals {
    const VERSION: u32 = 1;
}

impl Approvals {
    pub fn load(project: &Project, dirs: &Dirs) -> Result<Self> {
        Self::load_from(project.state_dir(dirs))
    }

    /// The requests of all projects, oldest first.
    pub fn requests_everywhere(dirs: &Dirs) -> Result<Vec<Request>> {
        let mut requests = Vec::new();
        for project in store::children(&dirs.state.join("projects")) {
            requests.extend(Self::load_from(project)?.requests);
        }
        requests.sort_by_key(|request| request.at);
        Ok(requests)
    }

    pub fn update<R>(project: &Project, dirs: &Dirs, change: impl FnOnce(&mut Self) -> R) -> Result<R> {
        store::update(&project.state_dir(dirs).join(FILE), |approvals: &mut Self| {
            approvals.expire();
            change(approvals)
        })
    }

    fn load_from(project_state: PathBuf) -> Result<Self> {
        let mut approvals: Self = store::load(&project_state.join(FILE))?.unwrap_or_default();
        approvals.expire();
        Ok(approvals)
    }

    fn expire(&mut self) {
        let now = Timestamp::now();
        self.requests.retain(|request| now.duration_since(request.at) < REQUEST_LASTS);
        self.grants.retain(|grant| grant.session.is_none() || now.duration_since(grant.at) < SESSION_LASTS);
        self.once.retain(|once| now.duration_since(once.at) < ONCE_LASTS);
    }

    /// Files a request and returns its code. The same action keeps the code that it has.
    pub fn request(&mut self, mut request: Request) -> String {
        let earlier = self.requests.extract_if(.., |other| other.digest == request.digest).last();
        request.code = earlier.map_or_else(|| self.free_code(&request.digest), |earlier| earlier.code);
        self.requests.drain(..self.requests.len().saturating_sub(MOST_REQUESTS - 1));
        self.requests.push_mut(request).code.clone()
    }

    /// Removes a request that is still what the owner was shown; false if it is gone or has changed.
    pub fn withdraw(&mut self, shown: &Request) -> bool {
        let is_it = |it: &mut Request| it.digest == shown.digest && it.findings == shown.findings;
        self.requests.extract_if(.., is_it).count() > 0
    }

    pub fn approve(&mut self, request: &Request, extent: Extent) {
        let Request { digest, findings, session, .. } = request.clone();
        match extent {
            Extent::Once => {
                self.grant_areas(&findings, &session);
                self.once.push(Once { digest, findings, at: Timestamp::now(), used: Vec::new() });
            }
            Extent::Session => findings.iter().for_each(|finding| self.grant(finding, Some(&session))),
            Extent::Always => findings.iter().for_each(|finding| self.grant(finding, None)),
        }
    }

    /// One yes covers a protected area for the rest of the session.
    pub fn grant_areas(&mut self, findings: &[Finding], session: &str) {
        for finding in findings.iter().filter(|finding| finding.is_about_an_area()) {
            self.grant(finding, Some(session));
        }
    }

    pub fn is_granted(&self, finding: &Finding, session: Option<&str>) -> bool {
        let target = stored_target(finding);
        let lasts = |grant: &&Grant| grant.session.is_none() || grant.session.as_deref() == session;
        self.grants.iter().filter(lasts).any(|grant| grant.rule == finding.rule && grant.target == target)
    }

    pub fn has_single_approvals(&self) -> bool {
        !self.once.is_empty()
    }

    /// Uses up a single approval of this action, if there is one that covers all the findings.
    pub fn spend(&mut self, digest: &str, findings: &[Finding], delivery: &Delivery) -> bool {
        let covers = |once: &Once, finding: &Finding| {
            once.findings.iter().any(|shown| shown.rule == finding.rule && shown.target == stored_target(finding))
        };
        let usable = self.once.iter_mut().find(|once| {
            once.digest == digest
                && once.used.iter().all(|first| delivery.echoes(first))
                && findings.iter().all(|finding| covers(once, finding))
        });
        usable.map(|once| once.used.push(delivery.clone())).is_some()
    }

    fn grant(&mut self, finding: &Finding, session: Option<&str>) {
        if !self.is_granted(finding, session) {
            let (rule, target) = (finding.rule.to_string(), stored_target(finding));
            let id = self.free_code(&format!("{rule} {target} {session:?}"));
            self.grants.push(Grant { id, rule, target, session: session.map(str::to_owned), at: Timestamp::now() });
        }
    }

    fn free_code(&self, seed: &str) -> String {
        let code = code(seed);
        let mut taken = self.requests.iter().map(|request| &request.code).chain(self.grants.iter().map(|it| &it.id));
        if taken.any(|taken| *taken == code) { self.free_code(&format!("{seed}+")) } else { code }
    }
}

/// Four characters that are easy to read out and to type.
pub fn code(seed: &str) -> String {
    let character = |&byte: &u8| CODE_CHARACTERS.get(usize::from(byte) % CODE_CHARACTERS.len()).copied();
    blake3::hash(seed.as_bytes()).as_bytes().iter().take(4).filter_map(character).map(char::from).collect()
}
