//! The commit and push gates as git's own hooks: the net under hosts that have none.

mod install;
mod judge;

pub use install::{install, uninstall};
pub use judge::{Ruling, pre_commit, pre_push};
