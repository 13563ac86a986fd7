//! Catches each leaping fish that weighs over a kilogram.

use towbar::prelude::*;

#[derive(Default)]
struct Angler;

#[export]
impl Mod for Angler {}

#[export]
impl PondHooks for Angler {
    fn on_leap(&mut self, fish: Fish) -> Result<()> {
        let weight = fish.weight()?;
        if weight > 1.0 {
            fish.catch()?;
            info!("caught a fish of {weight} kg; {} are left", Fish::all()?.len());
        }
        Ok(())
    }
}
