//! A race through rings. A level has a `race`, and members of the class `ring` in their order.

mod board;

use towbar::prelude::*;

/// How a race is run. Levels can share one file of these.
#[derive(Fields)]
struct Rules {
    /// How many laps make a race.
    #[range(1..=99)]
    laps: i64,
}

impl Default for Rules {
    fn default() -> Self {
        Self { laps: 3 }
    }
}

/// Makes its level a race. A lap begins and ends at the first ring.
#[derive(Default, Fields)]
pub struct Race {
    /// Without any, a race has three laps.
    #[replicated]
    rules: Option<Data<Rules>>,
    /// The ring to fly through next.
    #[replicated]
    next_ring: Option<Object>,
    /// Which lap this is. It is 0 until the first ring.
    #[replicated]
    lap: i64,
    /// The time of each lap that is over.
    #[replicated]
    #[unit("s")]
    lap_times: Vec<f32>,
    /// The best lap that has ever been flown on this level.
    #[replicated]
    #[unit("s")]
    best_lap: Option<f32>,
    /// The tick at which this lap began.
    #[replicated]
    lap_began: i64,
}

#[component]
impl Component for Race {
    fn ready(&mut self, _: Object) -> Result<()> {
        if instance::side() == Side::Server {
            self.next_ring = Object::in_class("ring")?.first().copied();
            self.best_lap = storage::get(&best_lap_key()?)?.and_then(|text| text.parse().ok());
        }
        Ok(())
    }
}

impl Race {
    fn pass_ring(&mut self, race: Object, signal: Signal) -> Result<()> {
        let Some(racer) = signal.other.filter(|_| self.next_ring == Some(signal.source)) else {
            return Ok(());
        };
        if !racer.is_avatar()? {
            return Ok(());
        }
        let rings = Object::in_class("ring")?;
        let place =
            rings.iter().position(|&ring| ring == signal.source).ok_or("the ring is gone")?;
        self.next_ring = Some(rings[(place + 1) % rings.len()]);
        if place == 0 { self.cross_line(race, racer) } else { Ok(()) }
    }

    fn laps(&self) -> Result<i64> {
        Ok(self.rules.map_or(Ok(Rules::default()), |rules| rules.read())?.laps)
    }

    fn cross_line(&mut self, race: Object, racer: Object) -> Result<()> {
        let now = time::tick() as i64;
        let seconds = (now - std::mem::replace(&mut self.lap_began, now)) as f32 / 60.0;
        if self.lap > 0 {
            self.finish_lap(racer, seconds)?;
        }
        if self.lap < self.laps()? {
            self.lap += 1;
            return Ok(());
        }
        self.next_ring = None;
        announce(racer, format!("finished in {:.2} s", self.lap_times.iter().sum::<f32>()))?;
        race.emit("finished", Some(racer), "")
    }

    fn finish_lap(&mut self, racer: Object, seconds: f32) -> Result<()> {
        self.lap_times.push(seconds);
        let is_best = self.best_lap.is_none_or(|best| seconds < best);
        if is_best {
            self.best_lap = Some(seconds);
            storage::set(&best_lap_key()?, &seconds.to_string())?;
        }
        announce(
            racer,
            format!(
                "lap {}: {seconds:.2} s{}",
                self.lap,
                if is_best { ", a new best" } else { "" }
            ),
        )
    }
}

fn best_lap_key() -> Result<String> {
    Ok(format!("best lap on {}", levels::current()?.unwrap_or_default()))
}

fn announce(racer: Object, text: String) -> Result<()> {
    messages::send_to(racer, "announce", text.as_bytes(), Delivery::Reliable)
}

#[derive(Default)]
struct RingRace {
    boards: Companions<board::Board>,
}

#[export]
impl Mod for RingRace {
    fn start(&mut self) -> Result<()> {
        register_asset::<Rules>()?;
        register::<Race>()?;
        on_signal("pass_ring", Race::pass_ring)
    }

    fn client_update(&mut self, dt: f32) -> Result<()> {
        self.boards.update(dt)
    }
}

#[export]
impl StageHooks for RingRace {
    fn button_pressed(&mut self, name: String) -> Result<()> {
        messages::send(&name, &[], Delivery::Reliable)
    }
}

#[export]
impl WorldHooks for RingRace {
    fn message_received(&mut self, name: String, data: Vec<u8>, _: Option<Object>) -> Result<()> {
        match &*name {
            board::AGAIN => levels::load(&levels::current()?.ok_or("there is no level")?)?,
            _ => info!("{}", String::from_utf8_lossy(&data)),
        }
        Ok(())
    }
}
