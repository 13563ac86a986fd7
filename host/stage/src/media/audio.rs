//! Sounds, from WAV and Ogg Vorbis files, and from graphs.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::io::Cursor;
use std::sync::Arc;

use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;
use towbar::catalog::text::fold;

use super::library::Shelf;
use super::{Files, Flaw, Library, Medium};
use crate::synth::{self, Controls, Graph, Synth, Workload};

/// Nearly six minutes at 48 kHz.
const FRAMES: usize = 1 << 24;

/// That of a graph which is recorded for an engine that plays no graphs.
const GRAPH_RATE: u32 = 48_000;

/// A decoded sound.
#[non_exhaustive]
pub struct Audio {
    /// Its frames a second.
    pub sample_rate: u32,
    /// Left and right, each from -1 to 1.
    pub frames: Vec<[f32; 2]>,
    /// What to play in place of the frames, with a [`Synth`].
    pub graph: Option<Arc<Graph>>,
}

impl fmt::Debug for Audio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Audio({} s)", self.seconds())
    }
}

impl Audio {
    /// A sound that no file holds. Each frame is a sample for the left ear and one for the right.
    pub fn new(sample_rate: u32, frames: Vec<[f32; 2]>) -> Self {
        Self { sample_rate, frames, graph: None }
    }

    /// How long it is.
    pub fn seconds(&self) -> f32 {
        let recorded = self.frames.len() as f32 / self.sample_rate as f32;
        self.graph.as_ref().map_or(recorded, |graph| graph.seconds())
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

/// A program that writes a WAV file to a pipe cannot go back to fill in its lengths, and others
/// count a few bytes too many. Then the samples end where the file does.
fn with_true_lengths(bytes: &[u8]) -> Cow<'_, [u8]> {
    let mut at = 12;
    while let Some((name, rest)) = bytes.get(at..).and_then(|it| it.split_first_chunk::<4>())
        && let Some((length, rest)) = rest.split_first_chunk()
        && bytes.starts_with(b"RIFF")
    {
        let length = u32::from_le_bytes(*length) as usize;
        if name == b"data" {
            let length = if (1..=rest.len()).contains(&length) { length } else { rest.len() };
            let mut mended = bytes.to_vec();
            mended[4..8].copy_from_slice(&(bytes.len() as u32 - 8).to_le_bytes());
            mended[at + 4..at + 8].copy_from_slice(&(length as u32).to_le_bytes());
            return mended.into();
        }
        at = at.saturating_add(8 + length.next_multiple_of(2));
    }
    bytes.into()
}

impl Audio {
    /// The next link of a chained file may have a sample rate of its own.
    fn append(&mut self, next: &Self, files: &mut Files<'_>) -> Result<(), Flaw> {
        let step = f64::from(next.sample_rate) / f64::from(self.sample_rate);
        let count = (next.frames.len() as f64 / step) as usize;
        require_short((self.frames.len() + count) as u64)?;
        files.make_room(count.saturating_sub(next.frames.len()), size_of::<[f32; 2]>())?;
        self.frames.extend((0..count).map(|index| {
            let at = index as f64 * step;
            let [from, to] =
                [0, 1].map(|it| next.frames[(at as usize + it).min(next.frames.len() - 1)]);
            [0, 1].map(|ear| from[ear] + (to[ear] - from[ear]) * at.fract() as f32)
        }));
        Ok(())
    }

    /// Also gives whether another link follows this one, as when Ogg files were joined end to end.
    fn decode_link(
        reader: &mut dyn FormatReader,
        files: &mut Files<'_>,
    ) -> Result<(Self, bool), Flaw> {
        let track = reader.default_track(TrackType::Audio).ok_or("it has no sound")?;
        let parameters =
            track.codec_params.as_ref().and_then(|it| it.audio()).ok_or("it has no sound")?;
        let sample_rate = parameters.sample_rate.filter(|rate| (1000..=384_000).contains(rate));
        let sample_rate = sample_rate.ok_or("its sample rate is not from 1 to 384 kHz")?;
        track.num_frames.map_or(Ok(()), require_short)?;
        files.make_room(parameters.extra_data.as_deref().map_or(0, weigh_codebooks), 1)?;
        let mut decoder = symphonia::default::get_codecs()
            .make_audio_decoder(parameters, &Default::default())
            .map_err(flaw)?;
        let (id, mut frames, mut samples) = (track.id, Vec::new(), Vec::new());
        loop {
            let packet = match reader.next_packet() {
                Ok(Some(packet)) if packet.track_id == id => packet,
                Ok(Some(_)) => continue,
                Ok(None) => return Ok((Self::new(sample_rate, frames), false)),
                Err(Error::ResetRequired) => return Ok((Self::new(sample_rate, frames), true)),
                Err(cause) => return Err(flaw(cause)),
            };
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
    }

    /// Its frames are one of silence, until it is [recorded](Self::record_graph).
    fn decode_graph(bytes: &[u8], files: &mut Files<'_>) -> Result<Self, Flaw> {
        let (path, mut known) = (files.path, BTreeMap::<String, Arc<Self>>::new());
        let mut sample = |path: &str| {
            if let Some(known) = known.get(&fold(path)) {
                return Ok(known.clone());
            }
            let decoded = files.read(path).and_then(|bytes| Self::decode_recording(&bytes, files));
            let audio = decoded.map_err(|flaw| format!("a sample cannot be used: {flaw}"))?;
            Ok(known.entry(fold(path)).or_insert(audio.into()).clone())
        };
        let graph = synth::read(path, bytes, &mut sample).map_err(|problem| problem.summary())?;
        Ok(Self { graph: Some(graph.into()), ..Self::new(GRAPH_RATE, vec![[0.0; 2]]) })
    }

    /// Gives a graph the frames of playing it once, with each parameter as it starts.
    pub(super) fn record_graph(&mut self, files: &mut Files<'_>) -> Result<(), Flaw> {
        let Some(graph) = &self.graph else { return Ok(()) };
        let count = (graph.seconds() * GRAPH_RATE as f32) as usize;
        // What each node makes counts as unpacked, which bounds the work.
        files.make_room(count, size_of::<[f32; 2]>() + graph.node_count() * size_of::<f32>())?;
        let mut samples = vec![0.0; count];
        if let Some(mut synth) = Synth::start(graph, 0, &Workload::default()) {
            synth.render(&Controls::of(graph), GRAPH_RATE as f32, &mut samples);
        }
        self.frames = samples.into_iter().map(|sample| [sample; 2]).collect();
        Ok(())
    }

    fn decode_recording(bytes: &[u8], files: &mut Files<'_>) -> Result<Self, Flaw> {
        if bytes.starts_with(b"OggS") && bytes.get(28..36) == Some(b"OpusHead") {
            return Err("it is Ogg Opus; export it as Ogg Vorbis or as WAV".into());
        }
        let source = Box::new(Cursor::new(with_true_lengths(bytes)));
        let stream = MediaSourceStream::new(source, Default::default());
        let (hint, format, metadata) = Default::default();
        let mut reader =
            symphonia::default::get_probe().probe(&hint, stream, format, metadata).map_err(flaw)?;
        let (mut audio, mut goes_on) = Self::decode_link(&mut *reader, files)?;
        while goes_on {
            let next;
            (next, goes_on) = Self::decode_link(&mut *reader, files)?;
            audio.append(&next, files)?;
        }
        (!audio.frames.is_empty()).then_some(audio).ok_or_else(|| "it has no sound".into())
    }
}

impl Medium for Audio {
    const NOUN: &'static str = "sound";

    fn decode(bytes: &[u8], files: &mut Files<'_>) -> Result<Self, Flaw> {
        match files.has_extension("sound") {
            true => Self::decode_graph(bytes, files),
            false => Self::decode_recording(bytes, files),
        }
    }

    fn placeholder() -> Self {
        let beep = |index: u16| {
            [if index < 1600 { (f32::from(index) * 0.35).sin() * 0.15 } else { 0.0 }; 2]
        };
        Self::new(16_000, (0..16_000).map(beep).collect())
    }

    fn shelf(library: &mut Library) -> &mut Shelf<Self> {
        &mut library.audio
    }
}
