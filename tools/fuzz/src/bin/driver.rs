//! What libFuzzer runs. `TOWBAR_FUZZ` names the target, and `TOWBAR_CORPUS` the folder for its seeds.
//! With no target, it lists them.

#![no_main]

use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs, panic, process};

use towbar_fuzz::{TARGETS, Target};

static CHOSEN: LazyLock<&Target> = LazyLock::new(|| {
    let name = env::var("TOWBAR_FUZZ").unwrap_or_default();
    TARGETS.iter().find(|target| target.name == name).unwrap_or_else(|| {
        TARGETS.iter().for_each(|target| println!("{}", target.name));
        process::exit(0)
    })
});

libfuzzer_sys::fuzz_target!(
    init: {
        // libFuzzer's hook would also end the run at a panic that the product catches.
        drop(panic::take_hook());
        let seeds = CHOSEN.seeds;
        if let Some(corpus) = env::var_os("TOWBAR_CORPUS") {
            for (number, seed) in seeds().iter().enumerate() {
                fs::write(Path::new(&corpus).join(format!("seed-{number}")), seed).unwrap();
            }
        }
    },
    |input: &[u8]| (CHOSEN.run)(input)
);
