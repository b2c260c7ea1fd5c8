/// A use case's "no": it understood the request, changed nothing, and says how to go on.
///
/// Every other error means "could not tell".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, serde::Serialize)]
#[error("{cause}. {next}.")]
pub struct Refusal {
    pub cause: String,
    pub next: String,
}

impl Refusal {
    /// Both are sentences without their full stops.
    pub fn new(cause: impl Into<String>, next: impl Into<String>) -> Self {
        Self { cause: cause.into(), next: next.into() }
    }
}
