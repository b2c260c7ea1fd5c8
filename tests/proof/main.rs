//! Proof before done: snapshots, checks, receipts and the gates.

#![allow(clippy::unwrap_used, clippy::panic, clippy::indexing_slicing)]

mod snapshot;
