//! Meshes and textures that mods make as they run.

use std::any::Any;
use std::rc::{Rc, Weak};

use towbar::{Call, Result};

use crate::charge::Charge;
use crate::idl::Geometry;
use crate::media::{Loaded, MeshData};
use crate::numbers::{self, each_within, invalid, linear};
use crate::quotas::MEDIA_MEMORY;
use crate::{Picture, Primitive, Surface, Vertex};

/// As for files.
const TEXTURE_SIDE: u32 = 4096;
const VERTICES: usize = 1 << 20;

/// What the smallest one counts for, so that there is an end to how many there are.
const LEAST_BYTES: usize = 16 << 10;

/// Each counts for as long as anything uses it, which may be after its handle has been released.
#[derive(Default)]
pub struct Made(Vec<(Weak<dyn Any>, Charge)>);

impl Made {
    pub fn sweep(&mut self) {
        self.0.retain(|(made, _)| made.strong_count() > 0);
    }

    /// Charges before `make` runs.
    fn add<T: 'static>(
        &mut self,
        call: &mut Call<'_>,
        bytes: usize,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<Rc<Loaded<T>>> {
        let counted = bytes.max(LEAST_BYTES);
        if call.ledger().require_room(call.caller(), &MEDIA_MEMORY, counted).is_err() {
            call.charge(self.0.len() as u64 * 4)?;
            self.sweep();
        }
        let charge = Charge::take(call, &MEDIA_MEMORY, counted)?;
        call.charge(bytes as u64 / 2)?;
        let mut loaded = Loaded::made("made", make()?.into());
        loaded.payer = Some(call.caller());
        let loaded = Rc::new(loaded);
        self.0.push((Rc::downgrade(&loaded) as _, charge));
        Ok(loaded)
    }

    pub fn texture(
        &mut self,
        call: &mut Call<'_>,
        size @ [width, height]: [u32; 2],
        pixels: &[u8],
    ) -> Result<Rc<Loaded<Picture>>> {
        if !size.iter().all(|side| (1..=TEXTURE_SIDE).contains(side)) {
            return Err(invalid(format!(
                "a texture has from 1 to {TEXTURE_SIDE} pixels each way, not {width} by {height}"
            )));
        }
        let (needed, given) = ((width * height * 4) as usize, pixels.len());
        if given != needed {
            return Err(invalid(format!(
                "{width} by {height} pixels take {needed} bytes, not {given}"
            )));
        }
        self.add(call, needed, || Ok(Picture { size, pixels: pixels.as_chunks().0.to_vec() }))
    }

    pub fn mesh(&mut self, call: &mut Call<'_>, given: Geometry) -> Result<Rc<Loaded<MeshData>>> {
        let count = given.positions.len();
        let corners = if given.indices.is_empty() { count } else { given.indices.len() };
        if !(3..=VERTICES).contains(&count) {
            return Err(invalid(format!("a mesh has from 3 to {VERTICES} positions, not {count}")));
        } else if corners % 3 != 0 {
            return Err(invalid(format!(
                "each triangle has three corners, and there are {corners}"
            )));
        }
        let lists = [
            ("normals", given.normals.len()),
            ("uvs", given.uvs.len()),
            ("colours", given.colours.len()),
        ];
        if let Some((name, length)) = lists.into_iter().find(|it| ![0, count].contains(&it.1)) {
            return Err(invalid(format!("there are {count} positions, but {length} `{name}`")));
        }
        self.add(call, count * size_of::<Vertex>() + corners * 4, || {
            if let Some(index) = given.indices.iter().find(|&&it| it as usize >= count) {
                return Err(invalid(format!("an index goes from 0 to {}, not {index}", count - 1)));
            }
            let checked = |at| {
                vertex(&given, at).map_err(|error| invalid(format!("at corner {at}, {error}")))
            };
            let vertices = (0..count).map(checked).collect::<Result<_>>()?;
            let indices =
                if given.indices.is_empty() { (0..count as u32).collect() } else { given.indices };
            Ok(MeshData::of(Primitive::new(vertices, indices, Surface::default())))
        })
    }
}

fn vertex(given: &Geometry, at: usize) -> Result<Vertex> {
    let normal = given.normals.get(at).map_or([0.0; 3], |it| it.to_array());
    let normal = glam::Vec3::from(each_within("each part of a normal", normal, -1e9, 1e9)?);
    let uv = given.uvs.get(at).map_or([0.0; 2], |it| it.to_array());
    let [red, green, blue, opacity] =
        given.colours.get(at).map_or(Ok([1.0; 4]), |&it| numbers::colour(it))?;
    let [red, green, blue] = linear([red, green, blue]);
    Ok(Vertex {
        uv: each_within("each part of a uv", uv, -1e6, 1e6)?,
        colour: [red, green, blue, opacity],
        ..Vertex::new(
            numbers::position(given.positions[at])?.into(),
            normal.normalize_or_zero().into(),
        )
    })
}
