//! Sounds, from WAV and Ogg Vorbis files.

use std::fmt;
use std::io::Cursor;

use symphonia::core::errors::Error;
use symphonia::core::formats::TrackType;
use symphonia::core::io::MediaSourceStream;

use super::library::Shelf;
use super::{Files, Flaw, Library, Medium};

/// Nearly six minutes at 48 kHz.
const FRAMES: usize = 1 << 24;

/// A decoded sound.
#[non_exhaustive]
pub struct Audio {
    /// Its frames a second.
    pub sample_rate: u32,
    /// Left and right, each from -1 to 1.
    pub frames: Vec<[f32; 2]>,
}

impl fmt::Debug for Audio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Audio({} s)", self.seconds())
    }
}

impl Audio {
    /// A sound that no file holds. Each frame is a sample for the left ear and one for the right.
    pub fn new(sample_rate: u32, frames: Vec<[f32; 2]>) -> Self {
        Self { sample_rate, frames }
    }

    /// How long it is.
    pub fn seconds(&self) -> f32 {
        self.frames.len() as f32 / self.sample_rate as f32
    }
}

fn flaw(cause: Error) -> Flaw {
    format!("it is not a whole WAV or Ogg Vorbis file ({cause})")
}

fn require_short(frames: u64) -> Result<(), Flaw> {
    (frames <= FRAMES as u64)
        .then_some(())
        .ok_or_else(|| format!("it has more than {FRAMES} samples a channel"))
}

/// What a Vorbis decoder will unpack the codebooks of its header to. Twenty bytes can stand for
/// 16 MiB, and the library limits each book but not their sum.
fn weigh_codebooks(header: &[u8]) -> usize {
    // A book starts at any bit, with this mark, 16 bits of dimensions and 24 of entries.
    const MARK: u128 = 0x56_4342;
    let weigh = |bits: u128| {
        let (dimensions, entries) = ((bits >> 24) as u16, (bits >> 40) as usize & 0xff_ffff);
        // The library refuses a larger one, so that is the mark by chance.
        let is_book = bits & 0xff_ffff == MARK && dimensions <= 32 && entries <= 1 << 17;
        if is_book { entries * (usize::from(dimensions) * 4 + 96) } else { 0 }
    };
    let window = |bytes: &[u8]| bytes.iter().rfold(0, |bits, &byte| bits << 8 | u128::from(byte));
    header.windows(9).map(window).flat_map(|bits| (0..8).map(move |bit| weigh(bits >> bit))).sum()
}

impl Medium for Audio {
    const NOUN: &'static str = "sound";

    fn decode(bytes: &[u8], files: &mut Files<'_>) -> Result<Self, Flaw> {
        let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
        let (hint, format, metadata, options) = Default::default();
        let mut reader =
            symphonia::default::get_probe().probe(&hint, stream, format, metadata).map_err(flaw)?;
        let track = reader.default_track(TrackType::Audio).ok_or("it has no sound")?;
        let parameters =
            track.codec_params.as_ref().and_then(|it| it.audio()).ok_or("it has no sound")?;
        let sample_rate = parameters.sample_rate.filter(|rate| (1000..=384_000).contains(rate));
        let sample_rate = sample_rate.ok_or("its sample rate is not from 1 to 384 kHz")?;
        track.num_frames.map_or(Ok(()), require_short)?;
        files.make_room(parameters.extra_data.as_deref().map_or(0, weigh_codebooks), 1)?;
        let mut decoder = symphonia::default::get_codecs()
            .make_audio_decoder(parameters, &options)
            .map_err(flaw)?;
        let (id, mut frames, mut samples) = (track.id, Vec::new(), Vec::new());
        while let Some(packet) = reader.next_packet().map_err(flaw)? {
            if packet.track_id != id {
                continue;
            }
            let decoded = decoder.decode(&packet).map_err(flaw)?;
            let channels = decoded.spec().channels().count().max(1);
            require_short((frames.len() + decoded.frames()) as u64)?;
            // What is trimmed away has been decoded too.
            files.make_room(
                decoded.frames().max(packet.block_dur().get() as usize),
                4 * channels.max(2),
            )?;
            samples.resize(decoded.samples_interleaved(), 0.0_f32);
            decoded.copy_to_slice_interleaved(&mut samples);
            // A file of floats can hold what would deafen.
            let safe = |sample: f32| if sample.is_nan() { 0.0 } else { sample.clamp(-1.0, 1.0) };
            frames.extend(samples.chunks(channels).map(|it| [it[0], it[1 % channels]].map(safe)));
        }
        (!frames.is_empty())
            .then_some(Self { sample_rate, frames })
            .ok_or_else(|| "it has no sound".into())
    }

    fn placeholder() -> Self {
        let beep = |index: u16| {
            [if index < 1600 { (f32::from(index) * 0.35).sin() * 0.15 } else { 0.0 }; 2]
        };
        Self { sample_rate: 16_000, frames: (0..16_000).map(beep).collect() }
    }

    fn shelf(library: &mut Library) -> &mut Shelf<Self> {
        &mut library.audio
    }
}
