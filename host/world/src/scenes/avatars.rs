//! Avatars for the players after the first: copies of the level's own, beside it.

use std::sync::Arc;

use rapier3d::math::Vector;
use towbar::Result;

use super::levels::{Level, START};
use super::placing::{Root, frame_in_world};
use super::template::{ROOT, Template};
use crate::idl::Filter;
use crate::objects::Frame;
use crate::provenance::Source;
use crate::{Object, World, numbers, refused};

/// The starting grid, in metres: each place in a row, and from one row to the next behind it.
const COLUMNS: [f32; 5] = [0.0, 4.0, -4.0, 8.0, -8.0];
const ROWS: f32 = 8.0;

/// A place that is this close to an avatar is taken.
const ROOM: f32 = 3.5;

/// How far above the ground one starts, at least.
const CLEARANCE: f32 = 1.0;

impl World {
    /// There is none in a game whose fixtures have no avatar.
    pub(crate) fn make_avatar(&mut self) -> Result<Option<Object>> {
        let own = self.furnished_level().map(|level| self.copy_avatar(&level));
        // A save may outlast its level's file, or an object that the level's avatar names.
        own.filter(Result::is_ok).unwrap_or_else(|| {
            let bare = self.furnish(String::new(), Arc::new(Template::empty(self)));
            self.copy_avatar(&bare.map_err(refused)?)
        })
    }

    fn copy_avatar(&mut self, Level { template, avatar, .. }: &Level) -> Result<Option<Object>> {
        let Some(node) = avatar.as_ref().and_then(|id| template.with_id(id)) else {
            return Ok(None);
        };
        let (own, mut frames) = (&template.nodes[node], vec![None; template.nodes.len()]);
        frames[ROOT] = Some(template.nodes[ROOT].frame());
        let frame = self.free_place(frame_in_world(template, node, &mut frames))?;
        let is_free =
            |number: &u32| self.objects.with_id(&format!("{} {number}", own.id)).is_none();
        let number = (2..).find(is_free).unwrap_or_default();
        let (id, name) = (format!("{} {number}", own.id), format!("{} {number}", own.name));
        let root = Root::Copy { node, id: &id, name: &name, frame };
        let planned = self.plan(template, root).map_err(refused)?;
        self.require_room_for(&planned)?;
        self.sources.place(&id, Source::Avatar);
        self.make(planned);
        Ok(self.objects.with_id(&id))
    }

    /// Each of the level's markers, and then a grid that begins at `first`.
    fn free_place(&mut self, first: Frame) -> Result<Frame> {
        let taken = self.players.all_avatars().filter(|&avatar| self.objects.is_awake(avatar));
        let taken = Vec::from_iter(taken.filter_map(|avatar| self.objects.frame(avatar)));
        let is_free = |at: Vector| taken.iter().all(|it| it.position.distance(at) > ROOM);
        let mut markers = self.in_class(START).filter_map(|marker| self.objects.frame(marker));
        if let Some(marker) = markers.find(|marker| is_free(marker.position)) {
            return Ok(Frame { scale: first.scale, ..marker });
        }
        drop(markers);
        let rows = (0..).flat_map(|row| COLUMNS.map(|x| Vector::new(x, 0.0, row as f32 * ROWS)));
        for offset in rows.take(taken.len() * 4 + 1) {
            let mut position = first.position + first.rotation * offset;
            if !is_free(position) {
                continue;
            }
            // The ground may rise on the way there, and there may be a roof.
            let rise = CLEARANCE + offset.length() / 2.0;
            let (above, down) = (position + Vector::Y * rise, numbers::vec3(-Vector::Y));
            let hit =
                self.cast_ray(numbers::vec3(above), down, rise + CLEARANCE, &Filter::default())?;
            position.y = hit.map_or(position.y, |hit| position.y.max(hit.point.y + CLEARANCE));
            if is_free(position) {
                return Ok(Frame { position, ..first });
            }
        }
        Ok(first)
    }
}
