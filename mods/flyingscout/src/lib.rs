//! A jetpack for the Scout. It burns while the player holds `vehicle.mod`.

mod looks;

use towbar::prelude::*;

/// How far the thrust rises or falls in a tick.
const RAMP: f32 = 0.03;
/// The push of each thruster at full thrust, in newtons.
const FORCE: f32 = 10_000.0;
const THRUSTERS: [Vec3; 2] = [Vec3::new(-1.8, 1.0, 0.0), Vec3::new(1.8, 1.0, 0.0)];
/// The twist against tilt and against spin, in newton metres for each radian.
const LEVELLING: f32 = 6_000.0;
const STEADYING: f32 = 2_500.0;
/// How far full throttle leans it forward, and the push against each metre a second of sideslip.
const LEAN: f32 = 0.7;
const KEEL: f32 = 1_800.0;

#[derive(Default, Fields)]
pub struct Jetpack {
    #[replicated]
    thrust: f32,
    /// What the client last told its player.
    shown_as_lit: bool,
}

#[component]
impl Component for Jetpack {
    fn pre_tick(&mut self, object: Object, _dt: f32) -> Result<()> {
        let change = if object.holds("vehicle.mod")? { RAMP } else { -RAMP };
        self.thrust = (self.thrust + change).clamp(0.0, 1.0);
        if self.thrust == 0.0 {
            return Ok(());
        }
        let body: Body = object.cast()?;
        let Transform { position, rotation, .. } = body.transform()?;
        let up = rotation * Vec3::Y;
        let power = settings::float("power").unwrap_or(1.0) as f32;
        for thruster in THRUSTERS {
            body.add_force(up * (self.thrust * FORCE * power), position + rotation * thruster)?;
        }
        let right = (rotation * Vec3::X).with_y(0.0);
        body.add_force(right * (body.velocity()?.dot(right) * -KEEL * self.thrust), position)?;
        let lean = Vec3::Y.cross(right) * (object.axis("vehicle.back", "vehicle.forward")? * LEAN);
        let correction =
            up.cross(Vec3::Y + lean) * LEVELLING - body.angular_velocity()? * STEADYING;
        body.add_torque(correction * self.thrust)
    }

    fn client_tick(&mut self, object: Object, _dt: f32) -> Result<()> {
        let is_lit = self.thrust > 0.0;
        if is_lit != self.shown_as_lit {
            self.shown_as_lit = is_lit;
            info!("{}'s jetpack is {}", object.name()?, if is_lit { "lit" } else { "out" });
        }
        Ok(())
    }
}

#[derive(Default)]
struct FlyingScout {
    looks: Companions<looks::Looks>,
}

#[export]
impl Mod for FlyingScout {
    fn start(&mut self) -> Result<()> {
        register::<Jetpack>()
    }

    fn client_update(&mut self, dt: f32) -> Result<()> {
        self.looks.update(dt)
    }
}
