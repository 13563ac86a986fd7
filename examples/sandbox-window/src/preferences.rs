//! What the player has chosen of controls, picture, sound and server.

use std::collections::BTreeMap;
use std::path::Path;

use towbar::catalog::{Problem, Storage};
use towbar_net::Destination;

use towbar_render::Quality;

const BINDING: &str = "controls for ";

pub struct Preferences(Storage);

impl Preferences {
    /// With what the player should know if the file was damaged, or must be left as it is.
    pub fn open(home: &Path) -> (Self, Option<Problem>) {
        let (storage, notice) =
            Storage::of_game(home).unwrap_or_else(|refusal| (Storage::default(), Some(refusal)));
        (Self(storage), notice)
    }

    pub fn save(&mut self) -> Result<(), Problem> {
        self.0.save()
    }

    pub fn quality(&self) -> Option<Quality> {
        serde_json::from_value(self.0.values().get("quality")?.trim().to_lowercase().into()).ok()
    }

    pub fn set_quality(&mut self, quality: Quality) {
        self.0.set("quality", serde_json::json!(quality).as_str());
    }

    /// From 0 to 1.
    pub fn volume(&self) -> f32 {
        let stored = self.0.values().get("volume").and_then(|text| text.trim().parse().ok());
        stored.filter(|volume| (0.0..=1.0).contains(volume)).unwrap_or(0.8)
    }

    pub fn set_volume(&mut self, volume: f32) {
        self.0.set("volume", Some(&volume.to_string()));
    }

    /// The last one that was joined. No password is kept.
    pub fn server(&self) -> Destination {
        let stored = |key| self.0.values().get(key).cloned().unwrap_or_default();
        let mut server = Destination::new(stored("server"));
        server.name = stored("name");
        server
    }

    pub fn set_server(&mut self, server: &Destination) {
        self.0.set("server", Some(server.address.trim()));
        self.0.set("name", Some(server.name.trim()));
    }

    /// Of the actions that have been rebound, also those of mods that are not running.
    pub fn bindings(&self) -> BTreeMap<String, Vec<String>> {
        let controls = |text: &str| {
            text.split(',').map(str::trim).filter(|it| !it.is_empty()).map(String::from).collect()
        };
        let all = self.0.values().iter();
        all.filter_map(|(key, text)| Some((key.strip_prefix(BINDING)?.to_owned(), controls(text))))
            .collect()
    }

    /// None gives an action its own back.
    pub fn bind(&mut self, action: &str, controls: Option<&[String]>) {
        self.0.set(&format!("{BINDING}{action}"), controls.map(|it| it.join(", ")).as_deref());
    }
}
