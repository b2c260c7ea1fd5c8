#![allow(clippy::unwrap_used, clippy::panic, clippy::indexing_slicing)]

#[allow(dead_code)]
#[path = "../runtime/agent.rs"]
mod agent;
mod cadence;
mod ci;
mod crashes;
mod example;
mod lease;
mod merges;
mod messages;
mod page;
mod planning;
mod push;
mod records;
mod review;
mod scope;
mod tasks;
mod trip;
mod turns;
mod worktrees;
