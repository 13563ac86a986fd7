//! Named input actions, and the object that the player steers with them.

use towbar::catalog::text::suggestion;
use towbar::{ErrorKind, Result};

use crate::replication::Change;
use crate::{Object, World};

pub struct Input {
    /// Each with whether it is held.
    actions: Vec<(String, bool)>,
    pub avatar: Option<Object>,
}

impl Input {
    pub fn new(actions: &[&str]) -> Self {
        Self {
            actions: actions.iter().map(|&name| (name.to_owned(), false)).collect(),
            avatar: None,
        }
    }

    fn find(&self, action: &str) -> Result<usize> {
        let names = || self.actions.iter().map(|(name, _)| name.as_str());
        names().position(|name| name == action).ok_or_else(|| {
            ErrorKind::NotFound.because(format!(
                "there is no input action `{action}`{}",
                suggestion(action, names())
            ))
        })
    }

    pub fn held(&self) -> impl Iterator<Item = &str> {
        self.actions.iter().filter(|(_, is_held)| *is_held).map(|(name, _)| name.as_str())
    }
}

impl World {
    /// Makes an object the player's avatar.
    pub fn set_avatar(&mut self, object: Object) {
        self.input.avatar = Some(object);
        self.unsent.push(Change::Avatar { id: object.0 });
    }

    /// The player's avatar.
    pub fn avatar(&self) -> Option<Object> {
        self.input.avatar
    }

    /// Sets which actions the player holds. A client's reach the server a tick later.
    pub fn hold(&mut self, actions: &[impl AsRef<str>]) -> Result {
        let held = actions
            .iter()
            .map(|action| self.input.find(action.as_ref()))
            .collect::<Result<Vec<_>>>()?;
        for (index, (_, is_held)) in self.input.actions.iter_mut().enumerate() {
            *is_held = held.contains(&index);
        }
        Ok(())
    }

    /// Whether an object is the avatar of a player who holds an action.
    pub fn holds(&self, object: Object, action: &str) -> Result<bool> {
        Ok(self.input.actions[self.input.find(action)?].1 && self.input.avatar == Some(object))
    }
}
