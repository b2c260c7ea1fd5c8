//! The guard's runtime: facts, config, hooks, approvals, whose work, and undo.

#![allow(clippy::unwrap_used, clippy::panic, clippy::indexing_slicing)]

mod agent;
mod approvals;
mod commands;
mod config;
mod facts;
mod generated;
mod output;
mod replies;
mod undo;
mod whose_work;
