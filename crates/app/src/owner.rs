//! Telling the owner from an agent.

use std::env;
use std::io::{self, IsTerminal};

use bearing_hosts::Host;

/// The host whose agent started this process, with the variable that shows it.
pub fn agent_shell() -> Option<(&'static Host, &'static str)> {
    let is_set = |name: &&&str| env::var_os(name).is_some_and(|value| !value.is_empty());
    bearing_hosts::ALL.into_iter().find_map(|host| Some((host, *host.shell_markers.iter().find(is_set)?)))
}

/// Proof that the owner said yes to what they were shown.
#[derive(Debug)]
pub struct Confirmed(());

impl Confirmed {
    /// For a yes that was typed. `None` in an agent's shell, and without a terminal.
    pub fn at_terminal() -> Option<Self> {
        (agent_shell().is_none() && io::stdin().is_terminal()).then_some(Self(()))
    }

    /// For a request that carried the control room's capability, which only the owner's browser has.
    pub fn in_control_room() -> Self {
        Self(())
    }
}
