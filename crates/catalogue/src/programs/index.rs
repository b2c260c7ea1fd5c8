//! A hash table from a program's name to its tool, filled in by the compiler.

use super::table::Tool;
use crate::words::among;

const SIZE: usize = 2048;

pub(super) struct Index {
    families: &'static [&'static [Tool]],
    /// Positions in `families`, with linear probing.
    slots: [Option<(u8, u8)>; SIZE],
}

impl Index {
    #[expect(clippy::indexing_slicing, reason = "a bad index fails the build")]
    pub const fn of(families: &'static [&'static [Tool]]) -> Self {
        let mut slots = [None; SIZE];
        let mut family = 0;
        while family < families.len() {
            let mut tool = 0;
            while tool < families[family].len() {
                let names = families[family][tool].names.as_bytes();
                let (mut at, mut slot) = (0, 0);
                while at <= names.len() {
                    if at < names.len() && names[at] != b' ' {
                        slot = mix(slot, names[at]);
                    } else {
                        while slots[slot].is_some() {
                            slot = (slot + 1) % SIZE;
                        }
                        slots[slot] = Some((family as u8, tool as u8));
                        slot = 0;
                    }
                    at += 1;
                }
                tool += 1;
            }
            family += 1;
        }
        Self { families, slots }
    }

    pub fn find(&self, program: &str) -> Option<&'static Tool> {
        let name = match program.rsplit_once('.') {
            Some((name, extension)) if among(extension, "exe cmd bat phar") => name,
            _ => program,
        };
        (name.bytes().fold(0, mix)..)
            .map_while(|slot| *self.slots.get(slot % SIZE)?)
            .filter_map(|(family, tool)| self.families.get(usize::from(family))?.get(usize::from(tool)))
            .find(|tool| among(name, tool.names))
    }
}

const fn mix(hash: usize, byte: u8) -> usize {
    (hash * 131 + byte.to_ascii_lowercase() as usize) % SIZE
}
