//! What each kind of node makes, a short block at a time. A node's numbers are worked out once for
//! a block and change evenly through it, so that no change clicks.

use std::array::from_fn;
use std::f32::consts::PI;

use super::graph::{Amount, Distortion, Kind, Node, Noise, Pass, Signals, Wave};
use crate::Audio;

pub const FRAMES: usize = 32;

pub type Block = [f32; FRAMES];

/// No node gives more than this, so no chain of gains and resonances can overflow.
const HEADROOM: f32 = 16.0;

/// As a share of the sample rate. An oscillator fades out from here to a half, which cannot be played.
const HIGHEST: f32 = 0.45;

pub struct State {
    /// The gain and the node's other numbers, as the last block ended.
    amounts: [Option<f32>; 3],
    /// In turns of a wave, or in frames of a sample.
    position: f64,
    random: u64,
    /// What its filters hold.
    memory: [f32; 3],
}

pub fn ramp(from: f32, to: f32) -> Block {
    from_fn(|at| from + (to - from) * ((at + 1) as f32 / FRAMES as f32))
}

impl State {
    pub fn new(seed: u64) -> Self {
        let random = seed.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1;
        Self { amounts: [None; 3], position: 0.0, random, memory: [0.0; 3] }
    }

    /// A voice that loops has come to its end.
    pub fn rewind(&mut self, node: &Node) {
        if let Kind::Sample { loops: false, .. } = node.kind {
            self.position = 0.0;
        }
    }

    fn glide(&mut self, which: usize, to: f32) -> Block {
        ramp(self.amounts[which].replace(to).unwrap_or(to), to)
    }

    /// `step` is the graph's own time for one frame, in seconds.
    pub fn run(&mut self, node: &Node, signals: &Signals<'_>, step: f32) -> Block {
        let (mut input, now) = ([0.0; FRAMES], |amount: &Amount| amount.now(signals));
        for &earlier in &node.inputs {
            input.iter_mut().zip(&signals.earlier[earlier]).for_each(|(sum, part)| *sum += part);
        }
        let made = match &node.kind {
            Kind::Sample { audio, loops, pitch } => self.sample(audio, *loops, now(pitch) * step),
            Kind::Noise(colour) => from_fn(|_| self.noise(*colour)),
            Kind::Oscillator { wave, frequency } => self.oscillate(*wave, now(frequency) * step),
            Kind::Filter { pass, frequency, resonance } => {
                self.filter(&input, *pass, now(frequency) * step, now(resonance))
            }
            Kind::Distortion { shape, drive } => {
                let drives = self.glide(1, now(drive));
                from_fn(|at| distort(*shape, input[at] * drives[at]))
            }
            Kind::Mix => input,
        };
        let gains = self.glide(0, now(&node.gain));
        // Numbers very near zero are slow to work with.
        let audible = |it: f32| if it.abs() > 1e-15 { it } else { 0.0 };
        self.memory = self.memory.map(|it| audible(it).clamp(-1e4, 1e4));
        from_fn(|at| audible(made[at] * gains[at]).clamp(-HEADROOM, HEADROOM))
    }

    fn sample(&mut self, audio: &Audio, loops: bool, seconds: f32) -> Block {
        let length = audio.frames.len();
        let frame = |at: usize| {
            let [left, right] = audio.frames.get(at).copied().unwrap_or_default();
            (left + right) / 2.0
        };
        self.glide(1, seconds * audio.sample_rate as f32).map(|stride| {
            let whole = self.position as usize;
            let next = if loops && whole + 1 == length { 0 } else { whole + 1 };
            let share = (self.position - whole as f64) as f32;
            self.position += f64::from(stride);
            if self.position >= length as f64 {
                self.position = if loops { self.position % length as f64 } else { length as f64 };
            }
            frame(whole) + (frame(next) - frame(whole)) * share
        })
    }

    /// Each colour is about as loud as the others.
    fn noise(&mut self, colour: Noise) -> f32 {
        self.random ^= self.random << 13;
        self.random ^= self.random >> 7;
        self.random ^= self.random << 17;
        let white = (self.random >> 32) as i32 as f32 / i32::MAX as f32;
        let mut smoothed = |which: usize, share: f32| {
            self.memory[which] += (white - self.memory[which]) * share;
            self.memory[which]
        };
        match colour {
            Noise::White => white / 2.0,
            // Low-pass filters a decade apart add up to a slope of 3 dB an octave.
            Noise::Pink => {
                3.2 * smoothed(0, 0.004)
                    + smoothed(1, 0.04)
                    + 0.32 * smoothed(2, 0.33)
                    + 0.11 * white
            }
            Noise::Brown => 8.0 * smoothed(0, 0.006),
        }
    }

    /// `turns` is for each frame.
    fn oscillate(&mut self, wave: Wave, turns: f32) -> Block {
        self.glide(1, turns.min(0.5)).map(|turns| {
            let phase = self.position as f32;
            self.position += f64::from(turns);
            self.position -= if self.position >= 1.0 { 1.0 } else { 0.0 };
            let opposite = if phase < 0.5 { phase + 0.5 } else { phase - 0.5 };
            let saw = |phase: f32| 2.0 * phase - 1.0 - rounding(phase, turns);
            let value = match wave {
                Wave::Sine => quarter_sine(triangle(phase)),
                Wave::Triangle => triangle(phase),
                Wave::Saw => saw(opposite),
                Wave::Square => saw(opposite) - saw(phase),
            };
            value * ((0.5 - turns) / (0.5 - HIGHEST)).min(1.0)
        })
    }

    /// A state-variable filter with trapezoidal integrators, which stays stable as its numbers change.
    fn filter(&mut self, input: &Block, pass: Pass, turns: f32, resonance: f32) -> Block {
        let speeds = self.glide(1, libm::tanf(PI * turns.min(HIGHEST)));
        let dampings = self.glide(2, resonance.recip());
        let [band_held, low_held, _] = &mut self.memory;
        from_fn(|at| {
            let (speed, damping) = (speeds[at], dampings[at]);
            let band =
                (*band_held + speed * (input[at] - *low_held)) / (1.0 + speed * (speed + damping));
            let low = *low_held + speed * band;
            (*band_held, *low_held) = (2.0 * band - *band_held, 2.0 * low - *low_held);
            match pass {
                Pass::Low => low,
                Pass::High => input[at] - damping * band - low,
                Pass::Band => damping * band,
                Pass::Notch => input[at] - damping * band,
            }
        })
    }
}

/// It starts at 0 and rises, as a sine does. The phase is from 0 to 1.
fn triangle(phase: f32) -> f32 {
    1.0 - 4.0 * (if phase < 0.75 { phase - 0.25 } else { phase - 1.25 }).abs()
}

/// The sine of so many right angles, from -1 to 1, by its series. It is off by less than 0.0002.
fn quarter_sine(quarters: f32) -> f32 {
    let angle = quarters * PI / 2.0;
    let square = angle * angle;
    angle * (1.0 - square * (1.0 / 6.0 - square * (1.0 / 120.0 - square * (1.0 / 5040.0))))
}

/// Spreads a saw's jump over two frames. A sharp one has overtones that fold back as a whistle.
fn rounding(phase: f32, turns: f32) -> f32 {
    if phase < turns {
        -(1.0 - phase / turns).powi(2)
    } else if phase > 1.0 - turns {
        (1.0 + (phase - 1.0) / turns).powi(2)
    } else {
        0.0
    }
}

fn distort(shape: Distortion, value: f32) -> f32 {
    match shape {
        Distortion::Soft => value / (1.0 + value * value).sqrt(),
        Distortion::Hard => value.clamp(-1.0, 1.0),
        Distortion::Fold => triangle(value / 4.0 - (value / 4.0).floor()),
    }
}
