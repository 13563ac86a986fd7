//! Settings on their way to the catalog. One is stored once the player lets go of it, so that a
//! drag or a typed word is one change.

use egui::{Context, Id, Key};
use towbar::catalog::{Edit, SettingValue};

/// A mod's id and a setting's name.
pub type Address = (String, String);

#[derive(Default)]
pub struct Drafts {
    /// The value that the pointer is changing.
    pub held: Option<(Address, SettingValue)>,
    /// The field that is being typed in. The catalog reads its text, as it does a command's.
    pub typed: Option<(Address, Id, String)>,
    /// Those that the catalog has not confirmed yet.
    pub sent: Vec<(Address, SettingValue)>,
    pub awaiting_key: Option<Address>,
}

impl Drafts {
    pub fn is_empty(&self) -> bool {
        self.held.is_none() && self.typed.is_none()
    }

    pub fn take_finished(&mut self, context: &Context) -> Option<Edit> {
        let (is_held, is_given_up) =
            context.input(|it| (it.pointer.any_down(), it.key_pressed(Key::Escape)));
        self.typed.take_if(|_| is_given_up);
        let is_typing =
            self.typed.as_ref().is_some_and(|it| context.memory(|memory| memory.has_focus(it.1)));
        if is_held || is_typing { None } else { self.take() }
    }

    pub fn take(&mut self) -> Option<Edit> {
        let ((id, name), value) = match self.typed.take() {
            Some((address, _, text)) => (address, text.into()),
            None => {
                let (address, value) = self.sent.push_mut(self.held.take()?);
                (address.clone(), value.to_json())
            }
        };
        Some(Edit::Set { id, name, value: Some(value) })
    }
}
