//! The `vehicle` component: wheels under a body, and the drivetrain that turns controls into forces.

use serde::Deserialize;
use towbar_world::{
    EngineComponent, Object, Suspension, WheelInput, WheelMount, World, require_range,
};

use crate::idl::Controls;

const MAX_WHEELS: usize = 32;

/// The speed at which the steering turns half as far, in metres a second.
const HALF_STEERING_SPEED: f32 = 12.0;

/// The part of the brakes that holds back a vehicle that is not being driven.
const ENGINE_BRAKING: f32 = 0.08;

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object of fields")]
pub struct Design {
    wheels: Vec<WheelDesign>,
    #[serde(default)]
    suspension: Suspension,
    #[serde(default)]
    drivetrain: Drivetrain,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object of fields")]
struct WheelDesign {
    position: [f32; 3],
    radius: f32,
    #[serde(default)]
    driven: bool,
    #[serde(default)]
    steers: bool,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object of fields")]
struct Drivetrain {
    force: f32,
    top_speed: f32,
    brake_force: f32,
    steering_angle: f32,
}

impl EngineComponent for Design {
    const NAME: &'static str = "vehicle";
    const REQUIRES: &'static [&'static str] = &["body"];

    fn check(&self) -> Result<(), String> {
        if self.wheels.len() > MAX_WHEELS {
            return Err(format!("a vehicle has at most {MAX_WHEELS} wheels"));
        }
        for wheel in &self.wheels {
            wheel
                .position
                .iter()
                .try_for_each(|&part| require_range("position", part, -100.0..=100.0))?;
            require_range("radius", wheel.radius, 0.01..=10.0)?;
        }
        self.suspension.check()?;
        require_range("force", self.drivetrain.force, 0.0..=1e8)?;
        require_range("top_speed", self.drivetrain.top_speed, 0.0..=500.0)?;
        require_range("brake_force", self.drivetrain.brake_force, 0.0..=1e8)?;
        require_range("steering_angle", self.drivetrain.steering_angle, 0.0..=1.5)
    }

    fn attach(&self, world: &mut World, object: Object) {
        let mounts = self
            .wheels
            .iter()
            .map(|wheel| WheelMount { position: wheel.position, radius: wheel.radius });
        world.add_wheels(object, mounts, self.suspension);
        world.set_data(object, self.clone());
        world.set_data(object, Controls::default());
    }
}

impl Design {
    fn wheel_inputs(&self, controls: Controls, speed: f32) -> Vec<WheelInput> {
        let Drivetrain { force, top_speed, brake_force, steering_angle } = self.drivetrain;
        let driven = self.wheels.iter().filter(|wheel| wheel.driven).count() as f32;
        // The engine's push fades as the vehicle nears its top speed in that direction.
        let reserve =
            (1.0 - speed * controls.throttle.signum() / top_speed.max(0.01)).clamp(0.0, 1.0);
        let drive = if controls.brake { 0.0 } else { force * controls.throttle * reserve };
        let brake = brake_force * if controls.brake { 1.0 } else { ENGINE_BRAKING };
        let steering =
            controls.steering * steering_angle / (1.0 + speed.abs() / HALF_STEERING_SPEED);
        let input = |wheel: &WheelDesign| WheelInput {
            drive: if wheel.driven { drive / driven } else { 0.0 },
            brake: if drive == 0.0 { brake / self.wheels.len() as f32 } else { 0.0 },
            steering: if wheel.steers { steering } else { 0.0 },
        };
        self.wheels.iter().map(input).collect()
    }
}

pub fn speed(world: &World, vehicle: Object) -> f32 {
    world.local_velocity(vehicle).map_or(0.0, |velocity| -velocity.z)
}

pub fn take_player_input(world: &mut World) {
    let Some(avatar) = world.avatar() else { return };
    let holds = |action: &str| world.holds(avatar, action).unwrap_or(false);
    let axis = |plus: &str, minus: &str| f32::from(holds(plus)) - f32::from(holds(minus));
    let asked = Controls {
        throttle: axis("vehicle.forward", "vehicle.back"),
        steering: axis("vehicle.left", "vehicle.right"),
        brake: holds("vehicle.brake"),
    };
    if let Some(controls) = world.data_mut(avatar) {
        *controls = asked;
    }
}

pub fn drive_all(world: &mut World, dt: f32) {
    for object in world.objects().collect::<Vec<_>>() {
        if let (Some(design), Some(&controls)) = (world.data::<Design>(object), world.data(object))
        {
            let inputs = design.wheel_inputs(controls, speed(world, object));
            world.drive_wheels(object, &inputs, dt);
        }
    }
}
