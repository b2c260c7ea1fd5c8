//! Planning with no chat open: a host, as Router, asks the owner its questions and then writes the plan.
//!
//! Each of the Router's turns is a fresh process that is told everything so far. So the whole conversation is one
//! file in the state folder, and whatever ends a turn early loses only that turn.

mod packet;
mod sitting;

use std::fs::{self, File};
use std::path::PathBuf;

use anyhow::Result;
use bearing_catalogue::secrets::mask;
use bearing_journey::Phase;
use bearing_workspace::journey::Watch;
use bearing_workspace::store;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub use sitting::Sitting;

use super::Summary;
use crate::owner::Confirmed;
use crate::{Context, Refusal, dispatch};

const WORDS_IN_A_TOPIC: usize = 6;

/// Its texts are masked.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Conversation {
    pub journey: String,
    pub request: String,
    pub host: String,
    pub answered: Vec<Exchange>,
    /// Those that are still open. The first is the one to ask.
    pub questions: Vec<Question>,
    pub stage: Stage,
    pub since: Timestamp,
    /// The Router's last words, or why it stopped.
    pub note: String,
}

impl store::Format for Conversation {
    const VERSION: u32 = 1;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    Working,
    Asking,
    /// The plan maps.
    Written,
    Stopped,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Question {
    #[serde(alias = "question")]
    pub text: String,
    #[serde(default)]
    pub recommendation: String,
    #[serde(default)]
    pub why: String,
    /// Other answers that would make sense.
    #[serde(default)]
    pub options: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Exchange {
    pub question: String,
    pub answer: String,
}

/// Opens a Journey for the request. It is named after the request's first words.
pub fn begin(cx: &Context, _: &Confirmed, request: &str, host: &str) -> Result<Sitting> {
    let request = said(request, "Say what you want built")?;
    require_ready(cx, host)?;
    let topic = request.split_whitespace().take(WORDS_IN_A_TOPIC).collect::<Vec<_>>().join(" ");
    let opened = super::begin(cx, &topic)?;
    // So that a room in another project finds its questions.
    Watch::begin(&cx.project, &cx.dirs, &opened.id, None)?;
    Record::hold(cx, &opened.id)?.sit(Conversation::new(&opened, request, host))
}

/// `None` for a Journey that was planned in a chat.
pub fn conversation(cx: &Context, id: &str) -> Result<Option<Conversation>> {
    if Record::file(cx, id).exists() { Record::hold(cx, id)?.load() } else { Ok(None) }
}

/// That of the open Journey, until its plan is approved.
pub fn current(cx: &Context) -> Result<Option<Conversation>> {
    let open = super::view::read(cx, None)?.filter(|open| open.state.phase() == Phase::Planning);
    open.map_or(Ok(None), |open| conversation(cx, &open.folder.id))
}

/// Answers the first open question. After the last, it is the Router's turn.
pub(crate) fn answer(cx: &Context, _: &Confirmed, question: &str, answer: &str) -> Result<Option<Sitting>> {
    let answer = said(answer, "Choose an answer, or write one")?;
    let record = Record::hold(cx, &in_planning(cx)?.id)?;
    let is_asked = |talk: &Conversation| talk.questions.first().is_some_and(|first| first.text == question);
    let over = || Refusal::new("That question has been answered meanwhile", "Look at it again");
    let mut talk = record.load()?.filter(is_asked).ok_or_else(over)?;
    super::decide(cx, &format!("{question} The owner said: {answer}"))?;
    let question = talk.questions.remove(0).text;
    talk.answered.push(Exchange { question, answer });
    if talk.questions.is_empty() { record.sit(talk).map(Some) } else { record.save(&talk).map(|()| None) }
}

/// Gives the open Journey's plan to a host: after a stop, after the owner asked for changes, or for the first time.
pub fn go_on(cx: &Context, _: &Confirmed, host: &str) -> Result<Sitting> {
    let open = in_planning(cx)?;
    require_ready(cx, host)?;
    let record = Record::hold(cx, &open.id)?;
    let talk = record.load()?.unwrap_or_else(|| Conversation::new(&open, open.title.clone(), host));
    record.sit(Conversation { host: host.to_owned(), ..talk })
}

/// A later Journey may get the id of one that was deleted.
pub(super) fn forget(cx: &Context, id: &str) {
    for ending in ["json", "log", "seat", "lock"] {
        // Most Journeys have none of them.
        let _ = fs::remove_file(Record::file(cx, id).with_extension(ending));
    }
}

fn in_planning(cx: &Context) -> Result<Summary> {
    let open = super::require_current(cx)?;
    if open.phase != Phase::Planning {
        return Err(Refusal::new("The plan is already approved", "Edit its file, and approve the change").into());
    }
    Ok(open)
}

fn require_ready(cx: &Context, host: &str) -> Result<()> {
    let (host, _) = dispatch::headless(host)?;
    let fix = dispatch::hosts(cx)?.into_iter().find(|found| found.name == host.name).and_then(|found| found.fix);
    fix.map_or(Ok(()), |fix| Err(Refusal::new(format!("{} is not ready", host.title), fix).into()))
}

fn said(text: &str, next: &str) -> Result<String, Refusal> {
    if text.trim().is_empty() {
        Err(Refusal::new("The text is empty", next))
    } else {
        Ok(mask(text.trim()).into_owned())
    }
}

impl Conversation {
    fn new(journey: &Summary, request: String, host: &str) -> Self {
        let (answered, questions, note) = Default::default();
        let (journey, host, since) = (journey.id.clone(), host.to_owned(), Timestamp::now());
        Self { journey, request, host, answered, questions, stage: Stage::Working, since, note }
    }
}

/// A conversation's file, while nobody else reads or writes it.
struct Record<'a> {
    cx: &'a Context,
    file: PathBuf,
    _lock: File,
}

impl<'a> Record<'a> {
    fn file(cx: &Context, id: &str) -> PathBuf {
        cx.project.checkout_state_dir(&cx.dirs).join("planning").join(store::key(id.as_bytes())).with_extension("json")
    }

    fn hold(cx: &'a Context, id: &str) -> Result<Self> {
        let file = Self::file(cx, id);
        Ok(Self { cx, _lock: store::lock(&file.with_extension("lock"))?, file })
    }

    fn load(&self) -> Result<Option<Conversation>> {
        let mut talk: Option<Conversation> = store::load(&self.file)?;
        if let Some(talk) = talk.as_mut().filter(|talk| talk.stage == Stage::Working)
            && self.seat()?.is_some()
        {
            (talk.stage, talk.note) = (Stage::Stopped, "Bearing was closed while the host was planning".to_owned());
        }
        Ok(talk)
    }

    fn save(&self, talk: &Conversation) -> Result<()> {
        Ok(store::save(&self.file, talk)?)
    }

    /// A lock that the Router's turn holds, and that ends with its process. `None` while it is taken.
    fn seat(&self) -> Result<Option<File>> {
        let seat = store::open_to_append(&self.file.with_extension("seat"))?;
        Ok(seat.try_lock().is_ok().then_some(seat))
    }

    fn sit(self, talk: Conversation) -> Result<Sitting> {
        let seat = self.seat()?.ok_or_else(|| Refusal::new("A host is already planning", "Wait for it, or stop it"))?;
        let talk = Conversation { stage: Stage::Working, since: Timestamp::now(), questions: Vec::new(), ..talk };
        self.save(&talk)?;
        Ok(Sitting { cx: self.cx.clone(), talk, seat })
    }
}
