//! What one player does in a tick.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use towbar::Result;

use super::Actions;
use crate::{Press, invalid};

/// The strength from which an analogue control counts as held.
const HELD: f32 = 0.5;

/// The most that the mouse moves in a tick.
const MOUSE: f32 = 1e6;

/// A remote player whose client has said nothing for so many ticks lets go of everything.
const SILENT_TICKS: u32 = 180;

#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Buffer {
    /// What has happened since the last tick began, and what had by then.
    pub next: State,
    pub now: State,
    #[serde(skip)]
    silent_ticks: u32,
}

/// What is not in it is at rest.
#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
pub struct State {
    pub actions: BTreeMap<String, Button>,
    /// They never leave the client.
    #[serde(skip)]
    pub controls: BTreeMap<String, Button>,
    pub mouse: [f32; 2],
}

/// It keeps both edges, so that a tap between two ticks is not lost.
#[derive(Clone, Copy, Default, PartialEq, Deserialize, Serialize)]
pub struct Button {
    pub strength: f32,
    was_pressed: bool,
    was_released: bool,
}

impl Button {
    pub fn set(&mut self, strength: f32) {
        let (was_held, is_held) = (self.strength >= HELD, strength >= HELD);
        self.was_pressed |= is_held && !was_held;
        self.was_released |= was_held && !is_held;
        self.strength = strength;
    }

    pub fn press(self) -> Press {
        let bits = [self.strength >= HELD, self.was_pressed, self.was_released];
        let flags = bits.into_iter().zip([Press::HELD, Press::JUST_PRESSED, Press::JUST_RELEASED]);
        flags.filter(|it| it.0).fold(Press::default(), |all, (_, flag)| all | flag)
    }
}

impl State {
    /// Whether it tells nothing to a server that has had `earlier`.
    pub fn repeats(&self, earlier: &Self) -> bool {
        let has_edge = self.actions.values().any(|it| it.was_pressed || it.was_released);
        self.actions == earlier.actions && !has_edge && self.mouse == [0.0; 2]
    }
}

impl Buffer {
    /// What a save holds must be such as a player can give.
    pub fn check(&self) -> Result {
        [&self.next, &self.now].into_iter().try_for_each(|State { actions, controls, mouse }| {
            checked_motion(*mouse)?;
            actions
                .values()
                .chain(controls.values())
                .try_for_each(|it| checked(it.strength).map(drop))
        })
    }

    pub fn receive(&mut self, state: State, known: &Actions) -> Result {
        self.silent_ticks = 0;
        self.next.actions.values_mut().for_each(|button| button.strength = 0.0);
        for (key, got) in state.actions.into_iter().filter(|it| known.contains_key(&it.0)) {
            let button = self.next.actions.entry(key).or_default();
            button.strength = checked(got.strength)?;
            button.was_pressed |= got.was_pressed;
            button.was_released |= got.was_released;
        }
        self.move_mouse(state.mouse)
    }

    pub fn move_mouse(&mut self, by: [f32; 2]) -> Result {
        let by = checked_motion(by)?;
        self.next.mouse =
            [0, 1].map(|axis| (self.next.mouse[axis] + by[axis]).clamp(-MOUSE, MOUSE));
        Ok(())
    }

    pub fn count_silence(&mut self) {
        self.silent_ticks = self.silent_ticks.saturating_add(1);
        if self.silent_ticks == SILENT_TICKS {
            self.next.actions.values_mut().for_each(|button| button.set(0.0));
        }
    }

    pub fn advance(&mut self) {
        let Self { next, now, .. } = self;
        now.clone_from(next);
        next.mouse = [0.0; 2];
        for buttons in [&mut next.actions, &mut next.controls] {
            buttons.retain(|_, button| {
                *button = Button { strength: button.strength, ..Button::default() };
                button.strength > 0.0
            });
        }
    }
}

pub fn checked(strength: f32) -> Result<f32> {
    let refusal = || invalid(format!("an input's strength goes from 0 to 1, not {strength}"));
    (0.0..=1.0).contains(&strength).then_some(strength).ok_or_else(refusal)
}

fn checked_motion(by: [f32; 2]) -> Result<[f32; 2]> {
    let is_finite = by.iter().all(|part| part.is_finite());
    is_finite.then_some(by).ok_or_else(|| invalid("the mouse moves by a finite number"))
}
