//! The lab's scenario. Its neighbours do the same in the other languages, line for line.

mod lifetimes;
mod shapes;
mod values;

use towbar::prelude::*;

fn check(name: &str, holds: bool) {
    info!("{} {name}", if holds { "ok" } else { "BAD" });
}

fn refused<T>(result: Result<T>, kind: ErrorKind) {
    match result {
        Err(error) if error.kind() == kind => info!("refused {}", error.message()),
        _ => info!("BAD refusal"),
    }
}

#[derive(Default)]
struct Scenario {
    second: Option<Subscription>,
    thing: Option<Thing>,
}

#[export]
impl Mod for Scenario {
    fn server_tick(&mut self, _dt: f32) -> Result<()> {
        match (time::tick(), self.thing) {
            (0, _) => {
                let anchor = Thing::make("anchor")?;
                values::all(anchor)?;
                shapes::values(anchor)?;
                shapes::calls(anchor)?;
                refused(bench::refuse(), ErrorKind::NotFound);
                refused(bench::client_only(), ErrorKind::WrongSide);
                refused(bench::secret(), ErrorKind::MissingCapability);
                lifetimes::classes()?;
                lifetimes::resources()?;
                let thing = Thing::make("watched")?;
                lifetimes::watch(thing, "first")?;
                self.second = Some(lifetimes::watch(thing, "second")?);
                self.thing = Some(thing);
                lifetimes::watch(thing, "third")?;
                bench::signal(5)?;
                info!("signalled");
            }
            (1, _) => self.second.take().into_iter().for_each(Subscription::cancel),
            (2, Some(thing)) => {
                thing.destroy()?;
                refused(lifetimes::watch(thing, "late"), ErrorKind::DeadHandle);
            }
            (3, _) => Thing::forget()?,
            _ => return bench::refuse().map(drop),
        }
        Ok(())
    }
}

#[export]
impl LabHooks for Scenario {
    fn use_channels(&mut self, thing: Thing, stale: Slot) -> Result<()> {
        let slot = spots::slot_of(thing)?.ok_or("it has no slot")?;
        check("slot", slot.index == stale.index && spots::object_in(slot)? == Some(thing));
        check("stale slot", spots::object_in(stale)?.is_none());
        let mut all = spots::fetch()?;
        for (spot, generation) in all.iter_mut().zip(&*spots::generations()?) {
            (spot.at.y, spot.heat) = (-2.0, spot.heat + generation);
        }
        refused(spots::store(&all[1..]), ErrorKind::InvalidArgument);
        spots::store(&all)?;
        pings::receive()?.iter().for_each(|ping| info!("ping {}", ping.number));
        info!("sent {}", pings::send(&[Ping { number: 7 }, Ping { number: 8 }])?);
        Ok(())
    }

    fn damage(&mut self, event: &mut DamageEvent) -> Result<()> {
        shapes::damage(event)
    }

    fn tuning(&mut self, it: &mut TuningEvent) -> Result<()> {
        (it.low, it.on, it.pitch, it.step, it.gain) = (-it.low, true, 440.0, -it.step, 2.0);
        Ok(())
    }

    fn on_signal(&mut self, number: u32) -> Result<()> {
        info!("signal {number}");
        Ok(())
    }

    fn on_gift(&mut self, token: Token) -> Result<()> {
        info!("gift {}", token.value()?);
        Ok(())
    }

    fn describe(
        &mut self,
        small: i8,
        tree: Tree,
        thing: Thing,
        label: String,
        large: f64,
    ) -> Result<Vec<String>> {
        check("hook", large == f64::MAX && tree.at.z == 3.0 && tree.note.is_none());
        let numbers = format!("{small} {} {}", tree.rows[0][0], label.len());
        Ok(vec![tree.name, thing.name()?, numbers, String::new()])
    }

    fn vote(&mut self, round: u32) -> Result<bool> {
        if round == 2 { Err("Undecided".into()) } else { Ok(round == 1) }
    }
}
