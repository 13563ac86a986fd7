//! A pond in which a fish leaps four times a second. Run it with the folders of its mods, or with
//! none for those that the player has enabled.

mod generated {
    include!(concat!(env!("OUT_DIR"), "/mod.rs"));
}

use std::collections::BTreeMap;
use std::error::Error;

use generated::pond::{self, Fish, PondApi, hooks};
use towbar::catalog::{Catalog, Plan};
use towbar::tools::{Driven, Objects, Tools};
use towbar::{Call, Clock, Host, Options, Result, Side, TICK_SECONDS};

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

/// With these two, `towbar` can test and replay it too.
impl Driven for Pond {
    fn hash(&mut self) -> Result<u64> {
        Ok(self.0.keys().map(|fish| 1 << fish.0).sum())
    }

    fn describe(&mut self, objects: &mut Objects) -> Result {
        for (fish, &weight) in &self.0 {
            objects.set(&format!("Fish {}", fish.0), "weight", weight);
        }
        Ok(())
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut tools = Tools::connect()?;
    let plan = match std::env::args_os().skip(1) {
        paths if paths.len() > 0 => Plan::of_paths(paths),
        _ => Catalog::open(Catalog::default_home("pond")?)?.plan(),
    };
    let prepared = tools.prepare(&plan, pond::api(), Options::new());
    for skipped in prepared.mods().iter().filter_map(|found| found.skipped()) {
        eprintln!("error: {skipped}");
    }

    let mut pond = Pond((0..).map(Fish).zip([0.4, 2.5, 0.8, 3.1]).collect());
    let mut mods = Host::new(Side::Server, &prepared);
    mods.start(&mut pond);

    // By itself it ends after a second. A tool says when it ticks, and when it ends.
    let (mut clock, goes_on) = (Clock::new(), tools.is_driving() || tools.is_developing());
    while (goes_on || mods.current_tick() < 60) && tools.next_tick(&mut pond, &mut mods) {
        while !tools.is_driving() && clock.due().len() == 0 {
            std::thread::sleep(clock.until_next_tick());
        }
        let (tick, fish) = (mods.current_tick(), Fish(mods.current_tick() / 15));
        if tick % 15 == 0 && pond.0.contains_key(&fish) {
            mods.emit(&mut pond, &hooks::OnLeap { fish });
        }
        mods.tick(&mut pond, TICK_SECONDS);
        mods.take_log().iter().for_each(|line| println!("{line}"));
    }
    mods.stop(&mut pond);
    println!("{} fish are left in the pond", pond.0.len());
    Ok(())
}
