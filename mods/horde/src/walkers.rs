//! Where walkers appear, and how they close in without crowding.

use towbar::prelude::*;
use towbar::world::{Character, Filter};

const MOST: i64 = 120;
/// In metres: how far out a wave starts, how much room a walker wants, and how far it reaches.
const RING: f32 = 45.0;
const ELBOW_ROOM: f32 = 2.0;
const REACH: f32 = 2.6;
const HEEDED: usize = 3;
/// The health that one walker takes in a second, and the speed that runs it down.
const BITE: f32 = 0.08;
const RAMMING: f32 = 8.0;
const FALLING: Vec3 = Vec3::new(0.0, -6.0, 0.0);

/// What has come of a tick's meetings with the players.
#[derive(Default)]
pub struct Clash {
    pub harm: f32,
    pub run_down: Vec<Object>,
}

pub fn surround(middle: Vec3, count: i64) -> Result<()> {
    let (walker, count) = (Blueprint::load("Horde/Walker")?, count.min(MOST));
    let ground = Filter { layers: vec!["ground".into()], ..Filter::default() };
    for place in 0..count {
        let turn = Quat::from_rotation_y(std::f32::consts::TAU * place as f32 / count as f32);
        let above = (middle + turn * Vec3::NEG_Z * (RING + 8.0 * random::unit())).with_y(500.0);
        if let Some(hit) = physics::cast_ray(above, Vec3::NEG_Y, 1000.0, &ground)? {
            walker.spawn("Walker", hit.point + Vec3::Y * 1.4)?;
        }
    }
    Ok(())
}

pub fn chase(all: &[Object], players: &[Object], speed: f32, dt: f32) -> Result<Clash> {
    let positions =
        all.iter().map(|it| Ok(it.transform()?.position)).collect::<Result<Vec<_>>>()?;
    let seen = |it: &Object| {
        Ok((it.transform()?.position, it.cast::<Body>()?.velocity()?.length() > RAMMING))
    };
    let players = players.iter().map(seen).collect::<Result<Vec<_>>>()?;
    let (nearest, mut clash) =
        (search::nearest(&positions, ELBOW_ROOM, HEEDED as u32)?, Clash::default());
    for ((&walker, &position), nearest) in
        all.iter().zip(&positions).zip(nearest.chunks_exact(HEEDED))
    {
        let closest = players.iter().min_by_key(|(at, _)| position.distance(*at) as u32);
        let &(prey, is_ramming) = closest.ok_or("there is no player")?;
        let (onward, is_there) =
            ((prey - position).with_y(0.0).normalize_or(Vec3::X), position.distance(prey) < REACH);
        match (is_there, is_ramming) {
            (true, true) => clash.run_down.push(walker),
            (true, false) => clash.harm += BITE * dt,
            _ => {}
        }
        let others =
            nearest.iter().filter(|&&it| it != NOBODY).map(|&it| position - positions[it as usize]);
        let apart: Vec3 = others
            .map(|away| away.with_y(0.0).normalize_or_zero() * (ELBOW_ROOM - away.length()))
            .sum();
        let way = (if is_there { apart } else { onward + apart }).clamp_length_max(1.0);
        walker.teleport(position, Quat::from_rotation_y(math::atan2(-onward.x, -onward.z)))?;
        walker.cast::<Character>()?.walk((way * speed + FALLING) * dt)?;
    }
    Ok(clash)
}
