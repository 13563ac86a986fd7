//! What the `towbar` command asks of a game. The addon's own script answers, from the scene tree.

use godot::prelude::*;
use sha2::{Digest, Sha256};
use towbar::tools::{Driven, Objects, lacking};
use towbar::{ErrorKind, Host, Result};

use crate::game::{Engine, Game};
use crate::raw;
use crate::values::{text, to_json};

impl Game {
    fn drive(&self, method: &str, arguments: &[Variant]) -> Result<Variant> {
        Ok(raw::call(&self.driven, &method.into(), arguments)?)
    }
}

impl Driven for Engine {
    fn set_input(&mut self, name: &str, strength: f32) -> Result {
        let is_known =
            self.drive("press", &[text(name).to_variant(), strength.to_variant()])?.booleanize();
        is_known.then_some(()).ok_or_else(|| {
            ErrorKind::InvalidArgument.because(format!("the game has no action `{name}`"))
        })
    }

    fn hash(&mut self) -> Result<u64> {
        let digest = Sha256::digest(to_json(&self.drive("describe", &[])?).to_string());
        Ok(digest.first_chunk().map_or(0, |first| u64::from_le_bytes(*first)))
    }

    fn describe(&mut self, objects: &mut Objects) -> Result {
        for (name, fields) in
            to_json(&self.drive("describe", &[])?).as_object().into_iter().flatten()
        {
            let fields = fields.as_object().into_iter().flatten();
            fields.for_each(|(field, value)| objects.set(name, field, value.clone()));
        }
        Ok(())
    }

    fn save(&mut self, mods: &mut Host<Self>) -> Result<Vec<u8>> {
        let save = self.lending(mods, || self.drive("save_game", &[]))?;
        save.try_to::<PackedByteArray>().map_or_else(|_| lacking(), |bytes| Ok(bytes.to_vec()))
    }

    fn load(&mut self, mods: &mut Host<Self>, save: &[u8]) -> Result {
        match self
            .lending(mods, || self.drive("load_game", &[PackedByteArray::from(save).to_variant()]))?
            .try_to()
        {
            Ok(true) => Ok(()),
            Ok(false) => Err("the game refused the save".into()),
            Err(_) => lacking(),
        }
    }
}
