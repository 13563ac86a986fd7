//! The sounds that are playing. They keep the game's time, so that one ends alike with no device.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use glam::Vec3;
use towbar::{Call, ErrorKind, Host, ModIndex, Result, Vec2};
use towbar_world::{Object, World};

use crate::Audio;
use crate::held::Held;
use crate::idl::Effect;
use crate::media::Loaded;
use crate::numbers::{Place, each_within, invalid};
use crate::quotas::VOICES;

const PARAMETERS: usize = 16;
const CURVE_POINTS: usize = 64;

pub const VOLUMES: (f32, f32) = (0.0, 4.0);
pub const PITCHES: (f32, f32) = (0.05, 16.0);
pub const CUTOFFS: (f32, f32) = (20.0, 20_000.0);

/// How long a voice is listed after its end, in seconds, since a device runs a little behind.
const LINGERING: f32 = 0.5;

/// A sound that is to be heard. A mixer starts it when its number is new, and stops it when that has gone.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Playing {
    /// The stage's own start at 1 << 32. Lower ones are free for the game.
    pub number: u64,
    /// What it plays.
    pub audio: Arc<Audio>,
    /// Whether it starts again at its end.
    pub loops: bool,
    /// Where it comes from, unless it is in the player's ears.
    pub position: Option<[f32; 3]>,
    /// How far from there it is heard, in metres.
    pub reach: f32,
    /// 1 is as recorded.
    pub volume: f32,
    /// 2 is twice as fast.
    pub pitch: f32,
    /// Of a low-pass filter, in hertz.
    pub cutoff: f32,
}

impl Playing {
    /// Once, as it was recorded, in the player's ears.
    pub fn new(number: u64, audio: Arc<Audio>) -> Self {
        let (volume, pitch, cutoff) = (1.0, 1.0, 20_000.0);
        Self { number, audio, loops: false, position: None, reach: 0.0, volume, pitch, cutoff }
    }
}

#[derive(Default)]
pub struct Voices {
    pub held: Held<VoiceState>,
    /// Those that were played once, each with its mod and that mod's load.
    loose: Vec<(ModIndex, u64, VoiceState)>,
    started: u64,
}

pub struct VoiceState {
    pub sound: Rc<Loaded<Audio>>,
    loops: bool,
    /// None once it is stopped.
    number: Option<u64>,
    /// How far it is into its audio, and how long ago that ended.
    time: f32,
    silence: Option<f32>,
    pub source: Option<(Option<Object>, Vec3)>,
    pub volume: f32,
    pub pitch: f32,
    pub cutoff: f32,
    pub reach: f32,
    parameters: BTreeMap<String, Parameter>,
}

#[derive(Default)]
struct Parameter {
    value: f32,
    curves: Vec<(Effect, Vec<Vec2>)>,
}

impl Voices {
    fn next_number(&mut self) -> Option<u64> {
        self.started += 1;
        Some((1 << 32) + self.started)
    }

    pub fn fresh(&mut self, sound: Rc<Loaded<Audio>>, loops: bool) -> VoiceState {
        VoiceState {
            sound,
            loops,
            number: self.next_number(),
            time: 0.0,
            silence: None,
            source: None,
            volume: 1.0,
            pitch: 1.0,
            cutoff: CUTOFFS.1,
            reach: 150.0,
            parameters: BTreeMap::new(),
        }
    }

    /// With too many at once, the mod's oldest gives way.
    pub fn let_loose(&mut self, call: &Call<'_>, voice: VoiceState) {
        let mut own = self.loose.iter().enumerate().filter(|(_, it)| it.0 == call.caller());
        let most = call.ledger().limit(&VOICES);
        if let Some((oldest, _)) = own.next().filter(|_| own.count() as u64 + 1 >= most) {
            self.loose.remove(oldest);
        }
        self.loose.push((call.caller(), call.load_number(), voice));
    }

    pub fn set_playing(&mut self, key: u64, plays: bool) {
        if plays != self.held[key].is_playing() {
            let number = self.next_number().filter(|_| plays);
            let voice = &mut self.held[key];
            (voice.number, voice.time, voice.silence) = (number, 0.0, None);
        }
    }

    pub fn advance<G: 'static>(&mut self, mods: &Host<G>, dt: f32) {
        self.loose.retain(|(owner, load, voice)| {
            voice.number.is_some() && mods.is_running(*owner) && mods.load_number(*owner) == *load
        });
        for voice in self.held.values_mut().chain(self.loose.iter_mut().map(|it| &mut it.2)) {
            if let Some(silence) = &mut voice.silence {
                *silence += dt;
                voice.number = voice.number.filter(|_| *silence < LINGERING);
            } else if !voice.loops && voice.number.is_some() {
                voice.time += dt * voice.effects()[1];
                voice.silence = (voice.time >= voice.sound.data().seconds()).then_some(0.0);
            }
        }
    }

    pub fn all(&self) -> impl Iterator<Item = (ModIndex, &VoiceState)> {
        let loose = self.loose.iter().map(|(owner, _, voice)| (*owner, voice));
        self.held.iter().map(|(_, owner, voice)| (owner, voice)).chain(loose)
    }
}

impl VoiceState {
    pub fn is_playing(&self) -> bool {
        self.number.is_some() && self.silence.is_none()
    }

    pub fn drive(&mut self, name: &str, effect: Effect, curve: &[Vec2]) -> Result {
        if !(1..=CURVE_POINTS).contains(&curve.len()) || !curve.is_sorted_by(|a, b| a.x < b.x) {
            return Err(invalid(format!(
                "a curve has from 1 to {CURVE_POINTS} points, with a rising x"
            )));
        }
        curve.iter().try_for_each(|it| {
            each_within("a curve's point", it.to_array(), -1e9, 1e9).map(drop)
        })?;
        if self.parameters.len() >= PARAMETERS && !self.parameters.contains_key(name) {
            return Err(
                ErrorKind::Quota.because(format!("a voice has at most {PARAMETERS} parameters"))
            );
        }
        let curves = &mut self.parameters.entry(crate::hud::text(name)?).or_default().curves;
        curves.retain(|(driven, _)| *driven != effect);
        curves.push((effect, curve.to_vec()));
        Ok(())
    }

    pub fn set_parameter(&mut self, name: &str, value: f32) -> Result {
        let [value] = each_within("a parameter", [value], -1e9, 1e9)?;
        let unknown =
            || ErrorKind::NotFound.because(format!("`{name}` drives nothing; call `drive` first"));
        self.parameters.get_mut(name).map(|parameter| parameter.value = value).ok_or_else(unknown)
    }

    /// Its volume, pitch and cutoff, as its parameters make them.
    pub fn effects(&self) -> [f32; 3] {
        let [mut volume, mut pitch, mut cutoff] = [self.volume, self.pitch, self.cutoff];
        for Parameter { value, curves } in self.parameters.values() {
            for (effect, curve) in curves {
                let driven = along(curve, *value);
                match *effect {
                    Effect::Volume => volume = (volume * driven).clamp(VOLUMES.0, VOLUMES.1),
                    Effect::Pitch => pitch = (pitch * driven).clamp(PITCHES.0, PITCHES.1),
                    _ => cutoff = driven.clamp(CUTOFFS.0, cutoff),
                }
            }
        }
        [volume, pitch, cutoff]
    }

    /// One whose object has gone is not heard.
    pub fn playing(&self, world: &World, fraction: f32) -> Option<Playing> {
        let position = match self.source {
            Some((object, position)) => Some(
                Place::of(world, object, fraction)?
                    .then(&Place { position, ..Place::ORIGIN })
                    .position
                    .into(),
            ),
            None => None,
        };
        let ([volume, pitch, cutoff], &Self { loops, reach, .. }) = (self.effects(), self);
        Some(Playing {
            number: self.number?,
            audio: self.sound.data(),
            loops,
            position,
            reach,
            volume,
            pitch,
            cutoff,
        })
    }
}

/// A curve is level beyond its ends.
fn along(curve: &[Vec2], x: f32) -> f32 {
    let next = curve.partition_point(|point| point.x <= x);
    let (from, to) = (curve[next.saturating_sub(1)], curve[next.min(curve.len() - 1)]);
    if from.x == to.x {
        from.y
    } else {
        from.y + (to.y - from.y) * ((x - from.x) / (to.x - from.x))
    }
}
