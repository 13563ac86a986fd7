//! Plays the stage's voices through kira.

mod synthesis;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use kira::backend::Backend;
use kira::effect::filter::{FilterBuilder, FilterHandle};
use kira::listener::ListenerHandle;
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle, StaticSoundSettings};
use kira::track::{SpatialTrackBuilder, SpatialTrackHandle};
use kira::{
    AudioManager, AudioManagerSettings, Capacities, Decibels, DefaultBackend, Frame, Tween,
};
use towbar_stage::synth::{Synth, Workload};
use towbar_stage::{Audio, Playing, Show};

use crate::mirrored::Mirrored;
use synthesis::{SynthData, SynthHandle};

/// More than this are not heard until others end.
const VOICES: usize = 256;

/// The most that one voice goes through, however high its pitch. kira reads each one that it passes.
const SAMPLES_A_SECOND: f32 = 768_000.0;

/// Up to this far away a voice is as loud as it is, in metres.
const NEAR: f32 = 8.0;

/// Long enough that a change does not click.
const GLIDE: Tween = Tween {
    start_time: kira::StartTime::Immediate,
    duration: Duration::from_millis(30),
    easing: kira::Easing::Linear,
};

/// The sound of the game, on one of kira's back ends.
///
/// ```no_run
/// use towbar_render::Mixer;
///
/// let mut mixer = Mixer::<kira::DefaultBackend>::new(Default::default());
/// // In each frame, at the usual speed and half the volume:
/// mixer.iter_mut().for_each(|mixer| mixer.follow(&towbar_stage::Show::default(), 1.0, 0.5));
/// ```
///
/// # Errors
/// There is none if no sound device can be opened. A game should go on without sound.
pub struct Mixer<B: Backend = DefaultBackend> {
    manager: AudioManager<B>,
    ears: ListenerHandle,
    game: u32,
    audio: Mirrored<Audio, Arc<[Frame]>>,
    /// By number, and by the audio's address, which changes when its file is reloaded.
    channels: HashMap<(u64, usize), Channel>,
    workload: Workload,
}

enum Source {
    Recording(Box<StaticSoundHandle>),
    /// It fades out when this is dropped. The audio is held so that no other gets its address.
    Graph(SynthHandle, #[expect(dead_code)] Arc<Audio>),
}

struct Channel {
    source: Source,
    filter: FilterHandle,
    track: SpatialTrackHandle,
}

impl Drop for Channel {
    fn drop(&mut self) {
        if let Source::Recording(sound) = &mut self.source {
            sound.stop(GLIDE);
        }
    }
}

fn decibels(volume: f32) -> Decibels {
    Decibels((20.0 * volume.log10()).max(Decibels::SILENCE.0))
}

impl<B: Backend> Mixer<B> {
    /// Gives none if there is no sound device.
    pub fn new(backend_settings: B::Settings) -> Option<Self> {
        let settings = AudioManagerSettings {
            capacities: Capacities { sub_track_capacity: VOICES, ..Default::default() },
            main_track_builder: Default::default(),
            internal_buffer_size: 128,
            backend_settings,
        };
        let mut manager = AudioManager::new(settings).ok()?;
        let ears = manager.add_listener([0.0; 3], [0.0, 0.0, 0.0, 1.0]).ok()?;
        let (audio, channels, workload) = Default::default();
        Some(Self { manager, ears, game: 0, audio, channels, workload })
    }

    /// Makes what is heard follow a frame. `speed` is that of the game's time, and 0 in a pause.
    pub fn follow(&mut self, show: &Show, speed: f32, volume: f32) {
        self.manager
            .main_track()
            .set_volume(decibels(if speed > 0.0 { volume } else { 0.0 }), GLIDE);
        self.ears.set_position(show.eye.position, GLIDE);
        self.ears.set_orientation(show.eye.rotation, GLIDE);
        let mut earlier = std::mem::take(&mut self.channels);
        for voice in &show.voices {
            let (key, position) = (
                (voice.number, Arc::as_ptr(&voice.audio).addr()),
                voice.position.unwrap_or(show.eye.position),
            );
            let distance = glam::Vec3::from(position).distance(show.eye.position.into());
            let fading = voice.position.map_or(1.0, |_| {
                (NEAR / distance).min(1.0) * (2.0 - 2.0 * distance / voice.reach).clamp(0.0, 1.0)
            });
            // A graph that is out of earshot leaves its nodes to others.
            if fading == 0.0 && voice.loops && voice.audio.graph.is_some() {
                continue;
            }
            let (volume, pitch) = (voice.volume * fading, voice.pitch * speed);
            let Some(mut channel) =
                earlier.remove(&key).or_else(|| self.start(voice, position, volume, pitch))
            else {
                continue;
            };
            match &mut channel.source {
                Source::Recording(sound) => {
                    sound.set_volume(decibels(volume), GLIDE);
                    sound.set_playback_rate(playback_rate(voice, pitch), GLIDE);
                }
                Source::Graph(synth, _) => synth.follow(voice, volume, pitch),
            }
            channel.filter.set_cutoff(f64::from(voice.cutoff), GLIDE);
            channel.track.set_position(position, GLIDE);
            channel.track.set_spatialization_strength(sidedness(voice), GLIDE);
            self.channels.insert(key, channel);
        }

        self.audio.forget_dropped();
    }

    /// Ends every voice when `game` is another than last time, since its numbers begin anew.
    pub fn start_anew_for(&mut self, game: u32) {
        if std::mem::replace(&mut self.game, game) != game {
            self.channels.clear();
        }
    }

    fn start(
        &mut self,
        voice: &Playing,
        position: [f32; 3],
        volume: f32,
        pitch: f32,
    ) -> Option<Channel> {
        let synth = match &voice.audio.graph {
            Some(graph) => {
                let synth = Synth::start(graph, voice.number, &self.workload)?;
                Some(SynthData::new(synth, graph, (voice, volume, pitch)))
            }
            None => None,
        };
        let builder = SpatialTrackBuilder::new()
            .attenuation_function(None)
            .spatialization_strength(sidedness(voice));
        let mut builder = builder.sound_capacity(1).persist_until_sounds_finish(true);
        let filter = builder.add_effect(FilterBuilder::new().cutoff(f64::from(voice.cutoff)));
        let mut track = self.manager.add_spatial_sub_track(&self.ears, position, builder).ok()?;
        if let Some(synth) = synth {
            let source = Source::Graph(track.play(synth).ok()?, voice.audio.clone());
            return Some(Channel { source, filter, track });
        }
        let settings = StaticSoundSettings::new().volume(decibels(volume));
        let settings = settings.playback_rate(playback_rate(voice, pitch));
        let frames = self.audio.of(&voice.audio, |it| {
            it.frames.iter().map(|&[left, right]| Frame { left, right }).collect()
        });
        let settings = if voice.loops { settings.loop_region(..) } else { settings };
        let sound = track
            .play(StaticSoundData {
                sample_rate: voice.audio.sample_rate,
                frames,
                settings,
                slice: None,
            })
            .ok()?;
        Some(Channel { source: Source::Recording(sound.into()), filter, track })
    }
}

fn playback_rate(voice: &Playing, pitch: f32) -> f64 {
    pitch.min(SAMPLES_A_SECOND / voice.audio.sample_rate as f32).into()
}

fn sidedness(voice: &Playing) -> f32 {
    if voice.position.is_some() { 0.75 } else { 0.0 }
}
