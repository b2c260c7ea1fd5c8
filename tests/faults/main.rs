//! Whatever goes wrong, nothing is lost, the guard still answers, and the message names the cause.
//!
//! `tests/formats` has damaged and newer files, a format at a time.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::indexing_slicing)]

#[allow(dead_code)]
#[path = "../runtime/agent.rs"]
mod agent;
mod crowds;
mod day;
mod hooks;
#[cfg(target_os = "linux")]
mod interruptions;
mod names;
#[allow(dead_code)]
#[path = "../dispatch/site.rs"]
mod site;
mod surroundings;
