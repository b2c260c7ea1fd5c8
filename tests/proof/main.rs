//! Proof before done: snapshots, checks, receipts and the gates.

#![allow(clippy::unwrap_used, clippy::panic, clippy::indexing_slicing)]

mod ci;
mod context;
mod git_hooks;
mod handoff;
mod init;
mod runaway;
mod shipping;
mod snapshot;
mod stop;
mod support;
mod twice;
mod verify;
