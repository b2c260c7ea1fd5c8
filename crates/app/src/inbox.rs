//! Everything that waits for the owner, in every project that Bearing knows of.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;
use bearing_journey::Phase;
use bearing_model::StoredPath;
use bearing_workspace::store;
use serde::Serialize;

use crate::approvals::{self, Extent, Loosening, Request};
use crate::journey::owner::{self, Waiting};
use crate::journey::planning::{self, Conversation, Sitting, Stage};
use crate::journey::{self, browse};
use crate::owner::Confirmed;
use crate::{Context, Refusal};

#[derive(Clone, Debug, Default, Serialize)]
pub struct Inbox {
    /// Stopped actions come last, oldest first, so that a new one moves nothing that is already shown.
    pub items: Vec<Item>,
    /// Why some projects could not be asked.
    pub problems: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Item {
    /// Differs whenever anything shown does.
    pub id: String,
    pub project: StoredPath,
    #[serde(flatten)]
    pub matter: Matter,
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Matter {
    Action {
        request: Request,
    },
    Config {
        entries: Vec<Loosening>,
    },
    Journey {
        question: Waiting,
    },
    /// The Router has a question.
    Planning {
        conversation: Conversation,
    },
}

impl Item {
    fn new(project: PathBuf, matter: Matter) -> Self {
        let project = StoredPath(project);
        let shown = match &matter {
            // An agent that tries again must not take the question away from under the owner's hand.
            Matter::Action { request } => {
                serde_json::to_vec(&(&project, &request.digest, &request.findings, &request.session))
            }
            other => serde_json::to_vec(&(&project, other)),
        };
        Self { id: store::key(&shown.unwrap_or_default()), project, matter }
    }

    fn context(&self, cx: &Context) -> Context {
        Context::at(self.project.0.clone(), cx.dirs.clone())
    }
}

pub fn everywhere(cx: &Context) -> Inbox {
    let mut problems = Vec::new();
    let requests = approvals::waiting_everywhere(&cx.dirs).unwrap_or_else(|error| {
        problems.push(format!("{error:#}"));
        Vec::new()
    });
    let mut roots = BTreeSet::from([cx.project.root.clone()]);
    roots.extend(journey::everywhere(&cx.dirs).into_iter().map(|there| there.project.root));
    roots.extend(requests.iter().map(|request| request.project.0.clone()));
    let mut items = Vec::new();
    for root in roots.into_iter().filter(|root| root.is_dir()) {
        let there = Context::at(root.clone(), cx.dirs.clone());
        let entries = approvals::waiting_loosenings(&there);
        items.extend((!entries.is_empty()).then(|| Item::new(root.clone(), Matter::Config { entries })));
        match unanswered(&there) {
            Ok(found) => items.extend(found),
            Err(error) => problems.push(format!("{}: {error:#}", root.display())),
        }
    }
    items.extend(requests.into_iter().map(|request| Item::new(request.project.0.clone(), Matter::Action { request })));
    Inbox { items, problems }
}

/// What the checkout's Journey and reviews ask of the owner.
pub fn questions(cx: &Context) -> Result<Vec<Item>> {
    let mut waiting = owner::waiting(cx)?;
    let talk = planning::current(cx)?.filter(|talk| matches!(talk.stage, Stage::Working | Stage::Asking));
    if talk.is_some() {
        // It may already map, but its author has not finished.
        waiting.retain(|question| !matches!(question, Waiting::Plan(_)));
    }
    let asking = talk.filter(|talk| talk.stage == Stage::Asking).map(|conversation| Matter::Planning { conversation });
    let matters = waiting.into_iter().map(|question| Matter::Journey { question }).chain(asking);
    Ok(matters.map(|matter| Item::new(cx.project.root.clone(), matter)).collect())
}

/// A plan that the owner sent back waits for its author.
fn unanswered(cx: &Context) -> Result<Vec<Item>> {
    let mut items = questions(cx)?;
    let is_plan = |item: &Item| matches!(item.matter, Matter::Journey { question: Waiting::Plan(_) });
    if items.iter().any(is_plan) && browse::changes_requested(cx)?.is_some() {
        items.retain(|item| !is_plan(item));
    }
    Ok(items)
}

/// The item with this id, provided that it still stands as it was shown.
pub fn find(cx: &Context, id: &str) -> Result<Item> {
    let is_it = |item: &Item| item.id == id;
    let found = everywhere(cx).items.into_iter().find(is_it).or_else(|| questions(cx).ok()?.into_iter().find(is_it));
    Ok(found.ok_or_else(|| Refusal::new("That was answered or has changed meanwhile", "Look at it again"))?)
}

/// `extent` applies to stopped actions only.
pub fn approve(cx: &Context, owner: &Confirmed, item: &Item, extent: Extent) -> Result<()> {
    match &item.matter {
        Matter::Action { request } => approvals::approve(&cx.dirs, request, extent),
        Matter::Config { entries } => approvals::approve_loosenings(&item.context(cx), entries),
        Matter::Journey { question } => owner::grant(&item.context(cx), owner, question),
        Matter::Planning { .. } => Err(Refusal::new("That is the Router's question", "Answer it in words").into()),
    }
}

/// After the Router's last question, it is its turn again.
pub fn answer(cx: &Context, owner: &Confirmed, item: &Item, answer: &str) -> Result<Option<Sitting>> {
    let Matter::Planning { conversation } = &item.matter else {
        return Err(Refusal::new("That takes no answer in words", "Approve or refuse it").into());
    };
    let question = conversation.questions.first().map_or("", |first| &first.text);
    planning::answer(&item.context(cx), owner, question, answer)
}

/// A plan or a candidate is sent back with the reason. A plan that a host wrote for the owner goes back to that host.
pub fn refuse(cx: &Context, owner: &Confirmed, item: &Item, why: &str) -> Result<Option<Sitting>> {
    match &item.matter {
        Matter::Action { request } => approvals::refuse(&cx.dirs, request).map(|()| None),
        Matter::Journey { question: Waiting::Plan(_) | Waiting::Candidate { .. } } => {
            let there = item.context(cx);
            let sent_back = owner::rework(&there, owner, &[], why)?;
            let talk = planning::conversation(&there, &sent_back.id)?.filter(|_| sent_back.phase == Phase::Planning);
            talk.map(|talk| planning::go_on(&there, owner, &talk.host)).transpose()
        }
        _ => {
            Err(Refusal::new("This has no effect until it is approved", "Leave it, or undo the change behind it")
                .into())
        }
    }
}
