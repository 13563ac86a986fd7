//! A pond in which a fish leaps four times a second. Run it with the folders of its mods, or with
//! none for those that the player has enabled.

mod generated {
    include!(concat!(env!("OUT_DIR"), "/mod.rs"));
}

use std::collections::BTreeMap;

use generated::pond::{self, Fish, PondApi, hooks};
use towbar::catalog::{Catalog, DevLink, Plan, Problem};
use towbar::{Call, Clock, Host, Prepared, Result, Side};

/// The weight of each fish. Mods get handles, which the host checks, and never these keys.
struct Pond(BTreeMap<Fish, f32>);

impl PondApi for Pond {
    fn fish_all(&mut self, _: &mut Call<'_>) -> Result<Vec<Fish>> {
        Ok(self.0.keys().copied().collect())
    }

    fn fish_weight(&mut self, _: &mut Call<'_>, this: Fish) -> Result<f32> {
        Ok(self.0[&this])
    }

    fn fish_catch(&mut self, call: &mut Call<'_>, this: Fish) -> Result {
        self.0.remove(&this);
        call.retire(this);
        Ok(())
    }
}

fn main() -> Result<(), Problem> {
    let plan = match std::env::args_os().skip(1) {
        paths if paths.len() > 0 => Plan::of_paths(paths),
        _ => Catalog::open(Catalog::default_home("pond")?)?.plan(),
    };
    let prepared = Prepared::new(&plan, pond::api());
    for skipped in prepared.mods().iter().filter_map(|found| found.skipped()) {
        eprintln!("error: {skipped}");
    }

    let mut pond = Pond((0..).map(Fish).zip([0.4, 2.5, 0.8, 3.1]).collect());
    let mut mods = Host::new(Side::Server, &prepared);
    mods.start(&mut pond);

    // Under `towbar dev` it runs until it is interrupted.
    let (mut clock, mut dev) = (Clock::new(), DevLink::from_environment());
    while mods.current_tick() < 60 || dev.is_some() {
        std::thread::sleep(clock.until_next_tick());
        if let Some(dev) = &mut dev
            && let Some(next) = dev.next_plan(&plan)
        {
            let refusal = mods.reload(&mut pond, &prepared.next(&next)).err();
            dev.answer(refusal.as_ref().map(|it| it.message()))?;
        }
        for dt in clock.due() {
            let (tick, fish) = (mods.current_tick(), Fish(mods.current_tick() / 15));
            if tick % 15 == 0 && pond.0.contains_key(&fish) {
                mods.emit(&mut pond, &hooks::OnLeap { fish });
            }
            mods.tick(&mut pond, dt);
        }
        mods.take_log().iter().for_each(|line| println!("{line}"));
    }
    mods.stop(&mut pond);
    println!("{} fish are left in the pond", pond.0.len());
    Ok(())
}
