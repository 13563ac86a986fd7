//! A race through rings. A level has a `race`, and members of the class `ring` in their order.

mod board;
mod racer;

use towbar::prelude::*;

use racer::Racer;

/// One who has left stays in the standings only among so many.
const REMEMBERED: usize = 10;

/// The message that has a line for a client's log.
const ANNOUNCE: &str = "announce";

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
    /// Everyone in the race, the leader first.
    #[replicated]
    standings: Vec<Racer>,
    /// The best lap that has ever been flown on this level.
    #[replicated]
    #[unit("s")]
    best_lap: Option<f32>,
}

#[component]
impl Component for Race {
    fn ready(&mut self, _: Object) -> Result<()> {
        if instance::side() == Side::Server {
            self.best_lap = storage::get(&best_lap_key()?)?.and_then(|text| text.parse().ok());
        }
        Ok(())
    }
}

impl Race {
    fn place_of(&self, avatar: Object) -> Result<Option<usize>> {
        let id = avatar.id()?;
        Ok(self.standings.iter().position(|racer| racer.avatar == id))
    }

    fn laps(&self) -> Result<i64> {
        Ok(self.rules.map_or(Ok(Rules::default()), |rules| rules.read())?.laps)
    }

    /// One who returns goes on from where they were.
    fn enter(&mut self, avatar: Object) -> Result<()> {
        let new = Racer::new(avatar)?;
        match self.place_of(avatar)?.map(|place| &mut self.standings[place]) {
            Some(known) => (known.name, known.has_left) = (new.name, false),
            None => self.standings.push(new),
        }
        Ok(())
    }

    fn leave(&mut self, avatar: Object) -> Result<()> {
        self.place_of(avatar)?.into_iter().for_each(|place| self.standings[place].has_left = true);
        let mut places = 0..;
        self.standings
            .retain(|it| places.next() < Some(REMEMBERED) && it.rings > 0 || !it.has_left);
        Ok(())
    }

    /// Alone, a racer has the level start anew. Among others, they start from where they are.
    fn start_again(&mut self, avatar: Object) -> Result<()> {
        let finished = self.place_of(avatar)?.filter(|&it| self.standings[it].next_ring.is_none());
        match finished {
            None => Ok(()),
            Some(_) if Object::avatars()?.len() == 1 => {
                levels::load(&levels::current()?.ok_or("there is no level")?)
            }
            Some(place) => {
                self.standings.remove(place);
                self.enter(avatar)
            }
        }
    }

    fn pass_ring(&mut self, race: Object, signal: Signal) -> Result<()> {
        let (Some(avatar), laps) = (signal.other, self.laps()?) else { return Ok(()) };
        let racer = self.place_of(avatar)?.map(|place| &mut self.standings[place]);
        let Some(racer) = racer.filter(|it| it.next_ring == Some(signal.source)) else {
            return Ok(());
        };
        let (lap_time, racer) = (racer.pass(signal.source, laps)?, racer.clone());
        self.standings.sort_by_key(Racer::rank);
        lap_time
            .map_or(Ok(()), |seconds| self.finish_lap(avatar, racer.lap_times.len(), seconds))?;
        if racer.next_ring.is_none() {
            let text = format!("{} finished in {:.2} s", racer.name, racer.split);
            messages::send(ANNOUNCE, text.as_bytes(), Delivery::Reliable)?;
            race.emit("finished", Some(avatar), "")?;
        }
        Ok(())
    }

    fn finish_lap(&mut self, avatar: Object, lap: usize, seconds: f32) -> Result<()> {
        let is_best = self.best_lap.is_none_or(|best| seconds < best);
        if is_best {
            self.best_lap = Some(seconds);
            storage::set(&best_lap_key()?, &seconds.to_string())?;
        }
        let text =
            format!("lap {lap}: {seconds:.2} s{}", if is_best { ", a new best" } else { "" });
        messages::send_to(avatar, ANNOUNCE, text.as_bytes(), Delivery::Reliable)
    }
}

fn best_lap_key() -> Result<String> {
    Ok(format!("best lap on {}", levels::current()?.unwrap_or_default()))
}

fn in_each_race(change: fn(&mut Race, Object) -> Result<()>, avatar: Object) -> Result<()> {
    Object::having::<Race>()?
        .into_iter()
        .try_for_each(|it| it.change(|race| change(race, avatar))?)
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
    fn player_joined(&mut self, avatar: Object) -> Result<()> {
        in_each_race(Race::enter, avatar)
    }

    fn player_left(&mut self, avatar: Object) -> Result<()> {
        in_each_race(Race::leave, avatar)
    }

    fn message_received(&mut self, _: String, data: Vec<u8>, sender: Option<Object>) -> Result<()> {
        if instance::side() == Side::Client {
            info!("{}", String::from_utf8_lossy(&data));
        }
        sender.map_or(Ok(()), |avatar| in_each_race(Race::start_again, avatar))
    }
}
