//! How the command's time and memory grow when what it is given is ten times as large.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use wait4::Wait4;

use crate::generator::synthetic_api;
use crate::race::Rounds;

const ROUNDS: u32 = 3;

type Files = Vec<(String, String)>;

struct Job {
    what: &'static str,
    size: usize,
    files: fn(usize) -> Files,
    /// The last is measured. `#` stands for the size.
    commands: &'static [&'static str],
}

const JOBS: [Job; 9] = [
    Job { what: "files packed", size: 2_000, files: overriders, commands: &["pack all/a/a_res"] },
    Job {
        what: "files that conflict",
        size: 1_000,
        files: overriders,
        commands: &["mods install all", "mods conflicts"],
    },
    Job { what: "mods installed", size: 100, files: chain, commands: &["mods install all"] },
    Job {
        what: "mods sorted",
        size: 100,
        files: chain,
        commands: &["mods install all", "mods move m0 #", "mods sort"],
    },
    Job { what: "wasm functions", size: 5_000, files: functions, commands: &["run m --ticks 1"] },
    Job { what: "blueprints checked", size: 500, files: blueprints, commands: &["check m"] },
    Job {
        what: "objects patched",
        size: 300,
        files: scene_and_batch,
        commands: &["scene patch m/m_res/A.scene batch.json"],
    },
    Job {
        what: "ticks replayed",
        size: 200,
        files: |_| Vec::new(),
        commands: &["run --hold vehicle.forward --ticks # --record replay", "replay replay"],
    },
    Job {
        what: "functions compared",
        size: 1_000,
        files: |size| vec![("big.idl".into(), synthetic_api(size))],
        commands: &["idl diff big.idl big.idl"],
    },
];

fn manifest(folder: &str, dependencies: Value) -> (String, String) {
    let manifest = json!({ "version": "1.0", "dependencies": dependencies });
    (format!("{folder}/mod.json"), manifest.to_string())
}

fn overriders(size: usize) -> Files {
    let of = |id| {
        let file = move |at| (format!("all/{id}/{id}_res/overrides/x_res/{at}.txt"), "x".into());
        (0..size).map(file).chain([manifest(&format!("all/{id}"), json!({}))])
    };
    of("a").chain(of("b")).collect()
}

/// Each needs the one before.
fn chain(size: usize) -> Files {
    let needs =
        |at: usize| at.checked_sub(1).map_or(json!({}), |it| json!({ format!("m{it}"): "*" }));
    (0..size).map(|at| manifest(&format!("all/m{at}"), needs(at))).collect()
}

fn functions(size: usize) -> Files {
    let function = |at| format!("(func (result i32) (i32.add (call {}) (i32.const 1)))", at / 2);
    let module = format!("(module {})", String::from_iter((0..size).map(function)));
    vec![manifest("m", json!({})), ("m/m.wat".into(), module)]
}

fn blueprints(size: usize) -> Files {
    let text = json!({ "components": { "body": {}, "collider": {} } }).to_string();
    let file = |at| (format!("m/m_res/blueprints/B{at}.blueprint"), text.clone());
    (0..size).map(file).chain([manifest("m", json!({}))]).collect()
}

fn scene_and_batch(size: usize) -> Files {
    let entity = |at| json!({ "name": format!("E{at}"), "components": { "body": { "mass": 1 } } });
    let change = |at| json!({ "op": "set", "id": format!("E{at}"), "path": "/components/body/mass", "value": 2 });
    let scene = json!({ "entities": Value::from_iter((0..size).map(entity)) });
    vec![
        manifest("m", json!({})),
        ("m/m_res/A.scene".into(), format!("{scene:#}")),
        ("batch.json".into(), Value::from_iter((0..size).step_by(10).map(change)).to_string()),
    ]
}

impl Job {
    /// The processor's seconds, so that waiting for the disk does not count, and the peak in MiB.
    fn measure(&self, towbar: &Path, size: usize) -> Result<[f64; 2]> {
        let (folder, mut figures) = (tempfile::tempdir()?, [0.0; 2]);
        for (name, text) in (self.files)(size) {
            let path = folder.path().join(name);
            fs::create_dir_all(path.with_file_name(""))?;
            fs::write(path, text)?;
        }
        for line in self.commands.iter().map(|it| it.replace('#', &size.to_string())) {
            let mut command = Command::new(towbar);
            command.current_dir(&folder).args(["--home", "home"]).args(line.split(' '));
            let ended = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?.wait4()?;
            ensure!(ended.status.success(), "`towbar {line}` failed with {size} {}", self.what);
            let used = ended.rusage;
            figures = [(used.utime + used.stime).as_secs_f64(), used.maxrss as f64 / 1048576.0];
        }
        Ok(figures)
    }
}

/// Prints each job's figures at the larger size, and their ratios to those at the smaller.
pub fn growth(towbar: &Path) -> Result<()> {
    for job in &JOBS {
        let mut sizes = [1, 10].map(|it| (it * job.size, Rounds::default(), Rounds::default()));
        for _ in 0..ROUNDS {
            for (size, times, peaks) in &mut sizes {
                let [time, peak] = job.measure(towbar, *size)?;
                times.0.push(time);
                peaks.0.push(peak);
            }
        }
        let [small, (size, times, peaks)] = &sizes;
        let (slower, larger) = (times.over(&small.1), peaks.over(&small.2));
        let (what, time, peak) = (job.what, times.median(), peaks.median());
        println!("{size:>6} {what:<20}{time:>7.2} s{slower:>24}{peak:>7.0} MiB{larger:>24}");
    }
    Ok(())
}
