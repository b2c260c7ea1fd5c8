//! Everything that touches git, the disk or Bearing's stored state.

mod dirs;
mod error;
pub mod git;
mod local;
pub mod process;
mod project;
pub mod snapshot;
pub mod store;

pub use dirs::Dirs;
pub use error::{Error, IoContext, Result};
pub use project::{GitDirs, Project};
