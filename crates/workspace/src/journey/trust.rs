//! Which ledger counts.
//!
//! An agent's commands can write only inside the project, so that is where the ledger grows. Hooks and the owner's
//! terminal keep a copy in the state folder, the witness, which outranks it: the project's ledger counts only as far as
//! it continues the witness, and an entry in the owner's name counts only if the witness has it.

use bearing_journey::records::{self, JourneyRecord, Sealed};
use bearing_journey::{By, Event, Ledger};
use serde::{Deserialize, Serialize};

use super::Folder;
use crate::snapshot::Snapshot;
use crate::{Error, Result, store};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Witness {
    pub(super) ledger: Ledger,
    /// The files at the first approval.
    pub(super) baseline: Option<Snapshot>,
}

impl store::Format for Witness {
    const VERSION: u32 = 1;
}

impl store::Format for Sealed<JourneyRecord> {
    const VERSION: u32 = records::VERSION;
}

/// How the project's `journey.json` stands against the witness.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    Sound,
    /// A command was cut short, or the file is older than the witness. The next command catches up.
    Behind,
    /// Someone other than Bearing changed it.
    Edited,
    /// It speaks for the owner, and this machine has no record of that.
    Unwitnessed,
    /// Its lease is on another checkout.
    Elsewhere,
}

/// `close`, a commit and a switch of branch can take the closed record away before any hook has seen it.
pub(super) fn closed_since(folder: &Folder, known: &Ledger) -> Option<Ledger> {
    let Witness { ledger, .. } = store::load(&folder.closing_file()).ok()??;
    let new = ledger.since(known).filter(|new| !new.is_empty())?;
    (new.iter().all(|entry| entry.by == By::Agent) && ledger.is_intact()).then_some(ledger)
}

/// The ledger that counts.
pub(super) fn trusted(folder: &Folder, witness: Option<&Witness>) -> Result<Option<(Ledger, Standing)>> {
    let record = match (read_record(folder), witness) {
        (Err(Error::Corrupt { .. }), Some(witness)) => return Ok(Some((witness.ledger.clone(), Standing::Edited))),
        (record, _) => record?,
    };
    let Some((JourneyRecord { ledger, writing, .. }, is_sealed)) = record else {
        return Ok(witness.map(|witness| (witness.ledger.clone(), Standing::Behind)));
    };
    let nothing = Ledger::default();
    let known = witness.map_or(&nothing, |witness| &witness.ledger);
    let moved_away = |event: &Event| matches!(event, Event::Recovered { lease } if lease.checkout != folder.checkout());
    Ok(Some(match ledger.since(known) {
        Some(new) if new.iter().any(|entry| entry.by == By::Owner) => {
            if witness.is_none() || new.iter().any(|entry| moved_away(&entry.event)) {
                (ledger, Standing::Unwitnessed)
            } else {
                (known.clone(), Standing::Edited)
            }
        }
        Some(_) if !is_sealed => (ledger, Standing::Edited),
        Some(_) => (ledger, if writing { Standing::Behind } else { Standing::Sound }),
        None if is_sealed && known.since(&ledger).is_some() => (known.clone(), Standing::Behind),
        None => (known.clone(), Standing::Edited),
    }))
}

/// The project's record, and whether its seal holds. One whose ledger is broken is damaged.
pub(super) fn read_record(folder: &Folder) -> Result<Option<(JourneyRecord, bool)>> {
    let path = folder.file(records::JOURNEY);
    let Some(bytes) = folder.read(records::JOURNEY)? else { return Ok(None) };
    let Sealed { record, .. }: Sealed<JourneyRecord> = store::decode(&path, &bytes)?;
    if !record.ledger.is_intact() {
        return Err(Error::Corrupt { path, cause: "an entry of its ledger was changed".to_owned() });
    }
    Ok(Some((record, records::is_sealed(&bytes))))
}
