//! A hive's midges on the client: one batch, whose copies move with their objects.

use towbar::prelude::*;

use crate::Hive;

const TINTS: [Vec4; 2] = [Vec4::new(2.6, 1.5, 0.2, 1.0), Vec4::new(0.3, 2.0, 2.6, 1.0)];

/// The midges are drawn for as long as this is held.
pub struct Cloud {
    _batch: Batch,
}

impl Companion for Cloud {
    type Of = Hive;

    /// A hive makes its midges as it appears, so they are there by now.
    fn new(_: Object) -> Result<Self> {
        let batch = Batch::create(&Mesh::load("swarm_res/meshes/Midge.glb")?)?;
        // Those that are refused are another hive's.
        let slots = Vec::from_iter(
            Object::in_class("midge")?.into_iter().filter_map(|midge| batch.add(midge).ok()),
        );
        let mut all = instances::fetch()?;
        for slot in slots {
            let copy = &mut all[slot.index as usize];
            (copy.tint, copy.scale) =
                (TINTS[usize::from(slot.index % 5 == 0)], Vec3::splat(1.0 + random::unit()));
        }
        instances::store(&all)?;
        Ok(Self { _batch: batch })
    }

    fn show(&mut self, _: Object, _: Hive, _dt: f32) -> Result<()> {
        Ok(())
    }
}
