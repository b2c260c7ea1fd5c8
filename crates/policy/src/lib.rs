//! Decides. Every function here is pure: what it knows of the world comes in through `Facts`.

mod assess;
pub mod closeout;
pub mod shipping;

pub use assess::{Assessment, Progress, assess};
