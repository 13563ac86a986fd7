//! How much mods may use. `docs/limits.md` explains each.

/// A game's limits on its mods. None is a time, so that a run repeats on any machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
#[non_exhaustive]
pub struct Limits {
    /// The fuel that an instance gets each tick, and each frame, unless its manifest asks.
    pub fuel: u64,
    /// The most fuel that a manifest may ask for.
    pub max_fuel: u64,
    /// The fuel a tick of all the mods on a side together.
    pub total_fuel: u64,
    /// The memory of an instance, unless its manifest asks.
    pub memory_mib: u32,
    /// The most memory that a manifest may ask for.
    pub max_memory_mib: u32,
    /// The memory of all the mods on a side together.
    pub total_memory_mib: u32,
    /// The handles to resources that an instance may hold.
    pub resources: u32,
    /// The callbacks that an instance may have given.
    pub callbacks: u32,
    /// The events that an instance's calls may raise in one tick.
    pub events_per_tick: u32,
    /// What a mod may keep in its storage on a side.
    pub storage_kib: u32,
    /// The fuel of one call to a script.
    pub script_fuel: u64,
    /// The memory of one instance of a script.
    pub script_memory_mib: u32,
    /// The work that physics does in a step for one mod's bodies. All together get twice as much.
    pub physics_fuel: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            fuel: 10_000_000,
            max_fuel: 100_000_000,
            total_fuel: 200_000_000,
            memory_mib: 64,
            max_memory_mib: 1024,
            total_memory_mib: 4096,
            resources: 65_536,
            callbacks: 16_384,
            events_per_tick: 1024,
            storage_kib: 1024,
            script_fuel: 10_000_000,
            script_memory_mib: 16,
            physics_fuel: 300_000_000,
        }
    }
}
