//! Times several contestants in turns, so that a noisy machine slows them all alike.

use std::time::Instant;

/// Work that can be done a given number of times.
pub type Contestant<'a> = Box<dyn FnMut(u32) + 'a>;

/// What doing the work once costs.
#[derive(Clone, Copy)]
pub struct Cost {
    /// In the quickest round.
    pub nanoseconds: f64,
    /// In the last round, when every buffer has its size.
    pub allocations: f64,
}

pub fn race<const N: usize>(
    rounds: u32,
    repeats: u32,
    mut contestants: [Contestant<'_>; N],
) -> [Cost; N] {
    let mut costs = [Cost { nanoseconds: f64::INFINITY, allocations: 0.0 }; N];
    for _ in 0..rounds {
        for (contestant, cost) in contestants.iter_mut().zip(&mut costs) {
            let began = Instant::now();
            let heap = allocation_counter::measure(|| contestant(repeats));
            let elapsed = began.elapsed();
            let each = |total: f64| total / f64::from(repeats);
            cost.nanoseconds = cost.nanoseconds.min(each(elapsed.as_nanos() as f64));
            cost.allocations = each(heap.count_total as f64);
        }
    }
    costs
}
