//! The force and the torque on a joint. rapier keeps an impulse for each row of a joint, but only
//! after it has made the rows independent of each other; the same steps lead back to real axes.

use rapier3d::prelude::*;

/// What a unit of a row's impulse does at the anchor.
#[derive(Clone, Copy)]
struct Row {
    force: Vector,
    torque: Vector,
    impulse: f32,
    /// Such a row is taken out of those that follow it.
    is_unbounded: bool,
}

/// The impulse and the angular impulse of the last substep.
pub fn impulses(joint: &ImpulseJoint, bodies: &RigidBodySet) -> (Vector, Vector) {
    let (data, ends) = (&joint.data, [&bodies[joint.body1()], &bodies[joint.body2()]]);
    let (frame, own) =
        (ends[0].position() * data.local_frame1, ends[1].position() * data.local_frame2);
    if !data.coupled_axes.is_empty() {
        let along = (own.translation - frame.translation).normalize_or_zero();
        return (along * (data.motors[0].impulse + data.limits[0].impulse), Vector::ZERO);
    }
    let row = |axis: usize, impulse: f32, turn: f32, is_unbounded: bool| {
        let direction = frame.rotation * Vector::AXES[axis % 3];
        let (force, torque) =
            if axis < 3 { (direction, Vector::ZERO) } else { (Vector::ZERO, direction * turn) };
        Row { force, torque, impulse, is_unbounded }
    };
    // In rapier's order: turns, and then moves.
    let of = |mask: JointAxesMask| {
        [3, 4, 5, 0, 1, 2].into_iter().filter(move |axis| mask.bits() >> axis & 1 == 1)
    };
    let locked = of(data.locked_axes).map(|axis| row(axis, joint.impulses[axis], 0.5, true));
    let limited = of(data.limit_axes).map(|axis| row(axis, data.limits[axis].impulse, 1.0, false));
    let mut rows = Vec::from_iter(locked.chain(limited));
    let dot = |one: &Row, other: &Row| -> f32 {
        let at = |body: &RigidBody| {
            let (mass, arm) = (body.mass_properties(), own.translation - body.center_of_mass());
            let [turn, other_turn] = [one, other].map(|row| arm.cross(row.force) + row.torque);
            one.force.dot(mass.effective_inv_mass * other.force)
                + turn.dot(mass.effective_world_inv_inertia.mul_vec(other_turn))
        };
        ends.into_iter().filter(|body| body.is_dynamic()).map(at).sum()
    };
    for first in 0..rows.len() {
        let (earlier, size) = (rows[first], dot(&rows[first], &rows[first]));
        for later in rows[first + 1..].iter_mut().filter(|_| earlier.is_unbounded && size > 0.0) {
            let share = dot(later, &earlier) / size;
            (later.force, later.torque) =
                (later.force - earlier.force * share, later.torque - earlier.torque * share);
        }
    }
    rows.extend(of(data.motor_axes).map(|axis| row(axis, data.motors[axis].impulse, 1.0, false)));
    rows.iter().fold(Default::default(), |sum: (Vector, Vector), it| {
        (sum.0 + it.force * it.impulse, sum.1 + it.torque * it.impulse)
    })
}
