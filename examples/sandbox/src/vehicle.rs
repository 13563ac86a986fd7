//! The `vehicle` component: wheels under a body, and the drivetrain that turns controls into forces.

use towbar::Result;
use towbar_world::{EngineComponent, Object, Suspension, WheelInput, WheelMount, World, described};

/// The speed at which the steering turns half as far, in metres a second.
const HALF_STEERING_SPEED: f32 = 12.0;

/// The part of the brakes that holds back a vehicle that is not being driven.
const ENGINE_BRAKING: f32 = 0.08;

/// With the brakes on in a full turn: how freely the wheels that do not steer slip sideways, and the
/// part of the brakes that lets go.
const DRIFT: f32 = 0.9;
const DRIFT_RELEASE: f32 = 0.8;

described! {
    /// Wheels under a body. Its nose points along -z.
    pub struct Design {
        /// Its wheels.
        wheels: Vec<WheelDesign> = Vec::new() => at_most(32),
        /// Its springs and tyres.
        suspension: Suspension = Suspension::default(),
        /// Its engine, brakes and steering. Without them, it is a trailer.
        drivetrain: Drivetrain = Drivetrain::default(),
        /// How quickly it levels out and follows the steering while the player has it in the air.
        air_control: f32 = 0.0 => unit("1/s") range(0.0, 60.0),
        /// The resource path of a wheel with a radius of 1, whose axle is x.
        wheel_mesh: String = "sandbox_res/meshes/Wheel.glb".into(),
        /// How far behind it the game's camera is.
        chase_distance: f32 = 7.5 => unit("m") range(1.0, 200.0),
        /// What its driver asks of it, on the server.
        controls: Controls = Controls::default() => live(),
        /// Along its nose, on the server.
        speed: f32 = 0.0 => unit("m/s") read_only(),
        /// What a client needs to draw it and sound it.
        shown: Shown = Shown::default() => computed() unreliable(),
    }
}

described! {
    /// A vehicle as of the last tick, roughly.
    pub struct Shown {
        /// Along its nose.
        speed: f32 = 0.0 => unit("m/s"),
        /// In whatever direction it is moving.
        pace: f32 = 0.0 => unit("m/s"),
        /// From full reverse to full ahead.
        throttle: f32 = 0.0,
        /// How far the wheels that steer are turned to the left.
        steering: f32 = 0.0 => unit("rad"),
        /// The length of each wheel's spring.
        springs: Vec<f32> = Vec::new() => unit("m"),
    }
}

described! {
    /// A wheel.
    pub struct WheelDesign {
        /// The top of its spring, on the body's axes.
        position: [f32; 3] = [0.0; 3] => unit("m") range(-100.0, 100.0),
        /// From the hub to the ground.
        radius: f32 = 0.4 => unit("m") range(0.01, 10.0),
        /// Whether the engine turns it.
        driven: bool = false,
        /// Whether the steering does.
        steers: bool = false,
    }
}

described! {
    /// An engine, brakes and steering.
    pub struct Drivetrain {
        /// The push of the engine from a standstill.
        force: f32 = 0.0 => unit("N") range(0.0, 1e8),
        /// The speed at which that has faded to nothing.
        top_speed: f32 = 0.0 => unit("m/s") range(0.0, 500.0),
        /// The hold of the brakes.
        brake_force: f32 = 0.0 => unit("N") range(0.0, 1e8),
        /// How far the wheels turn at a standstill.
        steering_angle: f32 = 0.0 => unit("rad") range(0.0, 1.5),
    }
}

described! {
    /// What a driver asks for.
    pub struct Controls {
        /// From full reverse to full ahead.
        throttle: f32 = 0.0 => range(-1.0, 1.0),
        /// From full right to full left.
        steering: f32 = 0.0 => range(-1.0, 1.0),
        /// Whether the brakes are on.
        brake: bool = false,
    }
}

impl EngineComponent for Design {
    const NAME: &'static str = "vehicle";
    const REQUIRES: &'static [&'static str] = &["body"];

    fn apply(&self, earlier: Option<&Self>, world: &mut World, object: Object) {
        if earlier.is_none_or(|it| it.wheels != self.wheels || it.suspension != self.suspension) {
            let mount = |wheel: &WheelDesign| WheelMount::new(wheel.position, wheel.radius);
            world.set_wheels(object, self.wheels.iter().map(mount), &self.suspension);
        }
        world.set_data(object, Some(self.clone()));
    }

    fn detach(world: &mut World, object: Object) {
        world.set_wheels(object, [], &Suspension::default());
        world.set_data(object, None::<Self>);
    }

    fn refresh(&mut self, world: &World, object: Object) {
        self.controls = design(world, object).map(|it| it.controls.clone()).unwrap_or_default();
        self.speed = speed(world, object);
    }
}

pub fn design(world: &World, vehicle: Object) -> Option<&Design> {
    world.data::<Option<Design>>(vehicle)?.as_ref()
}

pub fn set_controls(world: &mut World, vehicle: Object, controls: Controls) {
    if let Some(Some(Design { controls: own, .. })) = world.data_mut(vehicle) {
        *own = controls;
    }
}

impl Design {
    fn steering(&self, speed: f32) -> f32 {
        self.controls.steering * self.drivetrain.steering_angle
            / (1.0 + speed.abs() / HALF_STEERING_SPEED)
    }

    fn wheel_inputs(&self, speed: f32) -> Vec<WheelInput> {
        let controls = &self.controls;
        let Drivetrain { force, top_speed, brake_force, .. } = self.drivetrain;
        let driven = self.wheels.iter().filter(|wheel| wheel.driven).count() as f32;
        // The engine's push fades as the vehicle nears its top speed in that direction.
        let reserve =
            (1.0 - speed * controls.throttle.signum() / top_speed.max(0.01)).clamp(0.0, 1.0);
        let drive = if controls.brake { 0.0 } else { force * controls.throttle * reserve };
        let brake = brake_force
            * if controls.brake {
                1.0 - DRIFT_RELEASE * controls.steering.abs()
            } else {
                ENGINE_BRAKING
            };
        let steering = self.steering(speed);
        let input = |wheel: &WheelDesign| {
            let mut input = WheelInput::default();
            input.drive = if wheel.driven { drive / driven } else { 0.0 };
            input.brake = if drive == 0.0 { brake / self.wheels.len() as f32 } else { 0.0 };
            input.steering = if wheel.steers { steering } else { 0.0 };
            if controls.brake && !wheel.steers {
                input.slide = DRIFT * controls.steering.abs();
            }
            input
        };
        self.wheels.iter().map(input).collect()
    }
}

pub fn speed(world: &World, vehicle: Object) -> f32 {
    world.local_velocity(vehicle).map_or(0.0, |velocity| -velocity.z)
}

pub fn take_player_input(world: &mut World) {
    let asked = |world: &World, avatar: Object| -> Result<Controls> {
        Ok(Controls {
            throttle: world.axis(avatar, "vehicle.back", "vehicle.forward")?,
            steering: world.axis(avatar, "vehicle.right", "vehicle.left")?,
            brake: world.holds(avatar, "vehicle.brake")?,
        })
    };
    for avatar in world.avatars() {
        asked(world, avatar).into_iter().for_each(|it| set_controls(world, avatar, it));
    }
}

pub fn drive_all(world: &mut World, dt: f32) {
    for object in world.having::<Design>() {
        if let Some(inputs) = design(world, object).map(|it| it.wheel_inputs(speed(world, object)))
        {
            world.drive_wheels(object, &inputs, dt);
        }
    }
}

/// The numbers are rounded, so that nothing is sent of a vehicle at rest.
pub fn show_all(world: &mut World) {
    let rough = |value: f32| (value * 128.0).round() / 128.0 + 0.0;
    for object in world.having::<Design>() {
        let (Some(own), speed) = (design(world, object), speed(world, object)) else { continue };
        let shown = Shown {
            speed: rough(speed),
            pace: rough(
                world
                    .motion(object)
                    .map_or(0.0, |[it, _]| glam::Vec3::from(it.to_array()).length()),
            ),
            throttle: own.controls.throttle,
            steering: rough(own.shown.steering + (own.steering(speed) - own.shown.steering) * 0.5),
            springs: world.wheels(object).map(|wheel| rough(wheel.spring)).collect(),
        };
        if shown != own.shown {
            world.set_component(object, &Design { shown, ..own.clone() }).ok();
        }
    }
}
