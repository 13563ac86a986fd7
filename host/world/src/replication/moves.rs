//! Where objects have moved to, into changes and out of them. A move is a byte of flags, and then
//! the floats of its position and rotation, of its scale unless that is 1, and of its local frame
//! unless that is the same.

use rapier3d::math::{Rotation, Vector};
use towbar::Result;
use towbar::replication::damaged;

use super::Replication;
use super::batches::Batches;
use super::values::next_number;
use crate::Object;
use crate::changes::{Change, TRANSFORM};
use crate::objects::{Frame, Objects, Placement};

const HAS_SCALE: u8 = 1;
const HAS_LOCAL: u8 = 2;

#[inline]
fn write_floats<const N: usize>(floats: [f32; N], out: &mut Vec<u8>) {
    out.extend_from_slice(floats.map(f32::to_le_bytes).as_flattened());
}

#[inline]
fn read_floats<const N: usize>(rest: &mut &[u8]) -> Result<[f32; N]> {
    let bytes = rest.split_off(..4 * N).ok_or_else(|| damaged("a move is cut short"))?;
    Ok(std::array::from_fn(|at| f32::from_le_bytes(bytes.as_chunks().0[at])))
}

#[inline]
fn write_frame(frame: &Frame, has_scale: bool, out: &mut Vec<u8>) {
    let ([x, y, z], [i, j, k, w]) = (frame.position.to_array(), frame.rotation.to_array());
    write_floats([x, y, z, i, j, k, w], out);
    if has_scale {
        write_floats(frame.scale.to_array(), out);
    }
}

#[inline]
fn read_frame(has_scale: bool, rest: &mut &[u8]) -> Result<Frame> {
    let [x, y, z, rotation @ ..] = read_floats::<7>(rest)?;
    let scale = if has_scale { read_floats(rest)?.into() } else { Vector::ONE };
    Frame { position: Vector::new(x, y, z), rotation: Rotation::from_array(rotation), scale }
        .received()
}

/// Those that have `moved` come oldest first.
pub fn pack_moves(
    objects: &Objects,
    moved: impl Iterator<Item = Object>,
    room: usize,
    add: &mut impl FnMut(Change<'_>),
) {
    let mut batches = Batches::new(room, |bytes: Vec<u8>| add(Change::Moves(bytes[..].into())));
    for object in moved {
        let Some(Placement { local, world }) = objects.placement(object) else {
            continue;
        };
        let has_scale = world.scale != Vector::ONE || local.scale != Vector::ONE;
        let has_local = local != world;
        batches.add(object, |out| {
            out.push(u8::from(has_scale) * HAS_SCALE + u8::from(has_local) * HAS_LOCAL);
            write_frame(world, has_scale, out);
            if has_local {
                write_frame(local, has_scale, out);
            }
        });
    }
    batches.finish();
}

impl Replication {
    /// `now` is this side's tick.
    pub(super) fn take_moves(
        &mut self,
        objects: &mut Objects,
        mut rest: &[u8],
        stamp: Option<u64>,
        now: u64,
    ) -> Result {
        let (mut object, early) = (Object(0), stamp.map_or(0, |it| it.saturating_sub(now + 1)));
        while !rest.is_empty() {
            object.0 = object.0.wrapping_add(next_number(&mut rest)?);
            let flags = *rest.split_off_first().ok_or_else(|| damaged("a move is cut short"))?;
            let world = read_frame(flags & HAS_SCALE != 0, &mut rest)?;
            let local = match flags & HAS_LOCAL {
                0 => world,
                _ => read_frame(flags & HAS_SCALE != 0, &mut rest)?,
            };
            // A datagram may overtake the making of its object.
            if stamp.is_none()
                || objects.motion(object).is_some() && self.admits((object, TRANSFORM, 0), stamp)
            {
                objects.follow_server(object, Placement::new(local, world), early);
            }
        }
        Ok(())
    }
}
