//! Where mods have a say in what happens to a player's vehicle.

use towbar::{Host, Level, Quat, Result, Vec3};
use towbar_world::Object;

use crate::idl::{Controls, DrivingEvent, RightingEvent, Vehicle};
use crate::{Sandbox, stunts, vehicle};

impl Sandbox {
    pub(crate) fn offer_controls(&mut self, mods: &mut Host<Self>, avatar: Object) {
        let Some(design) = vehicle::design(&self.world, avatar) else { return };
        let vehicle::Controls { throttle, steering, brake } = design.controls;
        let asked = Controls { throttle, steering, brake };
        let mut driving = DrivingEvent::new(Vehicle(avatar.0), asked);
        let given =
            if mods.send(self, &mut driving) { driving.controls } else { Controls::default() };
        if given != asked {
            let axis = |it: f32| if it.is_nan() { 0.0 } else { it.clamp(-1.0, 1.0) };
            let (throttle, steering) = (axis(given.throttle), axis(given.steering));
            vehicle::set_controls(
                &mut self.world,
                avatar,
                vehicle::Controls { throttle, steering, brake: given.brake },
            );
        }
    }

    pub(crate) fn offer_righting(
        &mut self,
        mods: &mut Host<Self>,
        avatar: Object,
        (position, rotation): (Vec3, Quat),
    ) -> Result {
        let mut righting = RightingEvent::new(Vehicle(avatar.0), position, rotation);
        if mods.send(self, &mut righting)
            && let Err(why) =
                stunts::put(&mut self.world, avatar, righting.position, righting.rotation)
        {
            stunts::put(&mut self.world, avatar, position, rotation)?;
            mods.log(
                None,
                Level::Warn,
                format!("the place that a mod gave in `righting` was refused: {why}"),
            );
        }
        Ok(())
    }
}
