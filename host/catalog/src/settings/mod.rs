//! A mod's settings: what its manifest declares, and what the player has chosen.

mod declared;
mod value;

use std::sync::Arc;

use serde_json::{Map, Value};

use crate::text::suggestion;
use crate::{Edit, Manifest, Problem};
pub(crate) use declared::{KEYS, read, read_all};
pub use declared::{Setting, SettingKind};
pub use value::SettingValue;

/// The value of each of a mod's settings.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    declared: Arc<[Setting]>,
    values: Vec<SettingValue>,
}

impl Settings {
    /// A stored value that does not fit gives way to the default, with a warning.
    pub(crate) fn resolve(
        manifest: &Manifest,
        stored: &Map<String, Value>,
        warnings: &mut Vec<Problem>,
    ) -> Self {
        let value = |setting: &Setting| {
            let Setting { name, default, kind: wanted, .. } = setting;
            let Some(stored) = stored.get(name) else { return default.clone() };
            wanted.read(stored).unwrap_or_else(|| {
                let message = format!(
                    "its setting `{name}` is back at {default}: the stored {stored} is not {wanted}"
                );
                let reset = Edit::Set { id: manifest.id.clone(), name: name.clone(), value: None };
                warnings.push(Problem::new(message).help("set it again").fixed_by(reset));
                default.clone()
            })
        };
        let values = manifest.settings.iter().map(value).collect();
        Self { declared: manifest.settings.clone(), values }
    }

    /// Each setting with its value, in the manifest's order.
    pub fn iter(&self) -> impl Iterator<Item = (&Setting, &SettingValue)> {
        self.declared.iter().zip(&self.values)
    }

    /// The values that are not the defaults, as a profile stores them.
    pub fn chosen(&self) -> Map<String, Value> {
        self.chosen_among(|_| true)
    }

    pub(crate) fn chosen_among(&self, counts: impl Fn(&Setting) -> bool) -> Map<String, Value> {
        let chosen =
            self.iter().filter(|(setting, value)| setting.default != **value && counts(setting));
        chosen.map(|(setting, value)| (setting.name.clone(), value.to_json())).collect()
    }

    /// The setting with this name, and its value.
    pub fn get(&self, name: &str) -> Option<(&Setting, &SettingValue)> {
        self.iter().find(|(setting, _)| setting.name == name)
    }

    /// The same, or why there is none.
    pub fn find(&self, name: &str) -> Result<(&Setting, &SettingValue), Problem> {
        self.get(name).ok_or_else(|| {
            let similar = suggestion(name, self.declared.iter().map(|it| it.name.as_str()));
            Problem::new(format!("the mod has no setting `{name}`{similar}"))
        })
    }
}
