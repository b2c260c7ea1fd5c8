//! Starts one host headless with a packet, and says what came of it.
//!
//! The model, the provider and the credentials are the owner's: what a lineup leaves out is left to the host.

mod ending;
mod process;
mod ready;
mod vigil;

use std::path::Path;
use std::time::Duration;

pub use bearing_hosts::{Access, Tokens};
pub use bearing_journey::Runner;
pub use ending::Ending;
pub use process::dispatch;
pub(crate) use process::headless;
pub use ready::{Readiness, hosts};
use serde::{Deserialize, Serialize};

/// A host that is still running after this long is taken to hang.
pub const LIMIT: Duration = Duration::from_secs(60 * 60);

#[derive(Clone, Copy, Debug)]
pub struct Order<'a> {
    pub runner: &'a Runner,
    /// The whole prompt.
    pub packet: &'a str,
    /// Where the host works.
    pub folder: &'a Path,
    pub access: Access,
    pub limit: Duration,
    /// Gets what the host printed, with secrets masked.
    pub log: &'a Path,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dispatched {
    pub ending: Ending,
    /// The model's last message, masked. Empty unless the ending is [`Ending::Answered`].
    pub answer: String,
    /// `None` if the host reported none.
    pub tokens: Option<Tokens>,
    pub millis: u64,
}
