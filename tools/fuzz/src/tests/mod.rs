//! Each target on its seeds and on seeded changes to them, and what fuzzing has found.

use rand_xoshiro::Xoshiro256StarStar;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::TARGETS;

const CASES: usize = 30;

#[test]
fn no_seeded_input_breaks_a_target() {
    let mut random = Xoshiro256StarStar::seed_from_u64(10);
    for target in &TARGETS {
        let seeds = (target.seeds)();
        for case in 0..CASES {
            println!("{} {case}", target.name);
            let mut below = |bound: usize| random.next_u32() as usize % bound;
            let mut input = seeds[below(seeds.len())].clone();
            for _ in 0..below(3) {
                let at = below(input.len());
                input[at] = below(128) as u8;
            }
            (target.run)(&input);
        }
    }
}
