//! Sheep follow their neighbours, so a flock moves as one.

use towbar::prelude::*;

/// How far a sheep looks, in pixels.
const SIGHT: f32 = 260.0;

#[derive(Default)]
struct Flocking;

#[export]
impl Mod for Flocking {
    fn server_tick(&mut self, dt: f32) -> Result<()> {
        let (closeness, mut loose) = (settings::float("closeness")? as f32, Vec::new());
        for sheep in Sheep::all()? {
            if !sheep.is_folded()? {
                loose.push((sheep, sheep.position()?, sheep.velocity()?));
            }
        }
        for &(sheep, position, velocity) in &loose {
            let near = loose.iter().filter(|other| other.1.distance(position) < SIGHT);
            let pulls =
                near.map(|other| (other.1 - position) * closeness + (other.2 - velocity) * 1.5);
            let (sum, count) =
                pulls.fold((Vec2::ZERO, 0.0), |(sum, count), it| (sum + it, count + 1.0));
            sheep.nudge(sum / count * dt)?;
        }
        Ok(())
    }
}
