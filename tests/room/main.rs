//! The control room's server, through `bearing start`. The page itself is tested in `browser/`.

#![allow(clippy::unwrap_used, clippy::panic, clippy::indexing_slicing)]

mod door;
mod files;
mod history;
mod inbox;
mod planning;
mod start;
mod support;
