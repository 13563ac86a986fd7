//! The `character` component: a kinematic body that walks.

use rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier3d::prelude::*;
use towbar::{Result, TICK_SECONDS, Vec3};

use super::colliders::HasCollider;
use super::effort::Effort;
use super::large_boxes::Clipping;
use super::mesh_parts::Way;
use super::object_of;
use crate::changes::Mover;
use crate::idl::Movement;
use crate::objects::{Frame, alive};
use crate::{EngineComponent, Object, World, invalid, numbers};

/// The longest single move, in metres.
const STRIDE: f32 = 100.0;

/// The gap that it keeps from what it touches, in metres.
const GAP: f32 = 0.01;

crate::described! {
    /// Lets a kinematic body `walk`, with the shape of its own collider.
    pub struct CharacterFields {
        /// The steepest slope that it climbs.
        max_slope: f32 = 0.8 => unit("rad") range(0.0, 1.57),
        /// The highest step that it takes.
        step_height: f32 = 0.3 => unit("m") range(0.0, 10.0),
        /// How far it is pulled down to the ground, as it goes down a slope or a step.
        snap: f32 = 0.2 => unit("m") range(0.0, 10.0),
        /// Whether it pushes dynamic bodies, with its body's mass.
        pushes: bool = true,
        /// Whether it stood on something after its last move.
        grounded: bool = false,
    }
}

impl EngineComponent for CharacterFields {
    const NAME: &'static str = "character";
    const REQUIRES: &'static [&'static str] = &["body", "collider"];
}

impl CharacterFields {
    fn controller(&self) -> KinematicCharacterController {
        let length = |metres: f32| (metres > 0.0).then_some(CharacterLength::Absolute(metres));
        let step = |max_height| CharacterAutostep {
            max_height,
            min_width: CharacterLength::Absolute(0.1),
            include_dynamic_bodies: false,
        };
        KinematicCharacterController {
            offset: CharacterLength::Absolute(GAP),
            autostep: length(self.step_height).map(step),
            max_slope_climb_angle: self.max_slope,
            min_slope_slide_angle: self.max_slope,
            snap_to_ground: length(self.snap),
            ..KinematicCharacterController::default()
        }
    }
}

impl World {
    pub(crate) fn is_character(&self, object: Object) -> bool {
        self.components.stored::<CharacterFields>(object).is_some()
    }

    /// Moves a character as far as it can go, along walls and up steps and slopes.
    pub fn walk(&mut self, object: Object, motion: Vec3) -> Result<Movement> {
        let motion = numbers::vector("motion", motion, STRIDE)?;
        self.simulation().sync_colliders();
        let fields = self
            .components
            .stored::<CharacterFields>(object)
            .filter(|_| self.physics.kinematic.contains_key(&object));
        let fields =
            fields.ok_or_else(|| invalid("only a `character` with a kinematic `body` walks"))?;
        let (frame, mass) = (alive(self.objects.frame(object))?, alive(self.mass(object))?);
        let &HasCollider { handle, offset, .. } = alive(self.objects.part(object))?;
        let (body, layers) = (alive(self.objects.body_handle(object))?, &self.physics.layers);
        let (own, from) = (self.physics.rapier.colliders[handle].shape(), frame.pose() * offset);
        // It may slide to any side.
        let reach = motion.length() + fields.step_height.max(fields.snap) + 2.0 * GAP;
        let effort = Effort::of(Some(own), Way::within(own.compute_aabb(&from).loosened(reach)));
        let is_met =
            |other, collider: &Collider| effort.admits(collider, layers.meet(handle, other));
        let filter =
            QueryFilter::new().exclude_sensors().exclude_rigid_body(body).predicate(&is_met);
        let PhysicsWorld { broad_phase, bodies, colliders, .. } = &mut self.physics.rapier;
        let (shape, controller, mut met) =
            (colliders[handle].shared_shape().clone(), fields.controller(), Vec::new());
        let mut queries = broad_phase.as_query_pipeline_mut(&Clipping, bodies, colliders, filter);
        let done =
            controller.move_shape(TICK_SECONDS, &queries.as_ref(), &*shape, &from, motion, |it| {
                met.push(it)
            });
        let whole = effort.require_whole();
        if fields.pushes && whole.is_ok() {
            controller.solve_character_collision_impulses(
                TICK_SECONDS,
                &mut queries,
                &*shape,
                mass,
                &met,
            );
        }
        let mut touched =
            Vec::from_iter(met.iter().map(|it| object_of(colliders[it.handle].user_data)));
        self.unpaid_fuel += effort.fuel();
        whole?;
        touched.sort();
        touched.dedup();
        let moved = if done.translation.is_finite() { done.translation } else { Vector::ZERO };
        self.simulation().move_to(
            object,
            Frame { position: frame.position + moved, ..frame }.clamped(),
            Mover::Hand,
        );
        self.set_component(object, &CharacterFields { grounded: done.grounded, ..fields })?;
        Ok(Movement { moved: numbers::vec3(moved), grounded: done.grounded, touched })
    }
}
