//! A Journey's use cases. The rules are in `bearing_journey`; these gather facts for them and store their answers.
//!
//! Whatever only the owner may do takes a [`crate::owner::Confirmed`].

pub mod audit;
mod begin;
pub mod browse;
mod close;
mod diff;
mod formatters;
pub(crate) mod lineup;
mod manage;
mod map;
pub mod owner;
mod page;
pub mod planning;
mod proofs;
mod remainder;
pub mod review;
mod shareable;
mod story;
mod survey;
pub mod task;
mod turn;
mod view;
pub mod worktree;

pub use begin::begin;
pub use close::{Closed, close};
pub use diff::Change;
pub use manage::{Export, decide, everywhere, export, list, resume};
pub use map::{Mapped, map};
pub use page::page;
pub use survey::{Gap, Mark, Survey};
pub use view::{Summary, TaskLine, View, current, require_current, view};
