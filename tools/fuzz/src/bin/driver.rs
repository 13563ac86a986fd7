//! What libFuzzer runs. `TOWBAR_FUZZ` names the target, and `TOWBAR_CORPUS` the folder for its seeds.

#![no_main]

use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs, panic};

use towbar_fuzz::{TARGETS, Target};

static CHOSEN: LazyLock<&Target> = LazyLock::new(|| {
    let name = env::var("TOWBAR_FUZZ").unwrap_or_default();
    TARGETS.iter().find(|target| target.name == name).expect("TOWBAR_FUZZ names a target")
});

libfuzzer_sys::fuzz_target!(
    init: {
        // libFuzzer's hook would also end the run at a panic that the product catches.
        drop(panic::take_hook());
        let corpus = env::var_os("TOWBAR_CORPUS").expect("TOWBAR_CORPUS names a folder");
        for (number, seed) in (CHOSEN.seeds)().iter().enumerate() {
            fs::write(Path::new(&corpus).join(format!("seed-{number}")), seed).unwrap();
        }
    },
    |input: &[u8]| (CHOSEN.run)(input)
);
