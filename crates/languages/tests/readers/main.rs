#![allow(clippy::unwrap_used)]

mod code;
mod hostile;
mod patch;
mod recipes;
