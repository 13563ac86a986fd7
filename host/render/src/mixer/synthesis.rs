//! A sound graph as one of kira's sounds, which runs on the device's thread.

use std::convert::Infallible;
use std::sync::{Arc, Mutex, PoisonError};

use kira::Frame;
use kira::info::Info;
use kira::sound::{Sound, SoundData};
use towbar_stage::Playing;
use towbar_stage::synth::{Controls, Graph, Synth};

pub struct SynthData {
    synth: Synth,
    /// As they were when the device last found them free.
    controls: Controls,
    shared: Arc<Mutex<Controls>>,
}

/// The sound fades out when this is dropped.
pub struct SynthHandle(Arc<Mutex<Controls>>);

fn follow(controls: &mut Controls, (voice, volume, pitch): (&Playing, f32, f32)) {
    (controls.parameters, controls.loops) = (voice.parameters, voice.loops);
    (controls.volume, controls.pitch) = (volume, pitch);
}

impl SynthData {
    /// With the voice, its volume and its pitch.
    pub fn new(synth: Synth, graph: &Graph, heard: (&Playing, f32, f32)) -> Self {
        let mut controls = Controls::of(graph);
        follow(&mut controls, heard);
        Self { synth, controls, shared: Arc::new(controls.into()) }
    }
}

impl SynthHandle {
    pub fn follow(&self, voice: &Playing, volume: f32, pitch: f32) {
        follow(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner), (voice, volume, pitch));
    }
}

impl Drop for SynthHandle {
    fn drop(&mut self) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).is_stopped = true;
    }
}

impl SoundData for SynthData {
    type Error = Infallible;
    type Handle = SynthHandle;

    fn into_sound(self) -> Result<(Box<dyn Sound>, SynthHandle), Infallible> {
        let handle = SynthHandle(self.shared.clone());
        Ok((Box::new(self), handle))
    }
}

impl Sound for SynthData {
    fn on_start_processing(&mut self) {
        // The device must never wait.
        if let Ok(controls) = self.shared.try_lock() {
            self.controls = *controls;
        }
    }

    fn process(&mut self, out: &mut [Frame], dt: f64, _: &Info<'_>) {
        let mut samples = [0.0; 128];
        for frames in out.chunks_mut(samples.len()) {
            self.synth.render(&self.controls, dt.recip() as f32, &mut samples[..frames.len()]);
            frames.iter_mut().zip(samples).for_each(|(frame, it)| *frame = Frame::from_mono(it));
        }
    }

    fn finished(&self) -> bool {
        self.synth.has_ended()
    }
}
