//! Where one agent wants to go. It stays at its hive's height.

use towbar::prelude::*;

/// In metres a second.
const CRUISING_SPEED: f32 = 3.0;
const TOP_SPEED: f32 = 9.0;

/// How strongly each wish pulls.
const CIRCLING: f32 = 1.0;
const SPACING: f32 = 3.0;
const MATCHING: f32 = 0.4;
const FLEEING: f32 = 60.0;

/// `seen` has the position and velocity of each of its neighbours.
pub fn velocity(
    agent: &Agent,
    position: Vec3,
    seen: impl Iterator<Item = (Vec3, Vec3)>,
    threats: &[Threat],
    dt: f32,
) -> Vec3 {
    let around = Vec3::Y.cross(position - agent.hive).normalize_or_zero();
    let mut pull = (around * CRUISING_SPEED - agent.velocity) * CIRCLING;
    for (other, velocity) in seen {
        let away = position - other;
        pull += away * (SPACING / (away.length_squared() + 0.1));
        pull += (velocity - agent.velocity) * MATCHING;
    }
    for threat in threats {
        let away = position - threat.at;
        if away.length_squared() < threat.reach * threat.reach {
            pull += away.normalize_or_zero() * FLEEING;
        }
    }
    (agent.velocity + pull.with_y(0.0) * dt).clamp_length_max(TOP_SPEED)
}

/// The turn about y that points a nose, which is along -z, the way that it flies.
pub fn heading(velocity: Vec3) -> Quat {
    let halfway = Vec2::new(-velocity.x, velocity.length() - velocity.z).normalize_or(Vec2::X);
    Quat::from_xyzw(0.0, halfway.x, 0.0, halfway.y)
}
