//! Seeded random modules: the gate takes each, WAMR loads what the gate makes, and it ends.

use arbitrary::Unstructured;
use rand_xoshiro::Xoshiro256StarStar;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use towbar::{FaultKind, Limits, Options};
use wasm_smith::{Config, Module};

use crate::rig::{Rig, prepare};

fn random_module(seed: u64) -> Vec<u8> {
    let mut noise = vec![0; 16 << 10];
    Xoshiro256StarStar::seed_from_u64(seed).fill_bytes(&mut noise);
    let hooks = r#"(module (func (export "start")) (func (export "server_tick") (param f32)))"#;
    let config = Config {
        exports: Some(wat::parse_str(hooks).unwrap()),
        max_imports: 0,
        min_funcs: 3,
        max_memory32_bytes: 4 << 20,
        max_table_elements: 1000,
        max_tables: 2,
        max_memories: 1,
        exceptions_enabled: false,
        extended_const_enabled: false,
        gc_enabled: false,
        memory64_enabled: false,
        relaxed_simd_enabled: false,
        simd_enabled: false,
        tail_call_enabled: false,
        threads_enabled: false,
        wide_arithmetic_enabled: false,
        ..Config::default()
    };
    Module::new(config, &mut Unstructured::new(&noise)).unwrap().to_bytes()
}

#[test]
fn random_modules_run_or_are_stopped() {
    let mut limits = Limits::default();
    limits.fuel = 20_000;
    let (mut outcomes, mut refusals) = (Vec::new(), Vec::new());
    for seed in 0..300 {
        let prepared = prepare(&[random_module(seed)], Options::new().limits(limits));
        match prepared.mods()[0].skipped() {
            Some(problem) if problem.message().contains("past the limit") => {}
            Some(problem) => refusals.push((seed, problem.message().to_owned())),
            None => outcomes.push(Rig::of(&prepared).tick(2).fault(0).map(|fault| fault.0)),
        }
    }
    assert_eq!(refusals, []);
    assert!(outcomes.len() > 100, "only {} ran", outcomes.len());
    assert!(outcomes.contains(&None) && outcomes.contains(&Some(FaultKind::Trap)));
}
