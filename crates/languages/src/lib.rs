//! Readers of the non-shell text that commands carry. They do no I/O and resolve no path.

pub mod code;
pub mod patch;
pub mod recipes;
