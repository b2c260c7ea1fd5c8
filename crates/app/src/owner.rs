//! Telling the owner from an agent.

use std::env;

use bearing_hosts::Host;

/// The host whose agent started this process, with the variable that shows it.
pub fn agent_shell() -> Option<(&'static Host, &'static str)> {
    let is_set = |name: &&&str| env::var_os(name).is_some_and(|value| !value.is_empty());
    bearing_hosts::ALL.into_iter().find_map(|host| Some((host, *host.shell_markers.iter().find(is_set)?)))
}
