//! A hook's whole life: one event in, one reply out, within a deadline and whatever goes wrong.
//!
//! `process` keeps that promise, `events` has a file for each kind of event, and `judge` is the guard's verdict.

mod action;
mod channels;
mod command;
mod decide;
mod events;
mod failure;
mod hook;
mod judge;
mod message;
mod process;
mod touches;

pub use command::bearing_command;
pub use judge::{Scene, judge};
pub use process::run;
