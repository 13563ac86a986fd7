//! What the game itself adds to a frame: hills, wheels, the engine's sound and the speedometer.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Quat, Vec2, Vec3};
use towbar::Host;
use towbar_stage::{
    Anchor, Audio, Content, Element, Figure, Pattern, Placed, Playing, Prop, Show, Stage,
};
use towbar_world::{Object, Transform, World};

use crate::terrain::{self, Terrain};
use crate::vehicle::Design;
use crate::{Sandbox, landscape};

const ENGINE: &str = "sandbox_res/sounds/Engine.wav";
const GEARS: f32 = 4.0;

#[derive(Default)]
pub struct Looks {
    fraction: f32,
    vehicles: BTreeMap<Object, Rolling>,
    hills: BTreeMap<Object, ((Terrain, Vec2), Vec<Figure>)>,
    engine: Option<Arc<Audio>>,
}

struct Rolling {
    design: Design,
    wheel: Figure,
    /// In metres.
    rolled: f32,
}

impl Looks {
    /// It loads with no window too, so that the log is the same.
    pub fn follow(
        &mut self,
        stage: &mut Stage,
        world: &World,
        mods: &mut Host<Sandbox>,
        dt: f32,
        fraction: f32,
    ) {
        let earlier = std::mem::take(&mut self.vehicles);
        for object in world.having::<Design>() {
            let Some(design) = world.component::<Design>(object) else { continue };
            let wheel = stage.figure(world, mods, object, &design.wheel_mesh);
            let rolled =
                earlier.get(&object).map_or(0.0, |it| it.rolled % 1e4) + design.shown.speed * dt;
            self.vehicles.insert(object, Rolling { design, wheel, rolled });
        }
        (self.fraction, self.engine) = (fraction, stage.audio(mods, ENGINE));
    }

    pub fn props(&mut self, world: &World) -> Vec<Prop> {
        let (mut earlier, mut props) = (std::mem::take(&mut self.hills), Vec::new());
        for object in world.grounds() {
            let made_of = world.component(object).zip(terrain::size(world, object));
            let Some((made_of, transform)) = made_of.zip(world.transform(object)) else { continue };
            let kept = earlier.remove(&object).filter(|it| it.0 == made_of).map(|it| it.1);
            let squares = kept.unwrap_or_else(|| landscape::squares(&made_of.0, made_of.1));
            props.extend(squares.iter().map(|it| Prop::new(it.clone(), transform, Pattern::Grass)));
            self.hills.insert(object, (made_of, squares));
        }
        for (&object, rolling) in &self.vehicles {
            props.extend(
                world
                    .transform_between(object, self.fraction)
                    .iter()
                    .flat_map(|it| rolling.wheels(*it)),
            );
        }
        props
    }

    pub fn add_dashboard(&self, world: &World, show: &mut Show) {
        let driven = world.avatar().and_then(|avatar| self.vehicles.get(&avatar));
        let Some(Design { shown, drivetrain, .. }) = driven.map(|it| &it.design) else { return };
        let label = |text: String, size| Element::new(Content::Label(text, size));
        let dial =
            vec![label(format!("{:.0}", shown.pace * 3.6), 46.0), label("km/h".into(), 16.0)];
        show.hud.insert(0, Placed::new(Anchor::BottomRight, Element::new(Content::Row(dial))));
        let (gearing, load) =
            ((shown.speed.abs() / drivetrain.top_speed).min(0.99) * GEARS, shown.throttle.abs());
        if let Some(audio) = self.engine.clone().filter(|_| drivetrain.top_speed > 0.0) {
            let engine = show.voices.push_mut(Playing::new(0, audio));
            engine.loops = true;
            engine.volume = 0.25 + 0.25 * load;
            engine.pitch = 0.7 + 0.22 * gearing.floor() + 0.8 * gearing.fract() + 0.1 * load;
            engine.cutoff = 900.0 + 3000.0 * load;
        }
    }
}

impl Rolling {
    fn wheels(&self, body: Transform) -> impl Iterator<Item = Prop> {
        let (origin, turn) =
            (Vec3::from(body.position.to_array()), Quat::from_array(body.rotation.to_array()));
        let Design { wheels, shown, suspension, .. } = &self.design;
        wheels.iter().enumerate().map(move |(index, wheel)| {
            let spring = shown.springs.get(index).copied().unwrap_or(suspension.rest_length);
            let steered = Quat::from_rotation_y(if wheel.steers { shown.steering } else { 0.0 });
            let transform = Transform {
                position: (origin + turn * (Vec3::from(wheel.position) - Vec3::Y * spring))
                    .to_array()
                    .into(),
                rotation: (turn * steered * Quat::from_rotation_x(-self.rolled / wheel.radius))
                    .to_array()
                    .into(),
                scale: [wheel.radius; 3].into(),
            };
            Prop::new(self.wheel.clone(), transform, Pattern::None)
        })
    }
}
