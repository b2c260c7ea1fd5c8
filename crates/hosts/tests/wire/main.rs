//! What each host sends, and what it is sent.

#![allow(clippy::unwrap_used, clippy::panic, clippy::indexing_slicing)]

mod captured;
mod coverage;
mod replies;
mod shapes;
