//! Passing on what the player does. In their own game it goes by way of the session, which records it.

use serde_json::Value;
use towbar::{Result, Vec2};
use towbar_harness::Game;

use super::Running;

impl Running {
    fn set_input(&mut self, name: &str, strength: f32) {
        match &mut self.session {
            Some(session) => drop(session.set_input(name, strength)),
            None => drop(self.with_client(|game, _| game.set_input(name, strength))),
        }
    }

    pub fn press(&mut self, control: String, strength: f32) {
        self.set_input(&control, strength);
        if strength > 0.0 && (self.session.is_some() || self.hosting.is_some()) {
            self.note_play();
        }
        self.held.insert(control, strength);
    }

    pub fn move_mouse(&mut self, by: Vec2) {
        match &mut self.session {
            Some(session) => drop(session.move_mouse(by)),
            None => drop(self.with_client(|game, _| game.move_mouse(by))),
        }
    }

    pub fn click(&mut self, button: &str) {
        match &mut self.session {
            Some(session) => drop(session.click(button)),
            None => drop(self.with_client(|game, mods| game.click(mods, button))),
        }
    }

    pub fn fill_in(&mut self, input: &str, value: &Value) {
        match &mut self.session {
            Some(session) => drop(session.fill_in(input, value)),
            None => drop(self.with_client(|game, mods| game.fill_in(mods, input, value))),
        }
    }

    pub(super) fn resize(&mut self, screen: Vec2) {
        let is_known = self.screen.replace(screen) == Some(screen);
        match &mut self.session {
            _ if is_known => {}
            Some(session) => drop(session.resize(screen)),
            None => drop(self.with_client(|game, _| game.resize(screen))),
        }
    }

    /// None gives an action its own bindings back.
    pub fn bind(
        &mut self,
        action: String,
        controls: Option<Vec<String>>,
    ) -> Result<String, String> {
        let names = controls.as_ref().map(|all| Vec::from_iter(all.iter().map(String::as_str)));
        let bound = match &mut self.session {
            Some(session) => session.bind(&action, names.as_deref()),
            None => {
                self.with_client(|game, _| game.bind(&action, names.as_deref())).unwrap_or(Ok(()))
            }
        };
        bound.map_err(|error| format!("The controls for {action}: {error}"))?;
        match controls {
            Some(controls) => self.bindings.insert(action, controls),
            None => self.bindings.remove(&action),
        };
        Ok(String::new())
    }

    /// For a game that has just started.
    pub(super) fn take_over_controls(&mut self) {
        let ticks = self.with_client(|_, mods| mods.current_tick()).unwrap_or_default();
        (self.last_frame, self.screen, self.starts) = (ticks as f64, None, self.starts + 1);
        for (action, controls) in self.bindings.clone() {
            let outcome = self.bind(action, Some(controls));
            self.tell(outcome);
        }
        // A save has what was held as it was made.
        let saved = self.actions().into_iter().flatten().filter(|_| self.setup.save.is_some());
        let released = saved.flat_map(|action| action.controls.into_iter().chain([action.id]));
        let all = Vec::from_iter(released.map(|name| (name, 0.0)).chain(self.held.clone()));
        all.into_iter().for_each(|(name, strength)| self.set_input(&name, strength));
    }
}
