//! Sound graphs, by the samples that they make and as mods play them.

use std::f32::consts::TAU;
use std::sync::Arc;

use proptest::prelude::*;
use serde_json::{Value, json};
use towbar::catalog::{Pack, Resources};
use towbar_fixtures::theatre::{self, shown};
use towbar_fixtures::{ModFolder, Playing, root};
use towbar_stage::synth::quotas::SOUND_NODES;
use towbar_stage::synth::{Controls, Graph, Synth, Workload};
use towbar_stage::{Audio, Decoded};

const RATE: f32 = 48_000.0;

/// The pack also has `Tone.wav`: a tenth of a second at 500 Hz.
fn resources(file: &[u8]) -> Resources {
    let mut tone = crate::media::wav(1, 16, 1, 800);
    tone.truncate(44);
    let wave = (0..800).map(|at| ((at as f32 * TAU / 16.0).sin() * 16_384.0) as i16);
    tone.extend(wave.flat_map(i16::to_le_bytes));
    let files = [("A.sound", &*file.to_vec().leak()), ("Tone.wav", &*tone.leak())];
    let mut resources = Resources::default();
    resources.add(&Pack::embedded("m_res", files).unwrap().into(), Some("m"));
    resources
}

fn decoded(file: &[u8]) -> Audio {
    Decoded::audio(&resources(file), "m_res/A.sound").unwrap().content
}

struct Voice {
    synth: Synth,
    controls: Controls,
}

impl Voice {
    fn of(graph: &Arc<Graph>) -> Self {
        let mut controls = Controls::of(graph);
        controls.loops = true;
        Self { synth: Synth::start(graph, 1, &Workload::default()).unwrap(), controls }
    }

    fn new(file: Value) -> Self {
        Self::of(&decoded(file.to_string().as_bytes()).graph.unwrap())
    }

    fn play(&mut self, seconds: f32) -> Vec<f32> {
        let mut samples = vec![0.0; (seconds * RATE) as usize];
        self.synth.render(&self.controls, RATE, &mut samples);
        samples
    }
}

/// A tenth of a second, once its filters have settled.
fn steady(nodes: Value) -> Vec<f32> {
    Voice::new(json!({ "seconds": 0.3, "nodes": nodes })).play(0.2).split_off(4800)
}

/// The amplitude of one frequency.
fn level(samples: &[f32], hertz: f32) -> f32 {
    let turn = f64::from(hertz * TAU / RATE);
    let (across, up) = samples.iter().zip(0..).fold((0.0, 0.0), |sum, (&sample, at)| {
        let (sine, cosine) = (turn * f64::from(at)).sin_cos();
        (sum.0 + f64::from(sample) * cosine, sum.1 + f64::from(sample) * sine)
    });
    2.0 * f64::hypot(across, up) as f32 / samples.len() as f32
}

/// The mean power around a frequency, in decibels.
fn band(samples: &[f32], hertz: f32) -> f32 {
    let powers = samples.chunks(960).map(|it| level(it, hertz).powi(2));
    10.0 * (powers.sum::<f32>() / (samples.len() / 960) as f32).log10()
}

fn largest_step(samples: &[f32]) -> f32 {
    samples.windows(2).map(|it| (it[1] - it[0]).abs()).fold(0.0, f32::max)
}

#[track_caller]
fn expect_levels(nodes: Value, expected: &[(f32, f32)]) {
    let samples = steady(nodes.clone());
    for &(hertz, amplitude) in expected {
        let found = level(&samples, hertz);
        assert!((found - amplitude).abs() < 0.006, "{found} at {hertz} Hz of {nodes}");
    }
}

#[test]
fn each_node_has_the_spectrum_that_it_should() {
    let waves = [
        ("sine", [0.5, 0.0, 0.0]),
        ("triangle", [0.405, 0.0, 0.045]),
        ("saw", [std::f32::consts::FRAC_1_PI, 0.159, 0.106]),
        ("square", [0.637, 0.0, 0.212]),
    ];
    for (wave, [first, second, third]) in waves {
        let nodes = json!([{ "oscillator": wave, "frequency": 400, "gain": 0.5 }]);
        expect_levels(nodes, &[(400.0, first), (800.0, second), (1200.0, third)]);
    }
    // The ninth overtone would fold back to here, at 0.035.
    expect_levels(
        json!([{ "oscillator": "saw", "frequency": 5000, "gain": 0.5 }]),
        &[(3000.0, 0.0)],
    );

    let sine = |name, hertz| json!({ "name": name, "oscillator": "sine", "frequency": hertz, "gain": 0.25 });
    let passes = [
        ("lowpass", [0.25, 0.177, 0.002]),
        ("highpass", [0.002, 0.177, 0.25]),
        ("bandpass", [0.035, 0.25, 0.03]),
        ("notch", [0.248, 0.0, 0.248]),
    ];
    for (pass, [low, middle, high]) in passes {
        let filter = json!({ "filter": pass, "input": ["a", "b", "c"], "frequency": 1000 });
        let nodes = json!([sine("a", 100), sine("b", 1000), sine("c", 10_000), filter]);
        expect_levels(nodes, &[(100.0, low), (1000.0, middle), (10_000.0, high)]);
    }
    for (shape, third) in [("soft", 0.168), ("hard", 0.2), ("fold", 0.25)] {
        let drive = if shape == "fold" { 8 } else { 50 };
        let distortion = json!({ "distortion": shape, "input": "a", "drive": drive, "gain": 0.5 });
        let samples = steady(json!([sine("a", 400), distortion]));
        assert!(level(&samples, 1200.0) > third && level(&samples, 800.0) < 0.001, "{shape}");
    }
    let sample = json!({ "name": "b", "sample": "m_res/tone.WAV", "pitch": 2 });
    let mix = json!({ "mix": ["a", "b"], "gain": 0.5 });
    expect_levels(json!([sine("a", 300), sample, mix]), &[(300.0, 0.125), (1000.0, 0.247)]);
    // One node drives another: a tremolo has a band on each side.
    let gain = json!({ "by": "slow", "curve": [[-0.25, 0], [0.25, 0.5]] });
    let tremolo =
        json!([sine("slow", 20), { "oscillator": "sine", "frequency": 1000, "gain": gain }]);
    expect_levels(tremolo, &[(1000.0, 0.25), (980.0, 0.125), (1020.0, 0.125)]);

    for (colour, slope) in [("white", 0.0), ("pink", 3.0), ("brown", 6.0)] {
        let samples = Voice::new(json!({ "nodes": [{ "noise": colour }] })).play(2.0);
        let found = (band(&samples, 250.0) - band(&samples, 4000.0)) / 4.0;
        assert!((found - slope).abs() < 0.6, "{colour} falls by {found} dB an octave");
    }
}

#[test]
fn no_change_clicks() {
    let by = |low, high| json!({ "by": "power", "curve": [[0, low], [1, high]] });
    let mut voice = Voice::new(json!({ "parameters": { "power": 0 }, "nodes": [
        { "name": "a", "oscillator": "sine", "frequency": by(50, 100), "gain": by(0, 1) },
        { "filter": "lowpass", "input": "a", "frequency": by(200, 9000) },
    ] }));
    let mut samples = Vec::new();
    for turn in 0..40 {
        voice.controls.parameters[0] = (turn % 2) as f32;
        voice.controls.volume = (turn % 3) as f32 / 2.0;
        voice.controls.pitch = if turn % 5 == 0 { 0.5 } else { 1.0 };
        samples.extend(voice.play(0.0731));
    }
    (voice.controls.parameters[0], voice.controls.volume) = (1.0, 1.0);
    samples.extend(voice.play(0.2025));
    voice.controls.is_stopped = true;
    samples.extend(voice.play(0.02));
    // The sine's own is 0.013.
    assert!((0.012..0.016).contains(&largest_step(&samples)), "{}", largest_step(&samples));
    assert!(voice.synth.has_ended() && samples.last() == Some(&0.0));
}

#[test]
fn a_graph_has_a_length_and_time_drives_it() {
    let file = "\u{feff}// A beep.\r\n{\"seconds\": 0.2, \"nodes\": [{\"oscillator\": \"Sine\", \"frequency\": 1000,\r\n\
        \"gain\": {\"by\": \"time\", \"curve\": [[0, 1], [0.1, 0]]},},]}";
    let audio = decoded(file.as_bytes());
    let once = Vec::from_iter(audio.frames.iter().map(|it| it[0]));
    assert_eq!((audio.seconds(), once.len()), (0.2, 9600));
    assert!(
        (level(&once[..4800], 1000.0) - 0.5).abs() < 0.01 && level(&once[4800..], 1000.0) < 1e-4
    );
    let mut voice = Voice::of(&audio.graph.unwrap());
    let looped = [0.0001, 0.1, 0.2].map(|seconds| voice.play(seconds)).concat();
    assert_eq!(looped[..9000], once[..9000]);
    assert!(level(&looped[9600..14_400], 1000.0) > 0.48);
    voice.controls.loops = false;
    voice.play(0.11);
    assert!(voice.synth.has_ended());
}

#[test]
fn all_voices_together_run_a_bounded_number_of_nodes() {
    let file = json!({ "seconds": 0.02, "nodes": vec![json!({ "noise": "white" }); 32] });
    let (graph, workload) =
        (decoded(file.to_string().as_bytes()).graph.unwrap(), Workload::default());
    let mut all = Vec::from_iter((0..99).map_while(|seed| Synth::start(&graph, seed, &workload)));
    assert_eq!(all.len(), 32);
    let [mut first, mut second] = [[0.0; 2000]; 2];
    all[0].render(&Controls::of(&graph), RATE, &mut first);
    all.pop().unwrap().render(&Controls::of(&graph), RATE, &mut second[..100]);
    assert_ne!(first[..100], second[..100]);
    let more = Vec::from_iter((0..99).map_while(|seed| Synth::start(&graph, seed, &workload)));
    assert_eq!(more.len(), 2);
}

#[test]
fn no_numbers_make_a_graph_blow_up() {
    let by = |name: &str| json!({ "by": name });
    let mut nodes = vec![
        json!({ "name": "n0", "sample": "m_res/Tone.wav", "pitch": by("a"), "gain": 16 }),
        json!({ "name": "wild", "noise": "white", "gain": 16 }),
        json!({ "name": "n1", "oscillator": "square", "frequency": by("b"), "gain": by("c") }),
    ];
    let jumping = json!({ "by": "wild", "curve": [[0, 1], [1e-30, 20_000]] });
    for (at, pass) in (2..).zip(["lowpass", "bandpass", "highpass", "notch", "lowpass"]) {
        let (name, input) = (format!("n{at}"), [at - 1, at - 2].map(|it| format!("n{it}")));
        let frequency = if at % 2 == 0 { jumping.clone() } else { by("a") };
        nodes.push(json!({
            "name": name, "filter": pass, "input": input, "frequency": frequency, "resonance": by("b"), "gain": 16,
        }));
    }
    nodes.push(json!({ "name": "n7", "distortion": "fold", "input": "n6", "drive": by("c") }));
    nodes.push(json!({ "mix": ["n6", "n7"] }));
    let file = json!({ "seconds": 0.02, "parameters": { "a": 0, "b": { "glide": 0 }, "c": 0 }, "nodes": nodes });
    let graph = decoded(file.to_string().as_bytes()).graph.unwrap();
    let number = || prop_oneof![prop::num::f32::ANY, -1.0_f32..20.0, 0.0_f32..30_000.0];
    proptest!(|(turns in prop::collection::vec([(); 6].map(|()| number()), 1..8))| {
        let (mut voice, mut samples) = (Voice::of(&graph), [0.0; 500]);
        for [a, b, c, volume, pitch, rate] in turns {
            voice.controls.parameters[..3].copy_from_slice(&[a, b, c]);
            (voice.controls.volume, voice.controls.pitch) = (volume, pitch);
            voice.synth.render(&voice.controls, rate, &mut samples);
            prop_assert!(samples.iter().all(|it| it.abs() <= 4.001));
        }
    });
}

#[test]
fn check_says_what_is_wrong_with_a_graph_and_where() {
    let cases = [
        (r#"{"nois": "pink"}"#, "a node has exactly one of the keys sample, noise"),
        (r#"{"noise": "blue"}"#, "`noise` must be one of white, pink, brown"),
        (r#"{"noise": "pink", "gian": 1}"#, "has no key `gian`; did you mean `gain`?"),
        (r#"{"oscillator": "saw"}"#, "this needs the key `frequency`"),
        (
            r#"{"oscillator": "saw", "frequency": 1e99}"#,
            "`frequency` must be a number from 0 to 20000",
        ),
        (r#"{"name": "a", "mix": ["a"]}"#, "no node `a` comes before this"),
        (r#"{"mix": "power"}"#, "`power` is not a node"),
        (r#"{"name": "time", "noise": "pink"}"#, "the name `time` is taken"),
        (r#"{"noise": "pink", "gain": {"by": "powre"}}"#, "did you mean `power`?"),
        (r#"{"noise": "pink", "gain": {"by": "time", "curve": [[1, 0], [1, 1]]}}"#, "must rise"),
        (
            r#"{"noise": "pink", "gain": {"by": "time", "curve": [[0, 99]]}}"#,
            "`gain` must be a number",
        ),
        (r#"{"sample": "m_res/Tune.wav"}"#, "did you mean `m_res/Tone.wav`?"),
        (r#"{"sample": "m_res/A.sound"}"#, "a sample cannot be used: it is not a whole WAV"),
        (&r#"{"noise": "pink"},"#.repeat(33), "`nodes` must be a list of 1 to 32 items"),
    ];
    for (nodes, expected) in cases {
        let file = format!("{{\"parameters\": {{\"power\": 0}},\n\"nodes\": [{nodes}]}}");
        let problems = towbar_stage::check_media(&resources(file.as_bytes()), "m");
        let said = String::from_iter(problems.iter().map(|it| it.message()));
        assert!(said.contains(expected) && said.contains("m_res/A.sound:2"), "{said}");
    }
}

#[test]
fn a_mod_plays_a_graph_that_follows_its_file_within_its_quota() {
    let code = r#"local voices = {}
        return { client_tick = function()
            if #voices < 3 then table.insert(voices, Voice.start(Sound.load("m_res/A.sound"), true)) end
            voices[1]:set_parameter("speed", 7)
            if time.tick() == 1 then print(select(2, pcall(voices[1].set_parameter, voices[1], "sped", 1))) end
        end }"#;
    let file = |parameters| json!({ "parameters": parameters, "nodes": vec![json!({ "noise": "pink" }); 4] });
    let mods = theatre::level("").with_quota(&SOUND_NODES, 8);
    mods.luau("m", code).manifest("m", r#""capabilities": ["sound"],"#);
    let mut game =
        mods.resource("A.sound", file(json!({ "load": 2, "speed": 1 })).to_string()).start("m");
    game.after(2).says("`m_res/A.sound` has no parameter `sped`; did you mean `speed`?");
    game.after(3).says("the quota `sound_nodes`");
    let heard = |game: &mut _| {
        Vec::from_iter(shown(game).voices.iter().map(|it| [it.parameters[0], it.parameters[1]]))
    };
    assert_eq!(heard(&mut game), [[2.0, 7.0], [2.0, 1.0]]);
    mods.resource("A.sound", file(json!({ "speed": 1, "load": 3 })).to_string())
        .change(&mut game, "m");
    assert_eq!(heard(game.after(4)), [[7.0, 3.0], [1.0, 3.0]]);

    let mut game = mods.resource("A.sound", "{").start("m");
    game.after(3).says("the sound `m_res/A.sound` has a placeholder");
    assert!(game.mods_that_are_out().is_empty());
}

#[test]
fn the_turbine_grows_louder_and_brighter_with_its_thrust() {
    let file = std::fs::read(root().join("mods/flyingscout/flyingscout_res/sounds/Turbine.sound"));
    let graph = decoded(&file.unwrap()).graph.unwrap();
    let [idle, full] = [0.0, 1.0].map(|thrust| {
        let mut voice = Voice::of(&graph);
        voice.controls.parameters[0] = thrust;
        voice.play(1.0)
    });
    let gains = [150.0, 5000.0].map(|hertz| band(&full, hertz) - band(&idle, hertz));
    assert!(gains[0] > 12.0 && gains[1] > gains[0] + 3.0, "{gains:?}");
    let peak = full.iter().fold(0.0, |peak, it| it.abs().max(peak));
    assert!((0.4..0.99).contains(&peak), "{peak}");
}
