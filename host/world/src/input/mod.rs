//! What the player does, a tick at a time, and the object that they steer with it.

mod actions;
mod controls;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use towbar::catalog::text::fold;
use towbar::{Result, Side, Vec2};

use crate::replication::Change;
use crate::{Object, Press, World, invalid};
pub use actions::{Actions, add_action};
use controls::control_name;

/// The strength from which an analogue control counts as held.
const HELD: f32 = 0.5;

/// The most that the mouse moves in a tick.
const MOUSE: f32 = 1e6;

#[derive(Default)]
pub struct Input {
    definitions: actions::Definitions,
    actions: actions::Actions,
    /// The strengths that the game has set for actions themselves, by folded name.
    given: BTreeMap<String, f32>,
    /// What has happened since the last tick began, and what had by then.
    next: State,
    now: State,
    pub avatar: Option<Object>,
}

/// What is not in it is at rest.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct State {
    actions: BTreeMap<String, Button>,
    /// They never leave the client.
    #[serde(skip)]
    controls: BTreeMap<String, Button>,
    mouse: [f32; 2],
}

/// It keeps both edges, so that a tap between two ticks is not lost.
#[derive(Clone, Copy, Default, Deserialize, Serialize)]
struct Button {
    strength: f32,
    was_pressed: bool,
    was_released: bool,
}

impl Button {
    fn set(&mut self, strength: f32) {
        let (was_held, is_held) = (self.strength >= HELD, strength >= HELD);
        self.was_pressed |= is_held && !was_held;
        self.was_released |= was_held && !is_held;
        self.strength = strength;
    }

    fn press(self) -> Press {
        let bits = [self.strength >= HELD, self.was_pressed, self.was_released];
        let flags = bits.into_iter().zip([Press::HELD, Press::JUST_PRESSED, Press::JUST_RELEASED]);
        flags.filter(|it| it.0).fold(Press::default(), |all, (_, flag)| all | flag)
    }
}

#[derive(Deserialize, Serialize)]
pub struct SavedInput {
    avatar: Option<Object>,
    given: BTreeMap<String, f32>,
    /// What has happened since the last tick began, and what had by then, each with its controls.
    states: [(State, BTreeMap<String, Button>); 2],
}

impl Input {
    pub fn saved(&self) -> SavedInput {
        let states = [&self.next, &self.now].map(|state| (state.clone(), state.controls.clone()));
        SavedInput { avatar: self.avatar, given: self.given.clone(), states }
    }

    pub fn restore(&mut self, SavedInput { avatar, given, states }: SavedInput) {
        [self.next, self.now] = states.map(|(state, controls)| State { controls, ..state });
        (self.avatar, self.given) = (avatar, given);
    }

    pub fn outgoing(&self) -> State {
        self.now.clone()
    }

    pub fn receive(&mut self, state: State) -> Result {
        self.next.actions.values_mut().for_each(|button| button.strength = 0.0);
        for (key, got) in state.actions.into_iter().filter(|it| self.actions.contains_key(&it.0)) {
            let button = self.next.actions.entry(key).or_default();
            button.strength = checked(got.strength)?;
            button.was_pressed |= got.was_pressed;
            button.was_released |= got.was_released;
        }
        self.move_mouse(state.mouse)
    }

    fn move_mouse(&mut self, by: [f32; 2]) -> Result {
        if !by.iter().all(|part| part.is_finite()) {
            return Err(invalid("the mouse moves by a finite number"));
        }
        self.next.mouse =
            [0, 1].map(|axis| (self.next.mouse[axis] + by[axis]).clamp(-MOUSE, MOUSE));
        Ok(())
    }

    fn button(&self, avatar: Object, action: &str) -> Result<Button> {
        let button = self.now.actions.get(self.find(action)?.0);
        Ok(button.copied().filter(|_| self.avatar == Some(avatar)).unwrap_or_default())
    }

    /// Scripts from other games ask for actions that this one lacks.
    pub fn press_if_known(&self, action: &str) -> Press {
        self.now.actions.get(&fold(action)).copied().unwrap_or_default().press()
    }

    pub fn key(&self, name: &str) -> Result<Press> {
        let button = self.now.controls.get(&control_name(name).map_err(invalid)?);
        Ok(button.copied().unwrap_or_default().press())
    }
}

fn checked(strength: f32) -> Result<f32> {
    let refusal = || invalid(format!("an input's strength goes from 0 to 1, not {strength}"));
    (0.0..=1.0).contains(&strength).then_some(strength).ok_or_else(refusal)
}

impl World {
    /// Makes an object the player's avatar.
    pub fn set_avatar(&mut self, object: Object) {
        self.input.avatar = Some(object);
        self.tell(|| Change::Avatar { object: object.0 });
    }

    /// The player's avatar.
    pub fn avatar(&self) -> Option<Object> {
        self.input.avatar.filter(|&avatar| self.objects.is_awake(avatar))
    }

    /// Sets how strongly, from 0 to 1, the player presses an action, or a key or a button and so all
    /// that is bound to it. Call it on the client. The server hears of it a tick later.
    pub fn set_input(&mut self, name: &str, strength: f32) -> Result {
        let (input, strength) = (&mut self.input, checked(strength)?);
        match (input.find(name), control_name(name)) {
            (Ok((key, _)), _) => drop(input.given.insert(key.clone(), strength)),
            (_, Ok(control)) => input.next.controls.entry(control).or_default().set(strength),
            (Err(unknown), _) => return Err(unknown),
        }
        for (key, action) in &input.actions {
            let bound = action.bindings.iter().filter_map(|it| input.next.controls.get(it));
            let given = input.given.get(key).copied().unwrap_or(0.0);
            let strength = bound.map(|button| button.strength).fold(given, f32::max);
            if strength > 0.0 || input.next.actions.contains_key(key) {
                input.next.actions.entry(key.clone()).or_default().set(strength);
            }
        }
        Ok(())
    }

    /// Adds to how far the player's mouse has moved: to the right, and down.
    pub fn move_mouse(&mut self, by: Vec2) -> Result {
        self.input.move_mouse([by.x, by.y])
    }

    /// Makes what the player has done since the last tick the input of this one. Call it first.
    pub fn take_input(&mut self) {
        self.objects.ticks += 1;
        let Input { next, now, .. } = &mut self.input;
        now.clone_from(next);
        next.mouse = [0.0; 2];
        for buttons in [&mut next.actions, &mut next.controls] {
            buttons.retain(|_, button| {
                *button = Button { strength: button.strength, ..Button::default() };
                button.strength > 0.0
            });
        }
    }

    /// The state of an action of the player whose avatar an object is.
    pub fn action(&self, avatar: Object, action: &str) -> Result<Press> {
        self.input.button(avatar, action).map(Button::press)
    }

    /// Whether an object is the avatar of a player who holds an action.
    pub fn holds(&self, avatar: Object, action: &str) -> Result<bool> {
        Ok(self.action(avatar, action)?.contains(Press::HELD))
    }

    /// How strongly that player asks for one action less the other, from -1 to 1.
    pub fn axis(&self, avatar: Object, negative: &str, positive: &str) -> Result<f32> {
        Ok(self.input.button(avatar, positive)?.strength
            - self.input.button(avatar, negative)?.strength)
    }

    /// How far that player's mouse has moved since the last tick.
    pub fn mouse_motion(&self, avatar: Object) -> Vec2 {
        let [x, y] =
            if self.input.avatar == Some(avatar) { self.input.now.mouse } else { [0.0; 2] };
        Vec2 { x, y }
    }

    pub(crate) fn is_local_avatar(&self, object: Object) -> bool {
        self.side == Side::Client && self.input.avatar == Some(object)
    }
}
