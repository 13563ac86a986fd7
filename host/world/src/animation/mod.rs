//! The `animator` component, which plays a file of keyframes into objects' fields.

mod files;
mod track;

use std::collections::BTreeMap;
use std::sync::Arc;

use towbar::catalog::Problem;
use towbar::{Host, Level, ModIndex, Result};

use crate::fields::Value;
use crate::{EngineComponent, Object, World, invalid, quotas, refused};
use track::{Animation, Track};

/// For each animator that plays, for each of its tracks, and for each object that a track may move.
const ANIMATOR_FUEL: u64 = 1_000;
const TRACK_FUEL: u64 = 2_000;
const OBJECT_FUEL: u64 = 100;

crate::described! {
    /// What an animation does at its end.
    pub enum Repeat { Once = "once", Loop = "loop", Bounce = "bounce" }
}

crate::described! {
    /// Plays an animation on the server. The handlers `play_animation`, `rewind_animation` and `restart_animation` start it.
    pub struct Animator {
        /// The resource path of an `.animation` file.
        animation: String = String::new(),
        /// Whether it moves on, and sets the fields of its tracks.
        playing: bool = true,
        /// How far it has come.
        time: f32 = 0.0 => unit("s") range(0.0, 1e6) unreliable(),
        /// It plays backwards if this is negative.
        speed: f32 = 1.0 => range(-100.0, 100.0),
        /// At its end it stops and emits `animation_finished`, begins again, or turns back.
        repeat: Repeat = Repeat::Once,
    }
}

impl EngineComponent for Animator {
    const NAME: &'static str = "animator";
}

/// The files that have been read since the mods last changed.
#[derive(Default)]
pub struct Animations {
    /// By folded path.
    read: BTreeMap<String, Result<Arc<Animation>, Problem>>,
    bytes: usize,
}

impl Animator {
    fn advance(&mut self, dt: f32, length: f32) {
        let time = self.time.min(length) + self.speed * dt;
        let is_at_an_end =
            (time >= length && self.speed > 0.0) || (time <= 0.0 && self.speed < 0.0);
        self.time = match self.repeat {
            _ if !is_at_an_end => time,
            Repeat::Loop if length > 0.0 => time.rem_euclid(length),
            Repeat::Bounce => {
                self.speed = -self.speed;
                (2.0 * time.clamp(0.0, length) - time).clamp(0.0, length)
            }
            _ => {
                self.playing = false;
                time.clamp(0.0, length)
            }
        };
    }
}

impl World {
    /// `direction` is 1 or -1. With no time, it goes on from where it is.
    pub(crate) fn play_animation(
        &mut self,
        object: Object,
        direction: f32,
        time: Option<f32>,
    ) -> Result {
        self.existing_row(object, Animator::NAME)?;
        let own = self.component::<Animator>(object).unwrap_or_default();
        let (time, speed) = (time.unwrap_or(own.time), own.speed.abs() * direction);
        self.set_component(object, &Animator { playing: true, time, speed, ..own })
    }

    pub(crate) fn animate<G: 'static>(&mut self, mods: &mut Host<G>, dt: f32) {
        let mut payers = None;
        for object in self.having::<Animator>() {
            let Some(animator) = self.component::<Animator>(object).filter(|it| it.playing) else {
                continue;
            };
            let payer = payers.get_or_insert_with(|| self.payers()).of(&self.objects, object);
            // A mod may have given one of the game's own objects an animation.
            let payer = payer.or_else(|| self.roster.owner_of(&animator.animation));
            let tell = |mods: &mut Host<G>, level, text: String| match payer {
                Some(payer) => mods.log_folded(payer, level, &text),
                None => mods.log(None, level, text),
            };
            if let Err(refusal) = self.pay_for_animation(payer, ANIMATOR_FUEL) {
                tell(
                    mods,
                    Level::Warn,
                    format!("some animations must wait: {}", refusal.message()),
                );
            } else if let Err(error) = self.advance_animator(object, animator.clone(), payer, dt) {
                let name = self.name(object).unwrap_or_default();
                tell(
                    mods,
                    Level::Error,
                    format!("the animation of `{name}` has stopped: {}", error.message()),
                );
                self.set_component(object, &Animator { playing: false, ..animator }).ok();
            }
        }
    }

    /// The last work may go past the quota, since its price is known only afterwards.
    fn pay_for_animation(&mut self, payer: Option<ModIndex>, fuel: u64) -> Result {
        let Some(payer) = payer else { return Ok(()) };
        let room = self.ledger.require_room(payer, &quotas::ANIMATION_FUEL, 1);
        self.ledger.add(payer, &quotas::ANIMATION_FUEL, fuel as usize);
        room
    }

    fn advance_animator(
        &mut self,
        object: Object,
        mut animator: Animator,
        payer: Option<ModIndex>,
        dt: f32,
    ) -> Result {
        let animation = self.animation(&animator.animation).map_err(refused)?;
        animator.advance(dt, animation.length);
        for track in &animation.tracks {
            self.unpaid_fuel = TRACK_FUEL;
            self.play_track(object, track, animator.time)?;
            // It goes on from the same time in the next tick, so that no track misses its last key.
            if self.pay_for_animation(payer, self.unpaid_fuel).is_err() {
                return Ok(());
            }
        }
        if !animator.playing {
            self.signal(object, "animation_finished", None);
        }
        self.set_component(object, &animator)
    }

    fn play_track(&mut self, animator: Object, track: &Track, time: f32) -> Result {
        let Track { object, component, field, .. } = track;
        let target = self.objects.look_up_around(object, animator);
        let target = target.ok_or_else(|| invalid(format!("there is no object `{object}`")))?;
        // It may belong to a mod that is off, as may its component.
        if !self.objects.is_awake(target) || self.roster.excuses(component, None) {
            return Ok(());
        }
        let (table, row) = self.existing_row(target, component)?;
        let now = self.json_at(&self.components[table].schema, &row, field).map_err(invalid)?;
        let value = track.value_at(time, &now);
        let weight = Value::weigh(&row) + track.heaviest_key;
        self.unpaid_fuel +=
            weight as u64 * 4 + self.objects.family(target).len() as u64 * OBJECT_FUEL;
        if value == now { Ok(()) } else { self.set(target, component, field, &value) }
    }
}
