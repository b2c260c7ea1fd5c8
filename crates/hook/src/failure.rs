//! What a hook says when it cannot finish its work. `docs/guard.md` has this as a table.

use std::fmt;

use bearing_catalogue::rules::unclear;
use bearing_hosts::Host;
use bearing_model::{Answer, Call, Detail, EventKind, Finding, Reply};
use bearing_policy::Progress;

use crate::decide::decide;
use crate::hook::Hook;
use crate::judge::apply_settings;
use crate::process::{DEADLINE, LARGEST_EVENT};
use crate::{action, bearing_command, message};

#[derive(Debug)]
pub enum Failure {
    /// An unreadable event, or an error of Bearing's own.
    Fault(String),
    TooLarge,
    Late,
    /// Late, and the state folder does not answer either.
    Stuck,
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fault(fault) => out.write_str(&message::fault(fault)),
            Self::TooLarge => write!(out, "the event is past the limit of {} MB", LARGEST_EVENT >> 20),
            Self::Late | Self::Stuck => write!(out, "the deadline of {} seconds passed", DEADLINE.as_secs()),
        }
    }
}

/// How far the judging of a call has come, in case it gets no further.
#[derive(Clone, Debug, Default)]
pub struct SoFar {
    findings: Vec<Finding>,
    /// The destructive fragment whose facts are being fetched.
    weighing: Option<String>,
    is_judged: bool,
    /// What the call will be told, once that is settled.
    pub answer: Option<Answer>,
}

impl SoFar {
    pub fn note(&mut self, progress: Progress<'_>) {
        match progress {
            Progress::Weighing(step) => self.weighing = Some(step.fragment.clone()),
            Progress::Weighed => self.weighing = None,
            Progress::Found(finding) => self.findings.push(finding.clone()),
        }
    }

    pub fn judged(findings: &[Finding]) -> Self {
        Self { findings: findings.to_vec(), is_judged: true, ..Self::default() }
    }
}

/// The reply when there is no event to go by.
pub fn blind(host: &Host, kind: EventKind, failure: &Failure) -> String {
    let reply = match (kind, failure) {
        (EventKind::PreTool, Failure::TooLarge) => {
            Answer::Ask(format!("Bearing could not check this call: {failure}. {}.", unclear::LIMIT.safer)).into()
        }
        (EventKind::PreTool, _) => {
            Answer::Ask(format!("Bearing could not check this call: {failure}. Run `{} doctor`.", bearing_command()))
                .into()
        }
        _ => never_blocking(kind, failure),
    };
    host.reply(kind, &reply)
}

pub fn reply(hook: &Hook, failure: &Failure) -> Reply {
    let is_late = matches!(failure, Failure::Late | Failure::Stuck);
    let call = match &hook.event().detail {
        Detail::PreTool(call) => call,
        // Silence would say that nothing needed proof.
        Detail::Stop { .. } if is_late && hook.loaded_settings().is_some_and(|settings| settings.activated) => {
            let notice = format!("Bearing: not verified: {failure}. Run `{} closeout`.", bearing_command());
            return Reply { answer: Answer::Silent, notice: Some(notice) };
        }
        _ => return never_blocking(hook.kind, failure),
    };
    let so_far = hook.so_far().clone();
    if let Some(answer) = so_far.answer {
        return answer.into();
    }
    // Between the verdict and the answer, the time goes into the checkpoint.
    let caveat = if so_far.is_judged { message::NO_COPY } else { "" };
    let findings = findings(hook, call, so_far, failure);
    match (failure, findings.iter().find(|finding| finding.verdict.stops())) {
        (Failure::Stuck, Some(finding)) => Answer::Deny(message::stopped(&[finding], "", message::NO_STATE)).into(),
        (Failure::Stuck, None) => Reply::default(),
        _ => decide(hook, call, findings, &|| caveat).answer.into(),
    }
}

fn findings(hook: &Hook, call: &Call, so_far: SoFar, failure: &Failure) -> Vec<Finding> {
    let SoFar { mut findings, weighing, is_judged, .. } = so_far;
    let doubt = match failure {
        Failure::Fault(_) => Some((action::headline(&call.action), format!("run unchecked ({failure})"))),
        _ if is_judged => None,
        _ => weighing.or_else(|| action::destructive_words(&call.action)).map(|fragment| {
            (fragment, format!("run unchecked: it can destroy things, and {failure} before the guard could tell"))
        }),
    };
    findings.extend(doubt.map(|(fragment, harm)| Finding {
        fragment: fragment.clone(),
        ..Finding::new(&unclear::FAULT, fragment).harming(harm)
    }));
    if let Some(settings) = hook.loaded_settings() {
        apply_settings(settings, &mut findings);
    }
    findings
}

fn never_blocking(kind: EventKind, failure: &Failure) -> Reply {
    let notice = match (failure, kind) {
        (Failure::Fault(_), _) => {
            Some(format!("Bearing's {} hook failed: {failure}. Run `{} doctor`.", kind.name(), bearing_command()))
        }
        (Failure::Late | Failure::Stuck, EventKind::Prompt) => Some(message::no_checkpoint(&failure.to_string())),
        _ => None,
    };
    Reply { answer: Answer::Silent, notice }
}
