//! What Bearing tells a host, free of any host's wire format.

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reply {
    pub answer: Answer,
    /// For the user, not the model.
    pub notice: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Answer {
    /// No opinion: the host's own permission rules still apply.
    #[default]
    Silent,
    /// Text for the model that stops nothing: advice, or the session's context.
    Context(String),
    /// Hold the call in the host's own dialog.
    Ask(String),
    Deny(String),
    /// Send a stopping agent back to work.
    Continue(String),
}

impl From<Answer> for Reply {
    fn from(answer: Answer) -> Self {
        Self { answer, notice: None }
    }
}
