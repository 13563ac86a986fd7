//! What the scripts that one mod pays for have used.

#[derive(Default)]
pub struct ScriptUse {
    /// Ever. It is a part of the mod's `fuel_used`.
    pub fuel: u64,
    pub memory_bytes: u64,
    /// How many are on the compiled tier.
    pub compiled: usize,
    tick: u64,
    in_tick: TickFuel,
}

/// What fuel is spent on.
#[derive(Clone, Copy)]
pub enum Work {
    Instantiating,
    /// A call in a script's first tick.
    FirstCall,
    LaterCall,
}

/// By [`Work`].
#[derive(Clone, Copy, Default)]
pub struct TickFuel([u64; 3]);

impl TickFuel {
    pub fn in_all(self) -> u64 {
        self.0.iter().sum()
    }

    pub fn in_calls(self) -> u64 {
        self.in_first_calls() + self.0[Work::LaterCall as usize]
    }

    pub fn in_first_calls(self) -> u64 {
        self.0[Work::FirstCall as usize]
    }
}

impl ScriptUse {
    pub fn in_tick(&self, tick: u64) -> TickFuel {
        if tick == self.tick { self.in_tick } else { TickFuel::default() }
    }

    pub fn spend(&mut self, tick: u64, work: Work, fuel: u64) {
        (self.in_tick, self.tick) = (self.in_tick(tick), tick);
        self.in_tick.0[work as usize] += fuel;
        self.fuel += fuel;
    }
}
