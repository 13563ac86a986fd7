//! The sounds that are playing. They keep the game's time, so that one ends alike with no device.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use glam::Vec3;
use towbar::catalog::text::suggestion;
use towbar::{Call, ErrorKind, Host, Level, ModIndex, Result, Vec2};
use towbar_world::{Object, World};

use crate::Audio;
use crate::held::Held;
use crate::idl::Effect;
use crate::media::Loaded;
use crate::numbers::{Place, each_within, invalid};
use crate::quotas::VOICES;
use crate::synth::quotas::SOUND_NODES;
use crate::synth::{CURVE_POINTS, PARAMETERS, along};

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
    /// Those of its audio's [graph](Audio::graph), in their order.
    pub parameters: [f32; PARAMETERS],
}

impl Playing {
    /// Once, as it was recorded, in the player's ears.
    pub fn new(number: u64, audio: Arc<Audio>) -> Self {
        let (volume, pitch, cutoff) = (1.0, 1.0, 20_000.0);
        let (loops, position, reach) = (false, None, 0.0);
        let parameters = audio.graph.as_ref().map(|it| it.parameter_values(|_| None));
        let parameters = parameters.unwrap_or_default();
        Self { number, audio, loops, position, reach, volume, pitch, cutoff, parameters }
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
    /// Whether its graph is past its mod's quota of nodes.
    is_crowded_out: Cell<bool>,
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
            is_crowded_out: false.into(),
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

    pub fn advance<G: 'static>(&mut self, mods: &mut Host<G>, dt: f32) {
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
        self.count_nodes(mods);
    }

    /// A mod's oldest voices come first, and then what it has played once.
    fn count_nodes<G: 'static>(&mut self, mods: &mut Host<G>) {
        let (most, mut used) = (mods.ledger().limit(&SOUND_NODES), BTreeMap::new());
        for (owner, voice) in self.all() {
            let graph = voice.sound.data().graph.clone().filter(|_| voice.is_playing());
            let (nodes, is_over): &mut (usize, bool) = used.entry(owner).or_default();
            let sum = *nodes + graph.map_or(0, |it| it.node_count());
            let fits = sum as u64 <= most;
            (*nodes, *is_over) = if fits { (sum, *is_over) } else { (*nodes, true) };
            // One that has ended unheard must not begin while it lingers.
            if voice.is_playing() {
                voice.is_crowded_out.set(!fits);
            }
        }
        mods.ledger().clear(&SOUND_NODES);
        for (owner, (nodes, is_over)) in used {
            mods.ledger().set(owner, &SOUND_NODES, nodes);
            if is_over {
                let text = format!("not all is heard: {}", mods.ledger().rule(&SOUND_NODES));
                mods.log_folded(owner, Level::Warn, &text);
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
        let others = self.parameters.iter().filter(|it| it.0 != name && !it.1.curves.is_empty());
        if others.count() >= PARAMETERS {
            return Err(
                ErrorKind::Quota.because(format!("a voice has at most {PARAMETERS} parameters"))
            );
        }
        let fresh =
            Parameter { value: self.start_in_graph(name).unwrap_or(0.0), curves: Vec::new() };
        let curves = &mut self.parameters.entry(crate::hud::text(name)?).or_insert(fresh).curves;
        curves.retain(|(driven, _)| *driven != effect);
        curves.push((effect, curve.to_vec()));
        Ok(())
    }

    pub fn set_parameter(&mut self, name: &str, value: f32) -> Result {
        let [value] = each_within("a parameter", [value], -1e9, 1e9)?;
        if let Some(parameter) = self.parameters.get_mut(name) {
            parameter.value = value;
        } else if self.start_in_graph(name).is_some() {
            self.parameters.insert(name.to_owned(), Parameter { value, curves: Vec::new() });
        } else if !self.is_stand_in_for_graph() {
            return Err(ErrorKind::NotFound.because(self.lack_of(name)));
        }
        Ok(())
    }

    fn start_in_graph(&self, name: &str) -> Option<f32> {
        self.sound.data().graph.as_ref()?.parameters().find(|it| it.0 == name).map(|it| it.1)
    }

    /// A mistake in a `.sound` file is in the log, and should not stop the mod as well.
    fn is_stand_in_for_graph(&self) -> bool {
        let extension = self.sound.path.rsplit_once('.').map_or("", |it| it.1);
        self.sound.is_placeholder.get() && extension.eq_ignore_ascii_case("sound")
    }

    fn lack_of(&self, name: &str) -> String {
        let Some(graph) = self.sound.data().graph.clone() else {
            return format!("`{name}` drives nothing; call `drive` first");
        };
        let similar = suggestion(name, graph.parameters().map(|it| it.0));
        format!("`{}` has no parameter `{name}`{similar}", self.sound.path)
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
        let (audio, given) =
            (self.sound.data(), |name: &str| Some(self.parameters.get(name)?.value));

        Some(Playing {
            number: self.number.filter(|_| !self.is_crowded_out.get())?,
            parameters: audio
                .graph
                .as_ref()
                .map(|it| it.parameter_values(given))
                .unwrap_or_default(),
            audio,
            loops,
            position,
            reach,
            volume,
            pitch,
            cutoff,
        })
    }
}
