//! What the players do, a tick at a time.

mod actions;
mod controls;
mod state;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use towbar::catalog::text::fold;
use towbar::replication::Player;
use towbar::{Result, Side, Vec2};

use crate::{Object, Press, World, invalid};
pub use actions::{Actions, add_action};
use controls::control_name;
pub use state::{Buffer, State};
use state::{Button, checked};

#[derive(Default)]
pub struct Input {
    definitions: actions::Definitions,
    pub actions: Actions,
    /// The strengths that the game has set for actions themselves, by folded name.
    given: BTreeMap<String, f32>,
    /// On a client. The server has one with each player.
    pub own: Buffer,
}

#[derive(Deserialize, Serialize)]
pub struct SavedInput {
    given: BTreeMap<String, f32>,
    own: Buffer,
    /// Those of its next tick, and of its last.
    controls: [BTreeMap<String, Button>; 2],
}

impl Input {
    pub fn saved(&self) -> SavedInput {
        let controls = [&self.own.next, &self.own.now].map(|state| state.controls.clone());
        SavedInput { given: self.given.clone(), own: self.own.clone(), controls }
    }

    pub fn restore(&mut self, SavedInput { given, own, controls }: SavedInput) -> Result {
        (self.given, self.own) = (given, own);
        [self.own.next.controls, self.own.now.controls] = controls;
        self.given.values().try_for_each(|&strength| checked(strength).map(drop))?;
        self.own.check()
    }

    pub fn key(&self, name: &str) -> Result<Press> {
        let button = self.own.now.controls.get(&control_name(name).map_err(invalid)?);
        Ok(button.copied().unwrap_or_default().press())
    }
}

impl World {
    /// Sets how strongly, from 0 to 1, the player presses an action, or a key or a button and so all
    /// that is bound to it. Call it on the client. The server hears of it a tick later.
    pub fn set_input(&mut self, name: &str, strength: f32) -> Result {
        let (input, strength) = (&mut self.input, checked(strength)?);
        match (input.find(name), control_name(name)) {
            (Ok((key, _)), _) => drop(input.given.insert(key.clone(), strength)),
            (_, Ok(control)) => input.own.next.controls.entry(control).or_default().set(strength),
            (Err(unknown), _) => return Err(unknown),
        }
        let next = &mut input.own.next;
        for (key, action) in &input.actions {
            let bound = action.bindings.iter().filter_map(|it| next.controls.get(it));
            let given = input.given.get(key).copied().unwrap_or(0.0);
            let strength = bound.map(|button| button.strength).fold(given, f32::max);
            if strength > 0.0 || next.actions.contains_key(key) {
                next.actions.entry(key.clone()).or_default().set(strength);
            }
        }
        Ok(())
    }

    /// Adds to how far the player's mouse has moved: to the right, and down.
    pub fn move_mouse(&mut self, by: Vec2) -> Result {
        self.input.own.move_mouse([by.x, by.y])
    }

    /// Makes what the players have done since the last tick the input of this one. Call it first.
    pub fn take_input(&mut self) {
        self.objects.begin_tick();
        self.input.own.advance();
        for presence in self.players.present_mut() {
            if presence.player != Player::LOCAL {
                presence.input.count_silence();
            }
            presence.input.advance();
        }
    }

    /// A client knows only its own player's.
    fn input_of(&self, avatar: Object) -> Option<&State> {
        match self.side {
            Side::Server => self.players.steering(avatar).map(|presence| &presence.input.now),
            Side::Client => self.is_local_avatar(avatar).then_some(&self.input.own.now),
        }
    }

    fn button(&self, avatar: Object, action: &str) -> Result<Button> {
        let key = self.input.find(action)?.0;
        Ok(self.input_of(avatar).and_then(|it| it.actions.get(key)).copied().unwrap_or_default())
    }

    /// For a script: that of the player whose avatar its object is or lies below, or else anyone's.
    /// Scripts from other games ask for actions that this one lacks.
    pub(crate) fn press_for_script(&self, object: Object, action: &str) -> Press {
        let key = fold(action);
        let press = |state: &State| state.actions.get(&key).copied().unwrap_or_default().press();
        match self.objects.line(object).find_map(|above| self.input_of(above)) {
            Some(state) => press(state),
            None => {
                self.players.present().fold(Press::default(), |all, it| all | press(&it.input.now))
            }
        }
    }

    /// The state of an action of the player whose avatar an object is.
    pub fn action(&self, avatar: Object, action: &str) -> Result<Press> {
        self.button(avatar, action).map(Button::press)
    }

    /// Whether an object is the avatar of a player who holds an action.
    pub fn holds(&self, avatar: Object, action: &str) -> Result<bool> {
        Ok(self.action(avatar, action)?.contains(Press::HELD))
    }

    /// How strongly that player asks for one action less the other, from -1 to 1.
    pub fn axis(&self, avatar: Object, negative: &str, positive: &str) -> Result<f32> {
        Ok(self.button(avatar, positive)?.strength - self.button(avatar, negative)?.strength)
    }

    /// How far that player's mouse has moved since the last tick.
    pub fn mouse_motion(&self, avatar: Object) -> Vec2 {
        self.input_of(avatar).map_or([0.0; 2], |state| state.mouse).into()
    }
}
