//! Point and spot lights, and who has the sky: from code, or from the components `light` and `sky`.

mod sky;

use std::collections::BTreeMap;

use glam::Vec3;
use towbar::{Host, Level, ModIndex, Result};
use towbar_world::{Angles, EngineComponent, World, described};

pub use sky::{Daylight, SkyFields};

use crate::Stage;
use crate::held::Held;
use crate::nodes::Mount;
use crate::numbers::{each_within, linear, within};
use crate::quotas::LIGHTS;

described! {
    /// Whether a light shines all around, or in a cone along its -z.
    pub enum Beam { Point = "point", Spot = "spot" }
}

described! {
    /// A lamp. It casts no shadows. For several, put objects below this one.
    pub struct LightFields {
        /// Whether it shines all around, or in a cone along its -z.
        kind: Beam = Beam::Point,
        /// Red, green and blue in sRGB.
        colour: [f32; 3] = [1.0, 0.85, 0.65] => range(0.0, 1.0),
        /// At 1 it is about as bright as the sun 1 m away, and at 100, 10 m away.
        brightness: f32 = 20.0 => range(0.0, 1e5),
        /// Where it has faded to nothing.
        range: f32 = 20.0 => unit("m") range(0.1, 1000.0),
        /// From the middle of a spot's cone to its edge.
        angle: f32 = 0.6 => unit("rad") range(0.01, 1.5),
        /// How much of that angle fades out.
        softness: f32 = 0.5 => range(0.0, 1.0),
        /// The width of the glow that is drawn around it.
        halo: f32 = 0.0 => unit("m") range(0.0, 100.0),
        /// Where it is, on the object's axes.
        offset: [f32; 3] = [0.0; 3] => unit("m") range(-1e5, 1e5),
        /// Its turn on them.
        rotation: Angles = Angles::default() => unit("rad"),
        /// Whether it shines.
        visible: bool = true,
    }
}

impl EngineComponent for LightFields {
    const NAME: &'static str = "light";
}

/// A light that shines in this frame.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Lamp {
    /// In the world.
    pub position: [f32; 3],
    /// In linear light, from 0 to 1.
    pub colour: [f32; 3],
    /// What multiplies that. At 1 it is about as bright as the sun 1 m away.
    pub brightness: f32,
    /// Where it has faded to nothing, in metres.
    pub range: f32,
    /// The width of its glow, in metres.
    pub halo: f32,
    /// None for one that shines all around.
    pub cone: Option<Cone>,
}

/// Where a spot light shines.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Cone {
    /// Of length 1.
    pub direction: [f32; 3],
    /// From that, in radians: where it begins to fade, and where it ends.
    pub angles: [f32; 2],
}

pub struct LightState {
    pub mount: Mount,
    /// Its `offset` and `rotation` are in the mount.
    pub fields: LightFields,
}

impl LightState {
    pub fn new(kind: Beam, tint: towbar::Vec3, strength: f32, reach: f32) -> Result<Self> {
        let (colour, brightness, range) = (colour(tint)?, brightness(strength)?, range(reach)?);
        let fields = LightFields { kind, colour, brightness, range, ..Default::default() };
        Ok(Self { mount: Mount::ORIGIN, fields })
    }
}

pub fn colour(given: towbar::Vec3) -> Result<[f32; 3]> {
    each_within("each part of a colour", given.to_array(), 0.0, 1.0)
}

pub fn brightness(given: f32) -> Result<f32> {
    within("a light's brightness", given, 0.0, 1e5)
}

pub fn range(given: f32) -> Result<f32> {
    within("a light's range", given, 0.1, 1000.0)
}

pub fn angle(given: f32) -> Result<f32> {
    within("a spot's angle, in radians,", given, 0.01, 1.5)
}

#[derive(Default)]
pub struct Lighting {
    pub lights: Held<LightState>,
    pub skies: Held<SkyFields>,
    /// The revisions of the two components that the next two were made from.
    seen: [Option<u64>; 2],
    /// Each with the mod whose files have made its object.
    of_objects: Vec<(Option<ModIndex>, LightState)>,
    levels_sky: SkyFields,
}

impl Lighting {
    pub fn forget_components(&mut self) {
        self.seen = [None; 2];
    }

    pub fn follow_components<G: 'static>(&mut self, world: &World, mods: &Host<G>) {
        self.follow_sky(world);
        let revision = world.revision::<LightFields>();
        if self.seen[0].replace(revision) != Some(revision) {
            let light = |object| {
                let fields: LightFields = world.component(object)?;
                let mount = Mount::on(object, fields.offset, fields.rotation);
                Some((
                    world.author(object).and_then(|id| mods.find(id)),
                    LightState { mount, fields },
                ))
            };
            self.of_objects = world.having::<LightFields>().into_iter().filter_map(light).collect();
        }
    }

    pub fn follow_sky(&mut self, world: &World) {
        let revision = world.revision::<SkyFields>();
        if self.seen[1].replace(revision) != Some(revision) {
            let newest = world.having::<SkyFields>().pop();
            self.levels_sky = newest.and_then(|it| world.component(it)).unwrap_or_default();
        }
    }
}

impl Stage {
    /// The key of the sky that is used, unless that is the level's, and what it is like.
    pub(crate) fn sky(&self) -> (Option<u64>, &SkyFields) {
        let held = self.lighting.skies.iter();
        let last = held.max_by_key(|&(key, owner, _)| (self.place_of(owner), key));
        last.map_or((None, &self.lighting.levels_sky), |(key, _, sky)| (Some(key), sky))
    }

    /// Those of objects, and then those that mods hold, oldest first.
    pub(crate) fn lamps(&self, world: &World) -> Vec<(Option<ModIndex>, Lamp)> {
        let of_objects = self.lighting.of_objects.iter().map(|(owner, light)| (*owner, light));
        let held = self.lighting.lights.iter().map(|(_, owner, light)| (Some(owner), light));
        let lamp = |(owner, LightState { mount, fields }): (_, &LightState)| {
            let place = self.mounted(world, mount).filter(|_| fields.visible)?;
            let &LightFields { brightness, range, halo, angle, softness, .. } = fields;
            let cone = (fields.kind == Beam::Spot).then(|| Cone {
                direction: (place.rotation * Vec3::NEG_Z).into(),
                angles: [angle * (1.0 - softness), angle],
            });
            let (position, colour) = (place.position.into(), linear(fields.colour));
            Some((owner, Lamp { position, colour, brightness, range, halo, cone }))
        };
        of_objects.chain(held).filter_map(lamp).collect()
    }

    /// As many of each mod's as its quota allows.
    pub(crate) fn fitting_lamps<G: 'static>(&self, world: &World, mods: &mut Host<G>) -> Vec<Lamp> {
        let (limit, mut counts) = (mods.ledger().limit(&LIGHTS), BTreeMap::new());
        let fitting = self.lamps(world).into_iter().filter_map(|(owner, lamp)| {
            (*counts.entry(owner).and_modify(|it| *it += 1).or_insert(1) <= limit).then_some(lamp)
        });
        let fitting = fitting.collect();
        mods.ledger().clear(&LIGHTS);
        for (owner, count) in counts {
            mods.ledger().set(owner, &LIGHTS, count.min(limit) as usize);
            if let Some(owner) = owner.filter(|_| count > limit) {
                let text = format!("not all lights shine: {}", mods.ledger().rule(&LIGHTS));
                mods.log_folded(owner, Level::Warn, &text);
            }
        }
        fitting
    }
}
