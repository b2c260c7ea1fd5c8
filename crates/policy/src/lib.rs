//! Decides. Every function here is pure: what it knows of the world comes in through `Facts`.

pub mod areas;
mod assess;
pub mod closeout;
mod families;
pub mod journey;
pub mod shipping;

pub use assess::{Assessment, Progress, assess};
