//! Every [`bearing_workspace::store::Format`], with those that only commands use.

use bearing_workspace::formats::{KINDS, Kind};

use crate::{install, journey, run};

pub fn all() -> impl Iterator<Item = Kind> {
    KINDS.iter().copied().chain([
        Kind::of::<install::ledger::Ledger>("installs"),
        Kind::of::<journey::owner::ApprovedText>("approved-plan"),
        Kind::of::<journey::planning::Conversation>("conversation"),
        Kind::of::<run::Entry>("run"),
    ])
}
