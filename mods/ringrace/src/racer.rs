//! One player's way through the rings.

use std::cmp::Reverse;

use towbar::prelude::*;

/// A line of the standings. Each racer has a clock of their own, which starts at the first ring.
#[derive(Clone, Default, Fields)]
pub struct Racer {
    /// The lasting id of their avatar, which also names one who has left.
    pub avatar: String,
    pub name: String,
    pub has_left: bool,
    /// The ring to fly through next, until they have finished.
    pub next_ring: Option<Object>,
    /// Which lap this is. It is 0 until the first ring.
    pub lap: i64,
    /// The time of each lap that is over.
    #[unit("s")]
    pub lap_times: Vec<f32>,
    /// The tick at which this lap began.
    pub lap_began: i64,
    /// How many rings they have passed, and their clock at the last of them.
    pub rings: i64,
    #[unit("s")]
    pub split: f32,
}

impl Racer {
    pub fn new(avatar: Object) -> Result<Self> {
        Ok(Self {
            avatar: avatar.id()?,
            name: avatar.player_name()?.unwrap_or_default(),
            next_ring: Object::in_class("ring")?.first().copied(),
            ..Self::default()
        })
    }

    pub fn seconds_in_lap(&self) -> f32 {
        if self.lap == 0 { 0.0 } else { (time::tick() as i64 - self.lap_began) as f32 / 60.0 }
    }

    /// Returns the time of the lap that this ends, if it does.
    pub fn pass(&mut self, ring: Object, laps: i64) -> Result<Option<f32>> {
        let (rings, seconds) = (Object::in_class("ring")?, self.seconds_in_lap());
        let place = rings.iter().position(|&it| it == ring).ok_or("the ring is gone")?;
        (self.rings, self.split) = (self.rings + 1, self.lap_times.iter().sum::<f32>() + seconds);
        self.next_ring = Some(rings[(place + 1) % rings.len()]);
        if place > 0 {
            return Ok(None);
        }
        let ended = (self.lap > 0).then_some(seconds);
        self.lap_times.extend(ended);
        self.next_ring.take_if(|_| self.lap >= laps);
        (self.lap, self.lap_began) = ((self.lap + 1).min(laps), time::tick() as i64);
        Ok(ended)
    }

    /// The least is the leader's.
    pub fn rank(&self) -> impl Ord + use<> {
        (Reverse(self.rings), (self.split * 1000.0) as i64)
    }
}
