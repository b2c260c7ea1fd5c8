//! A hook's whole life: one event in, one reply out, within a deadline and whatever goes wrong.
//!
//! `process` keeps that promise, `events` has a file for each kind of event, and `judge` is the guard's verdict.

mod action;
mod briefing;
mod channels;
mod command;
mod decide;
mod events;
mod failure;
mod hook;
pub mod journey;
mod judge;
mod message;
mod process;
pub mod shipping;
mod storing;
mod touches;
mod turn;

pub use command::bearing_command;
pub use hook::SCOPE;
pub use judge::{Look, Scene, judge};
pub use process::run;
