//! The mixer, into memory.

use std::f32::consts::TAU;
use std::sync::mpsc;

use kira::backend::{Backend, Renderer};
use towbar::catalog::{Pack, Resources};
use towbar_render::Mixer;
use towbar_stage::{Audio, Decoded, Playing, Show};

struct Memory(mpsc::Sender<Renderer>);

impl Backend for Memory {
    type Settings = mpsc::Sender<Renderer>;
    type Error = ();

    fn setup(outbox: Self::Settings, _: usize) -> Result<(Self, u32), ()> {
        Ok((Self(outbox), 48_000))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), ()> {
        self.0.send(renderer).map_err(drop)
    }
}

fn mixer_and_device() -> (Mixer<Memory>, Renderer) {
    let (outbox, inbox) = mpsc::channel();
    (Mixer::new(outbox).unwrap(), inbox.recv().unwrap())
}

#[test]
fn the_mixer_plays_a_graph_as_its_parameters_say() {
    let file = br#"{"parameters": {"note": 400}, "nodes": [{"oscillator": "sine", "frequency": {"by": "note"}, "gain": 0.5}]}"#;
    let mut resources = Resources::default();
    resources.add(&Pack::embedded("m_res", [("A.sound", &file[..])]).unwrap().into(), Some("m"));
    let audio = Decoded::audio(&resources, "m_res/A.sound").unwrap().content;
    let ((mut mixer, mut device), mut show) = (mixer_and_device(), Show::default());
    show.voices.push_mut(Playing::new(1, audio.into())).loops = true;
    // The left ear's peak in a quarter of a second, and its frequency in tens of hertz.
    let mut listen = |show: &Show, speed| {
        let mut samples = vec![0.0_f32; 24_000];
        for _ in 0..2 {
            mixer.follow(show, speed, 1.0);
            device.on_start_processing();
            device.process(&mut samples, 2);
        }
        let ear = |first| samples.iter().skip(first).step_by(2);
        let rises = ear(0).zip(ear(2)).filter(|(a, b)| **a < 0.0 && **b >= 0.0).count() as f32;
        (ear(0).fold(0.0, |peak, it| it.max(peak)), (rises * 0.4).round())
    };
    let (full, tens) = listen(&show, 1.0);
    assert!(full > 0.3 && tens == 40.0, "{full} {tens}");
    show.voices[0].parameters[0] = 1000.0;
    assert_eq!(listen(&show, 1.0).1, 100.0);
    assert_eq!(listen(&show, 0.5).1, 50.0);
    show.voices[0].volume = 0.5;
    assert!((listen(&show, 1.0).0 / full - 0.5).abs() < 0.02);
    assert_eq!(listen(&show, 0.0).0, 0.0);
    show.voices.clear();
    assert!(listen(&show, 1.0).0 < 1e-4);
}

#[test]
fn the_mixer_places_filters_and_ends_a_voice() {
    let (mut mixer, mut device) = mixer_and_device();
    let tone = (0..48_000).map(|at| [(at as f32 * TAU * 400.0 / 48_000.0).sin() / 2.0; 2]);
    let mut show = Show::default();
    show.voices.push_mut(Playing::new(1, Audio::new(48_000, tone.collect()).into())).loops = true;
    // The loudness of each ear, and how often the left one's wave crosses zero.
    let mut listen = |show: &Show, speed| {
        let mut samples = vec![0.0_f32; 96_000];
        for length in [9600, 96_000] {
            mixer.follow(show, speed, 1.0);
            device.on_start_processing();
            device.process(&mut samples[..length], 2);
        }
        let ear = |first| samples.iter().skip(first).step_by(2);
        let crossings = ear(0).zip(ear(2)).filter(|(a, b)| *a * *b < 0.0).count() as f32;
        ([0, 1].map(|first| ear(first).map(|it| it.abs()).sum::<f32>()), crossings)
    };
    let ([left, right], crossings) = listen(&show, 1.0);
    assert!(left > 100.0 && left == right);
    assert!((listen(&show, 2.0).1 / crossings - 2.0).abs() < 0.4);
    assert_eq!(listen(&show, 0.0).0, [0.0; 2]);
    let [x, y, z] = show.eye.position;
    (show.voices[0].position, show.voices[0].reach) = (Some([x - 5.0, y, z]), 100.0);
    let ([near, other], _) = listen(&show, 1.0);
    assert!(near > 2.0 * other);
    show.voices[0].position = Some([x - 40.0, y, z]);
    assert!(listen(&show, 1.0).0[0] < near / 4.0);
    (show.voices[0].position, show.voices[0].cutoff) = (None, 20.0);
    assert!(listen(&show, 1.0).0[0] < left / 2.0);
    show.voices.clear();
    assert!(listen(&show, 1.0).0[0] < 0.01);
}
