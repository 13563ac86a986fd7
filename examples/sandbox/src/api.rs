//! `sandbox.idl`.

use towbar::{Call, ErrorKind, Result};
use towbar_world::Body;

use crate::idl::{Controls, SandboxApi, Vehicle, Wheel};
use crate::{Sandbox, vehicle};

impl SandboxApi for Sandbox {
    fn is_vehicle(&mut self, this: Body) -> bool {
        vehicle::design(&self.world, this.into()).is_some()
    }

    fn vehicle_speed(&mut self, _: &mut Call<'_>, this: Vehicle) -> Result<f32> {
        Ok(vehicle::speed(&self.world, this.into()))
    }

    fn vehicle_wheels(&mut self, _: &mut Call<'_>, this: Vehicle) -> Result<Vec<Wheel>> {
        let wheels = self.world.wheels(this.into());
        Ok(wheels
            .map(|it| Wheel { centre: it.centre, radius: it.radius, grounded: it.grounded })
            .collect())
    }

    fn vehicle_controls(&mut self, _: &mut Call<'_>, this: Vehicle) -> Result<Controls> {
        let own = vehicle::design(&self.world, this.into()).map(|design| design.controls.clone());
        let vehicle::Controls { throttle, steering, brake } = own.unwrap_or_default();
        Ok(Controls { throttle, steering, brake })
    }

    fn vehicle_set_controls(&mut self, _: &mut Call<'_>, this: Vehicle, value: Controls) -> Result {
        if ![value.throttle, value.steering].iter().all(|axis| axis.abs() <= 1.0) {
            return Err(ErrorKind::InvalidArgument.because("throttle and steering go from -1 to 1"));
        }
        let Controls { throttle, steering, brake } = value;
        vehicle::set_controls(
            &mut self.world,
            this.into(),
            vehicle::Controls { throttle, steering, brake },
        );
        Ok(())
    }
}
