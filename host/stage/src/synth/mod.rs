//! Sounds as small graphs: samples, noise and oscillators, through filters, distortion and mixers.
//!
//! A [`Graph`] is read from a `.sound` file. A mixer runs a [`Synth`] for each voice that plays one.

mod graph;
mod nodes;
mod part;
mod reading;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

pub use graph::Graph;
use graph::Signals;
pub(crate) use graph::{CURVE_POINTS, PARAMETERS, along};
use nodes::{Block, FRAMES, State};
pub(crate) use reading::read;

/// The quota of sound graphs.
pub mod quotas {
    towbar::quotas! {
        SOUND_NODES = "sound_nodes": 256 Count of "nodes of sound graphs that are playing" per Mod,
            else "The newer voices are not heard, and the log says so. All mods together have 1,024";
    }
}

/// The nodes that all voices together may run.
const ALL_NODES: usize = 1024;

/// In about this many seconds, a voice follows a change of its volume or its pitch.
const GLIDE: f32 = 0.01;

/// How long a voice that ends takes to fade out, in seconds.
const FADE: f32 = 0.01;

/// How many nodes a mixer is running. Its copies share the count.
#[derive(Clone, Debug, Default)]
pub struct Workload(Arc<AtomicUsize>);

/// What a voice is asked to sound like. Numbers that are out of range are brought within it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Controls {
    /// In the order of [`Graph::parameters`].
    pub parameters: [f32; PARAMETERS],
    /// 1 is as the graph gives it.
    pub volume: f32,
    /// 2 is twice as fast, and an octave higher.
    pub pitch: f32,
    /// Whether it goes on past the graph's length.
    pub loops: bool,
    /// Has it fade out and end.
    pub is_stopped: bool,
}

impl Controls {
    /// Once, with each parameter as it starts.
    pub fn of(graph: &Graph) -> Self {
        let parameters = graph.parameter_values(|_| None);
        Self { parameters, volume: 1.0, pitch: 1.0, loops: false, is_stopped: false }
    }
}

/// One voice of a [`Graph`]. It allocates nothing once it has started, so a device's thread can run it.
///
/// ```
/// use towbar::catalog::{Pack, Resources};
/// use towbar_stage::synth::{Controls, Synth, Workload};
///
/// let file = br#"{"nodes": [{"oscillator": "sine", "frequency": 440, "gain": 0.5}]}"#;
/// let mut resources = Resources::default();
/// resources.add(&Pack::embedded("m_res", [("A.sound", &file[..])])?.into(), Some("m"));
/// let graph = towbar_stage::Decoded::audio(&resources, "m_res/A.sound")?.content.graph.unwrap();
///
/// let mut synth = Synth::start(&graph, 0, &Workload::default()).unwrap();
/// let mut samples = [0.0; 4800];
/// synth.render(&Controls::of(&graph), 48_000.0, &mut samples);
/// assert!(samples.iter().any(|&sample| sample > 0.49));
/// # Ok::<(), towbar::catalog::Problem>(())
/// ```
///
/// # Errors
/// Rendering cannot fail: whatever the controls are, each sample is within 4 of zero.
pub struct Synth {
    graph: Arc<Graph>,
    /// None once it has ended.
    workload: Option<Workload>,
    states: Vec<State>,
    /// What each node has made last.
    blocks: Vec<Block>,
    /// The controls, as far as they have been followed. None before the first block.
    followed: Option<Controls>,
    /// How far it is into the graph's length.
    time: f64,
    /// From 1 down to 0, as it ends.
    fading: f32,
    ready: Block,
    /// How much of `ready` has been given out.
    given: usize,
}

/// A NaN becomes the least.
fn within(value: f32, least: f32, most: f32) -> f32 {
    if value >= least { value.min(most) } else { least }
}

fn approach(value: &mut f32, goal: f32, share: f32) {
    let next = *value + (goal - *value) * share;
    // Numbers very near zero are slow to work with.
    *value = if (goal - next).abs() < 1e-9 { goal } else { next };
}

impl Synth {
    /// Gives none while too many nodes are running. Voices with different seeds have different noise.
    pub fn start(graph: &Arc<Graph>, seed: u64, workload: &Workload) -> Option<Self> {
        let count = graph.node_count();
        let add = |running| Some(running + count).filter(|&sum| sum <= ALL_NODES);
        workload.0.try_update(Ordering::Relaxed, Ordering::Relaxed, add).ok()?;
        Some(Self {
            graph: graph.clone(),
            workload: Some(workload.clone()),
            states: (0..count as u64).map(|node| State::new(seed << 8 | node)).collect(),
            blocks: vec![[0.0; FRAMES]; count],
            followed: None,
            time: 0.0,
            fading: 1.0,
            ready: [0.0; FRAMES],
            given: FRAMES,
        })
    }

    /// Whether it is silent for good, and no longer counts in its [`Workload`].
    pub fn has_ended(&self) -> bool {
        self.workload.is_none() && self.given == FRAMES
    }

    /// Fills `samples` with what comes next, in one channel. How they are split up makes no difference.
    pub fn render(&mut self, controls: &Controls, sample_rate: f32, samples: &mut [f32]) {
        for sample in samples {
            if self.given == FRAMES && self.workload.is_some() {
                self.make_block(controls, 1.0 / within(sample_rate, 1000.0, 1e6));
                self.given = 0;
            }
            *sample = self.ready.get(self.given).copied().unwrap_or(0.0);
            self.given = FRAMES.min(self.given + 1);
        }
    }

    /// Returns them as they were, and as they are `seconds` later.
    fn follow(&mut self, controls: &Controls, seconds: f32) -> [Controls; 2] {
        let goal = Controls {
            parameters: controls.parameters.map(|it| within(it, -1e9, 1e9)),
            volume: within(controls.volume, 0.0, 4.0),
            pitch: within(controls.pitch, 0.0, 64.0),
            ..*controls
        };
        let now = self.followed.get_or_insert(goal);
        let (before, share) = (*now, |glide: f32| seconds / (seconds + glide));
        approach(&mut now.volume, goal.volume, share(GLIDE));
        approach(&mut now.pitch, goal.pitch, share(GLIDE));
        for (place, parameter) in self.graph.parameters.iter().enumerate() {
            approach(&mut now.parameters[place], goal.parameters[place], share(parameter.glide));
        }
        [before, *now]
    }

    fn make_block(&mut self, controls: &Controls, sample_seconds: f32) {
        let seconds = sample_seconds * FRAMES as f32;
        let [before, now] = self.follow(controls, seconds);
        let (length, step) = (f64::from(self.graph.seconds), sample_seconds * now.pitch);
        self.time += f64::from(seconds * now.pitch);
        if controls.loops && self.time >= length {
            self.time %= length;
            self.states.iter_mut().zip(&self.graph.nodes).for_each(|(it, node)| it.rewind(node));
        }
        for (place, (node, state)) in self.graph.nodes.iter().zip(&mut self.states).enumerate() {
            let (earlier, own) = self.blocks.split_at_mut(place);
            let signals = Signals { parameters: &now.parameters, time: self.time as f32, earlier };
            own[0] = state.run(node, &signals, step);
        }
        let is_over = !controls.loops && self.time >= length - f64::from(FADE * now.pitch);
        let from = before.volume * self.fading;
        if controls.is_stopped || is_over || self.fading < 1.0 {
            self.fading = (self.fading - seconds / FADE).max(0.0);
        }
        let (last, volumes) = (self.blocks.len() - 1, nodes::ramp(from, now.volume * self.fading));
        self.ready = std::array::from_fn(|at| self.blocks[last][at].clamp(-1.0, 1.0) * volumes[at]);
        if self.fading == 0.0 {
            self.leave_workload();
        }
    }

    fn leave_workload(&mut self) {
        if let Some(Workload(running)) = self.workload.take() {
            running.fetch_sub(self.graph.node_count(), Ordering::Relaxed);
        }
    }
}

impl Drop for Synth {
    fn drop(&mut self) {
        self.leave_workload();
    }
}
