//! Bearing inside the real hosts, each driven by a scripted model. Run them with `scripts/real-hosts [FILTER]`.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::indexing_slicing)]

/// Makes a test of `fn(&'static Launcher)` for each host, named `<function>::<host>`.
macro_rules! on_hosts {
    ($test:ident) => {
        on_hosts!($test: claude codex grok kimi gemini copilot pi opencode);
    };
    ($test:ident: $($host:ident)+) => {
        mod $test {
            $(#[test]
            fn $host() {
                super::$test(crate::driver::Launcher::named(stringify!($host)));
            })+
        }
    };
}

mod archive;
mod dispatch;
mod doctor;
pub mod driver;
mod guard;
mod install;
mod journey;
mod proof;
mod session;
mod skills;
