//! The work that takes an SDK: crossings from a native library, and transforms out and back.

use towbar::prelude::*;

#[derive(Default)]
struct Worker {
    things: Vec<(Thing, Place)>,
    total: u32,
}

#[export]
impl Mod for Worker {
    fn start(&mut self) -> Result<()> {
        self.things = Vec::from_iter(Thing::all()?.into_iter().map(|it| (it, Place::default())));
        Ok(())
    }
}

#[export]
impl BenchHooks for Worker {
    fn nothing(&mut self) -> Result<()> {
        Ok(())
    }

    fn weighed(&mut self, _: Thing, amount: u32) -> Result<()> {
        self.total = self.total.wrapping_add(amount);
        Ok(())
    }

    /// It changes any amount but 0.
    fn weighing(&mut self, event: &mut WeighingEvent) -> Result<()> {
        self.total = self.total.wrapping_add(event.amount);
        event.amount *= 2;
        Ok(())
    }

    fn pushes(&mut self) -> Result<()> {
        let thing = Thing::first()?;
        (0..1000).try_for_each(|_| thing.push(Vec3::new(1.0, 2.0, 3.0)))
    }

    fn by_channel(&mut self) -> Result<()> {
        let mut all = places::fetch()?;
        all[0].position.x += 1.0;
        places::store(&all)
    }

    fn by_calls(&mut self) -> Result<()> {
        for (thing, place) in &mut self.things {
            *place = thing.exchange(*place)?;
        }
        Ok(())
    }
}
