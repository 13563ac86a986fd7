//! What mods draw and sound on a client: meshes, lights, particles, the HUD, the camera and voices.
//!
//! A game that holds a [`Stage`] and implements [`HasStage`] offers all of `stage.idl`. The stage has
//! no window and no sound device. Each frame it gives a [`Show`], for the game's own renderer and mixer.

#![forbid(unsafe_code)]

mod api;
mod batches;
mod cameras;
mod canvas;
mod charge;
mod frame;
mod held;
mod hud;
/// The bindings of the `stage` API.
#[path = "generated.rs"]
#[rustfmt::skip]
#[allow(missing_docs, unused_imports, clippy::too_many_arguments)]
pub mod idl;
mod lighting;
mod lines;
mod made;
mod materials;
mod media;
mod models;
mod nodes;
mod numbers;
mod painting;
mod particles;
pub mod quotas;
mod show;
mod summary;
pub mod synth;
mod voices;

use std::rc::Rc;

use towbar::ModIndex;
use towbar_world::{HasWorld, World};

pub use cameras::Eye;
pub use canvas::{Clip, Corner, Drawing, Mark, Words};
pub use hud::{Area, Content, Element, Focus, Input, InputKind, Laid, Measure, Placed, lay_out};
pub use idl::{Align, Anchor, Blend};
pub use lighting::{Cone, Daylight, Lamp};
pub use lines::Line;
pub use media::{Audio, Decoded, Figure, Font, Mapping, Picture, Primitive, Surface, Vertex, Wrap};
pub use media::{check_media, passed_over_in_meshes};
pub use models::{Model, Pattern, Prop};
pub use particles::{Particle, Spray};
pub use show::{Draw, MeshCopy, Show};
pub use voices::Playing;

use held::Held;
use media::{Library, Loaded, MeshData};

/// A game that has a stage.
pub trait HasStage: HasWorld {
    /// The stage of this side, and the world that it shows.
    fn stage(&mut self) -> (&mut Stage, &World);
}

/// All that a side's mods show and sound. A server's stays empty.
///
/// ```
/// use towbar::Host;
/// use towbar_stage::{Eye, HasStage, Show, Stage};
///
/// /// Lets the mods draw a frame, and returns it for the game's renderer and mixer.
/// fn frame<G: HasStage>(game: &mut G, mods: &mut Host<G>, dt: f32, camera: Eye) -> Show {
///     Stage::start_frame(game, mods, dt, 1.0, camera);
///     mods.update(game, dt);
///     game.stage().0.finish_frame();
///     Stage::show(game, mods, &[])
/// }
/// ```
///
/// # Errors
/// A frame cannot fail. A file that is missing or damaged is shown as a placeholder, and the log says why.
#[derive(Default)]
pub struct Stage {
    library: Library,
    meshes: Held<Rc<Loaded<MeshData>>>,
    textures: Held<Rc<Loaded<Picture>>>,
    sounds: Held<Rc<Loaded<Audio>>>,
    /// None until the first frame after the mods have changed.
    fonts: Option<Vec<Rc<Loaded<Font>>>>,
    animations: Held<nodes::Movement>,
    materials: Held<materials::Shared>,
    nodes: Held<nodes::NodeState>,
    batches: batches::Batches,
    widgets: Held<hud::WidgetState>,
    controls: hud::Controls,
    canvases: Held<canvas::Shared>,
    lighting: lighting::Lighting,
    emitters: particles::Emitters,
    made: made::Made,
    cameras: Held<cameras::CameraState>,
    voices: voices::Voices,
    lines: lines::Lines,
    models: models::Models,
    frame: frame::Frame,
    /// The player's.
    order: Vec<ModIndex>,
}

impl Stage {
    /// An empty stage. It gives the world the components `model`, `light`, `emitter` and `sky`, so
    /// both sides need one.
    pub fn new(world: &mut World) -> Self {
        models::define(world);
        world.define_component::<lighting::LightFields>();
        world.define_component::<particles::EmitterFields>();
        world.define_component::<lighting::SkyFields>();
        Self::default()
    }

    fn place_of(&self, owner: ModIndex) -> Option<usize> {
        self.order.iter().position(|&it| it == owner)
    }
}
