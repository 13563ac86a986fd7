//! Holding a run to one core, to see whether its results depend on how threads take turns.

use anyhow::Result;

pub enum Cores {
    All,
    /// With a pool of one thread, in place of the usual one.
    One(rayon::ThreadPool),
}

impl Cores {
    /// None where there is only one, or a thread cannot be tied to one.
    pub fn one() -> Result<Option<Self>> {
        if !cfg!(target_os = "linux") || std::thread::available_parallelism()?.get() < 2 {
            return Ok(None);
        }
        Ok(Some(Self::One(pinned(|| rayon::ThreadPoolBuilder::new().num_threads(1).build())??)))
    }

    /// A thread that `work` starts stays on the same cores.
    pub fn run<R>(&self, work: impl FnOnce() -> R) -> Result<R> {
        if let Self::One(_) = self { pinned(work) } else { Ok(work()) }
    }

    pub fn in_pool<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        if let Self::One(pool) = self { pool.install(work) } else { work() }
    }
}

#[cfg(target_os = "linux")]
fn pinned<R>(work: impl FnOnce() -> R) -> Result<R> {
    use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};
    let (all, mut first) = (sched_getaffinity(None)?, CpuSet::new());
    first.set((0..CpuSet::MAX_CPU).find(|&core| all.is_set(core)).unwrap_or(0));
    sched_setaffinity(None, &first)?;
    let result = work();
    sched_setaffinity(None, &all)?;
    Ok(result)
}

#[cfg(not(target_os = "linux"))]
fn pinned<R>(work: impl FnOnce() -> R) -> Result<R> {
    Ok(work())
}
