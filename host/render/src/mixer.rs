//! Plays the stage's voices through kira.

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
use towbar_stage::{Audio, Playing, Show};

use crate::mirrored::Mirrored;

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
}

struct Channel {
    sound: StaticSoundHandle,
    filter: FilterHandle,
    track: SpatialTrackHandle,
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
        Some(Self { manager, ears, game: 0, audio: Mirrored::default(), channels: HashMap::new() })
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
            let rate = (voice.pitch * speed).min(SAMPLES_A_SECOND / voice.audio.sample_rate as f32);
            let (volume, rate) = (decibels(voice.volume * fading), f64::from(rate));
            let settings = StaticSoundSettings::new().volume(volume).playback_rate(rate);
            let Some(mut channel) =
                earlier.remove(&key).or_else(|| self.start(voice, position, settings))
            else {
                continue;
            };
            channel.sound.set_volume(volume, GLIDE);
            channel.sound.set_playback_rate(rate, GLIDE);
            channel.filter.set_cutoff(f64::from(voice.cutoff), GLIDE);
            channel.track.set_position(position, GLIDE);
            channel.track.set_spatialization_strength(sidedness(voice), GLIDE);
            self.channels.insert(key, channel);
        }
        earlier.values_mut().for_each(|channel| channel.sound.stop(GLIDE));
        self.audio.forget_dropped();
    }

    /// Ends every voice when `game` is another than last time, since its numbers begin anew.
    pub fn start_anew_for(&mut self, game: u32) {
        if std::mem::replace(&mut self.game, game) != game {
            self.channels.drain().for_each(|(_, mut channel)| channel.sound.stop(GLIDE));
        }
    }

    fn start(
        &mut self,
        voice: &Playing,
        position: [f32; 3],
        settings: StaticSoundSettings,
    ) -> Option<Channel> {
        let builder = SpatialTrackBuilder::new()
            .attenuation_function(None)
            .spatialization_strength(sidedness(voice));
        let mut builder = builder.sound_capacity(1).persist_until_sounds_finish(true);
        let filter = builder.add_effect(FilterBuilder::new().cutoff(f64::from(voice.cutoff)));
        let mut track = self.manager.add_spatial_sub_track(&self.ears, position, builder).ok()?;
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
        Some(Channel { sound, filter, track })
    }
}

fn sidedness(voice: &Playing) -> f32 {
    if voice.position.is_some() { 0.75 } else { 0.0 }
}
