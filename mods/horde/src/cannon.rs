//! The player's weapon. It takes aim by itself at what is ahead, and fires on a key.

use towbar::prelude::*;
use towbar::world::Filter;

use crate::Siege;

/// On the player's axes.
pub const MOUNT: Vec3 = Vec3::new(0.0, 1.55, 0.3);
const RANGE: f32 = 60.0;
/// The cosine of how far it swings to each side.
const SWING: f32 = 0.7;
const LOADING_TICKS: i64 = 12;

impl Siege {
    /// Returns the walker that it has hit.
    pub fn work_cannon(&mut self, player: Object, walkers: &[Object]) -> Result<Option<Object>> {
        let Transform { position, rotation, .. } = player.transform()?;
        let (muzzle, ahead) = (position + rotation * MOUNT, rotation * Vec3::NEG_Z);
        let mut aim = ahead * RANGE;
        self.target = None;
        for &walker in walkers {
            let way = walker.transform()?.position - muzzle;
            if way.length() < aim.length() && way.normalize_or_zero().dot(ahead) > SWING {
                (aim, self.target) = (way, Some(walker));
            }
        }
        self.loading = (self.loading - 1).max(0);
        if self.loading > 0 || !player.holds("horde.fire")? {
            return Ok(None);
        }
        let hit = physics::cast_ray(
            muzzle,
            aim,
            RANGE,
            &Filter { except: Some(player), ..Filter::default() },
        )?;
        self.impact = hit.as_ref().map_or(muzzle + aim, |hit| hit.point);
        (self.shots, self.loading) = (self.shots + 1, LOADING_TICKS);
        Ok(hit.map(|hit| hit.object).filter(|object| walkers.contains(object)))
    }
}
