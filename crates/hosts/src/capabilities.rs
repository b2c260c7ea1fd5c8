//! What a host lets a hook do. The coverage table in `docs/hosts.md` is generated from this.

use bearing_model::EventKind;

#[derive(Debug)]
pub struct Capabilities {
    pub dialog: Dialog,
    /// The events whose reply can carry text to the model. Where session start is not among them, the session's
    /// context has to travel with the first event that is.
    pub context_at: &'static [EventKind],
    /// The events whose reply can carry a line to the user.
    pub notice_at: &'static [EventKind],
    pub compaction: Compaction,
    pub continuation: Continuation,
    /// The words that send an agent back come to the prompt hook as if the user had typed them.
    pub continuation_is_prompt: bool,
    /// A stopping subagent can be sent back to work.
    pub continues_subagents: bool,
    /// A subagent's calls can be told from the main agent's.
    pub identifies_subagents: bool,
    /// The call is blocked when the hook binary is missing or crashes.
    pub fails_closed: bool,
    /// The model is shown what each skill is for, and not only its name.
    pub shows_skill_descriptions: bool,
}

impl Capabilities {
    pub fn takes_context(&self, kind: EventKind) -> bool {
        self.context_at.contains(&kind)
    }

    pub fn continues(&self, kind: EventKind) -> bool {
        kind == EventKind::Stop || (kind == EventKind::SubagentStop && self.continues_subagents)
    }
}

/// A dialog holds a call until the owner answers. A host that has one refuses the call where it cannot show it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialog {
    None,
    /// `Event::can_ask` says whether it would be shown.
    Announced,
    /// The same, unless a hook's environment has this variable with this value.
    AnnouncedUnless(&'static str, &'static str),
    /// Nothing tells a hook whether anyone is there, so a question also carries an approval code.
    Unannounced,
}

/// What becomes of the session's context when the host shortens the conversation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compaction {
    /// It is part of every request.
    Kept,
    /// Session start fires again.
    Restarts,
    /// `Detail::Compacted` arrives, and the context has to travel with a later event.
    Signalled,
    /// The same, but only when the user asked for it.
    SignalledIfManual,
}

/// Where a stop hook can send the agent back to work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Continuation {
    Always,
    /// A headless run exits without waiting for the stop hook.
    Interactive,
}

/// What switches a host's hooks off, or lets something else rewrite a call after the guard has seen it.
///
/// A path that starts with `~/` is in the home folder, and another relative one is in a project. Commands and
/// options are words with spaces between them, `|` between a word's spellings, and `*` for any text.
#[derive(Debug)]
pub struct OffSwitches {
    /// Files that hold everyday settings as well.
    pub settings: &'static [&'static str],
    /// The keys in those files that matter.
    pub keys: &'static [&'static str],
    /// Files and folders that hold nothing but hooks, plugins and their trust.
    pub paths: &'static [&'static str],
    /// The words after the program's name that disable or remove a plugin.
    pub commands: &'static [&'static str],
    /// Options that start it without hooks: the option alone, or with the value that does so.
    pub flags: &'static [&'static str],
    /// Variables that start it with other settings.
    pub variables: &'static [&'static str],
}
