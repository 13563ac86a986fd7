//! The work itself. This file is also compiled alone, into the one wasm module that every wasm
//! runtime gets, and once more with SIMD. `kernels.luau` and the peers' `kernels.c` do the same.

use std::array::from_fn;
use std::collections::BTreeMap;
use std::hint::black_box;

/// How often the hook `pushes` calls the host.
pub const PUSHES: u32 = 1000;
/// What it pushes with.
pub static FORCE: [f32; 3] = [1.0, 2.0, 3.0];

const BOIDS: u32 = 500;
const KEYS: u32 = 2000;
const STARS: u32 = 1024;

type Vector = [f32; 3];

fn plus(a: Vector, b: Vector, scale: f32) -> Vector {
    [a[0] + b[0] * scale, a[1] + b[1] * scale, a[2] + b[2] * scale]
}

fn scattered(number: u32, steps: [u32; 3], width: u32) -> Vector {
    steps.map(|step| (number * step % 1009 % width) as f32 * 0.25)
}

/// One step of a flock in which each boid looks at every other.
pub fn flock() -> u32 {
    let boid = |it: u32| (scattered(it, [37, 101, 211], 160), scattered(it, [7, 13, 29], 9));
    let (boids, mut sum) = (Vec::from_iter((0..black_box(BOIDS)).map(boid)), 0);
    for &(position, velocity) in &boids {
        let (mut apart, mut along, mut towards, mut seen) = ([0.0; 3], [0.0; 3], [0.0; 3], 0.0);
        for &(other, heading) in &boids {
            let gap = [0, 1, 2].map(|axis| other[axis] - position[axis]);
            let distance = gap[0] * gap[0] + gap[1] * gap[1] + gap[2] * gap[2];
            if distance > 0.0 && distance < 256.0 {
                apart = plus(apart, gap, -1.0 / distance);
                (along, towards) = (plus(along, heading, 1.0), plus(towards, gap, 1.0));
                seen += 1.0;
            }
        }
        let next = plus(plus(velocity, apart, 0.5), plus(along, towards, 0.25), 1.0 / (seen + 1.0));
        sum += next.iter().map(|part| (part.abs() * 1024.0) as u32).sum::<u32>();
    }
    sum
}

/// Formats keys, puts them in order, and walks them.
pub fn map() -> u32 {
    let mut map = BTreeMap::new();
    for number in 0..black_box(KEYS) {
        map.insert(format!("key-{}-{number}", number * 7919 % 10_007), number);
    }
    map.values().fold(0, |hash, &value| hash.wrapping_mul(31).wrapping_add(value))
}

/// The pull of 1,024 stars on each other, worked out for four at a time, which a compiler makes SIMD of.
pub fn gravity() -> u32 {
    type Four = [f32; 4];
    let four = |first: u32, axis: usize| -> Four {
        [0, 1, 2, 3].map(|lane| scattered(first + lane, [37, 101, 211], 160)[axis])
    };
    let stars =
        (0..black_box(STARS)).step_by(4).map(|first| [0, 1, 2].map(|axis| four(first, axis)));
    let (stars, mut pulls) = (Vec::from_iter(stars), Vec::new());
    for own in &stars {
        let mut pull = [[0.0; 4]; 3];
        for other in stars.iter().flat_map(|it| (0..4).map(move |lane| it.map(|axis| axis[lane]))) {
            let gap: [Four; 3] = from_fn(|axis| from_fn(|lane| other[axis] - own[axis][lane]));
            let square: Four =
                from_fn(|lane| gap.iter().fold(1.0, |sum, it| sum + it[lane] * it[lane]));
            let strength: Four = from_fn(|lane| 1.0 / (square[lane] * square[lane].sqrt()));
            pull =
                from_fn(|axis| from_fn(|lane| pull[axis][lane] + gap[axis][lane] * strength[lane]));
        }
        pulls.push(pull);
    }
    black_box(pulls).as_flattened().as_flattened().iter().map(|it| (it.abs() * 1024.0) as u32).sum()
}

#[cfg(target_arch = "wasm32")]
mod hooks {
    #[link(wasm_import_module = "bench")]
    unsafe extern "C" {
        #[link_name = "Thing.first"]
        safe fn first(thing: &mut u64) -> u32;
        #[link_name = "Thing.push"]
        safe fn push(thing: u64, force: &[f32; 3]) -> u32;
        #[link_name = "tally.add"]
        safe fn tally(amount: u32);
    }

    #[unsafe(export_name = "bench.nothing")]
    extern "C" fn nothing() {}

    #[unsafe(export_name = "bench.pushes")]
    extern "C" fn pushes() {
        let mut thing = 0;
        first(&mut thing);
        (0..super::PUSHES).for_each(|_| _ = push(thing, &super::FORCE));
    }

    #[unsafe(export_name = "bench.flock")]
    extern "C" fn flock() {
        tally(super::flock());
    }

    #[unsafe(export_name = "bench.map")]
    extern "C" fn map() {
        tally(super::map());
    }

    #[unsafe(export_name = "bench.gravity")]
    extern "C" fn gravity() {
        tally(super::gravity());
    }
}
