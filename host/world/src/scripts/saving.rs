//! Scripts in a save.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use towbar::Host;
use towbar::glue::ScriptImage;

use super::{Scripts, Slot, State};
use crate::Object;

/// Of the memory of one mod's scripts. With no limit, that mod could keep the game from being saved.
const MIB_PER_MOD: usize = 128;

#[derive(Deserialize, Serialize)]
pub struct SavedScript {
    object: Object,
    image: Arc<ScriptImage>,
}

impl Scripts {
    pub fn saved<G: 'static>(&self, mods: &mut Host<G>) -> Vec<SavedScript> {
        let mut taken = BTreeMap::<_, usize>::new();
        let saved = |(&object, slot): (&Object, &Slot)| match slot.state {
            State::Running(script, owner) => {
                let taken = Some(taken.entry(owner.index).or_default());
                let taken = taken.filter(|taken| **taken <= MIB_PER_MOD << 20)?;
                let image = mods.script_image(script)?;
                *taken += image.weight();
                if *taken > MIB_PER_MOD << 20 {
                    let text = format!(
                        "a save holds {MIB_PER_MOD} MiB of a mod's scripts; the newer ones will start afresh"
                    );
                    owner.report(mods, text);
                    return None;
                }
                Some(SavedScript { object, image: image.into() })
            }
            State::Saved(ref image) => Some(SavedScript { object, image: image.clone() }),
            State::Waiting | State::Stopped => None,
        };
        self.slots.iter().filter_map(saved).collect()
    }

    pub fn restore(&mut self, saved: Vec<SavedScript>) {
        for SavedScript { object, image } in saved {
            self.slots.entry(object).and_modify(|slot| slot.state = State::Saved(image));
        }
    }
}
