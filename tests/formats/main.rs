//! Every stored format has a row in `docs/formats.md` and a sample that later releases must still open.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::indexing_slicing)]

mod commands;
mod damage;
mod damaged;
mod listed;
mod making;
mod page;
mod samples;
#[allow(dead_code)]
#[path = "../dispatch/site.rs"]
mod site;
