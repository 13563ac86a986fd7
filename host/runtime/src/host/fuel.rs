//! Allowances of fuel, and the reserve in which what is not used is kept.

/// How many periods' worth of unused fuel is kept.
const RESERVE: i64 = 10;

/// How many ticks' worth starting gets.
const START: i64 = 100;

/// Each has an allowance of its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lane {
    Tick,
    Frame,
    /// Starting, entering a world and stopping.
    Start,
    /// A hook of the game's own, or a callback, which may come in a pause.
    Request,
    /// The same with a `@budget`.
    Budget,
}

pub const LANES: usize = 5;

impl Lane {
    pub const ALL: [Self; LANES] =
        [Self::Tick, Self::Frame, Self::Start, Self::Request, Self::Budget];
}

/// One tick, frame, start or request.
#[derive(Clone, Copy)]
pub struct Period {
    pub lane: Lane,
    pub number: u64,
}

#[derive(Clone, Copy)]
pub struct Allowance {
    per_period: i64,
    capacity: i64,
    period: u64,
    pub left: i64,
    /// In the period that it was last opened for.
    used: i64,
}

impl Allowance {
    /// It starts with a full reserve.
    pub fn new(lane: Lane, per_tick: u64) -> Self {
        let per_tick = per_tick.min(1 << 48) as i64;
        let (per_period, reserve) =
            if lane == Lane::Start { (per_tick * START, 0) } else { (per_tick, RESERVE) };
        let capacity = per_period * (1 + reserve);
        Self { per_period, capacity, period: 0, left: capacity, used: 0 }
    }

    /// Just so much, and no more however long it waits.
    pub fn once(fuel: i64, period: u64) -> Self {
        Self { per_period: 0, capacity: fuel, period, left: fuel, used: 0 }
    }

    /// Adds what has been earned since it was last used, so that an idle mod costs nothing.
    #[inline]
    pub fn open(&mut self, period: u64) {
        if period != self.period {
            let is_refilled = self.left >= self.capacity - self.per_period;
            self.left = if is_refilled { self.capacity } else { self.left_in(period) };
            (self.period, self.used) = (period, 0);
        }
    }

    #[cold]
    fn left_in(&self, period: u64) -> i64 {
        let periods = period.abs_diff(self.period).min(1 << 20) as i64;
        self.capacity.min(self.left.saturating_add(self.per_period.saturating_mul(periods)))
    }

    #[inline]
    pub fn spend(&mut self, fuel: i64) {
        self.left -= fuel;
        self.used += fuel;
    }

    pub fn used_in(&self, period: u64) -> i64 {
        if period == self.period { self.used } else { 0 }
    }

    #[inline]
    pub fn is_into_reserve(&self) -> bool {
        self.used > self.per_period && self.per_period > 0
    }

    pub fn capacity(&self) -> i64 {
        self.capacity
    }

    pub fn per_period(&self) -> i64 {
        self.per_period
    }
}
