//! The `body` component: a box that collides, and that physics moves unless it is fixed.

use rapier3d::prelude::*;
use serde::Deserialize;
use towbar::Side;

use super::HasBody;
use crate::{EngineComponent, Object, World, require_range};

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object of fields")]
pub struct BodySpec {
    fixed: bool,
    size: [f32; 3],
    mass: f32,
    centre_of_mass: [f32; 3],
    friction: f32,
    drag: f32,
    spin_drag: f32,
}

impl Default for BodySpec {
    fn default() -> Self {
        Self {
            fixed: false,
            size: [1.0; 3],
            mass: 10.0,
            centre_of_mass: [0.0; 3],
            friction: 0.6,
            drag: 0.0,
            spin_drag: 0.0,
        }
    }
}

impl EngineComponent for BodySpec {
    const NAME: &'static str = "body";

    fn check(&self) -> Result<(), String> {
        self.size.iter().try_for_each(|&side| require_range("size", side, 0.01..=100_000.0))?;
        self.centre_of_mass
            .iter()
            .try_for_each(|&it| require_range("centre_of_mass", it, -100.0..=100.0))?;
        require_range("mass", self.mass, 0.01..=10_000_000.0)?;
        require_range("friction", self.friction, 0.0..=10.0)?;
        require_range("drag", self.drag, 0.0..=100.0)?;
        require_range("spin_drag", self.spin_drag, 0.0..=100.0)
    }

    fn attach(&self, world: &mut World, object: Object) {
        let Some(transform) = world.transform(object).filter(|_| world.side == Side::Server) else {
            return;
        };
        let [x, y, z, ..] = transform.to_array();
        let kind = if self.fixed { RigidBodyType::Fixed } else { RigidBodyType::Dynamic };
        let body = RigidBodyBuilder::new(kind).translation(Vector::new(x, y, z));
        let half = Vector::from_array(self.size) / 2.0;
        let mut mass = MassProperties::from_cuboid(1.0, half);
        mass.set_mass(self.mass, true);
        mass.local_com = Vector::from_array(self.centre_of_mass);
        let collider = ColliderBuilder::cuboid(half.x, half.y, half.z)
            .friction(self.friction)
            .mass_properties(mass);
        let (handle, _) = world
            .physics
            .0
            .insert(body.linear_damping(self.drag).angular_damping(self.spin_drag), collider);
        world.insert_part(object, HasBody(handle));
    }
}
