//! `bearing run`, `bearing review run` and `bearing improve`, with scripts in the hosts' place.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::indexing_slicing)]

mod hosts;
mod improve;
mod lanes;
mod resume;
mod reviews;
mod site;
mod tasks;
