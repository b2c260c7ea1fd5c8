//! Everything that touches git, the disk or Bearing's stored state.

mod dirs;
mod error;
pub mod git;
mod project;
pub mod store;

pub use dirs::Dirs;
pub use error::{Error, IoContext, Result};
pub use project::{GitDirs, Project};
