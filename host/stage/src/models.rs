//! How objects look with no code: by their `model`, or else as their colliders.

use std::rc::Rc;
use std::sync::Arc;

use glam::{EulerRot, Quat, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};
use towbar::{Host, Level};
use towbar_world::idl::{Shape, ShapeKind};
use towbar_world::{Angles, EngineComponent, Object, Transform, World, described, file_and_node};

use crate::media::{Loaded, MeshData, read_geometry};
use crate::numbers::Place;
use crate::quotas::MODEL_FILES;
use crate::{Audio, Figure, Stage};

const PLAIN: [f32; 3] = [0.72, 0.73, 0.76];

/// Gives a world what it needs to have meshes.
pub fn define(world: &mut World) {
    world.define_component::<Model>();
    world.set_mesh_reader(read_geometry);
}

described! {
    /// Marks on a surface that need no picture, and keep their size however it is scaled.
    pub enum Pattern { None = "none", Grass = "grass", Tiles = "tiles" }
}

described! {
    /// How an object looks. Without one, its collider is drawn in grey.
    pub struct Model {
        /// The resource path of a `.glb` or `.gltf` file, or of one node as in `Town.glb#Bridge`. If it is empty, the collider is drawn.
        mesh: String = String::new(),
        /// Red, green and blue in sRGB, which the mesh's own colours and glow are multiplied by.
        colour: [f32; 3] = [1.0; 3] => range(0.0, 100.0),
        /// Marks on its surface.
        pattern: Pattern = Pattern::None,
        /// The mesh's origin, on the object's axes.
        offset: [f32; 3] = [0.0; 3] => unit("m") range(-1e5, 1e5),
        /// Its turn on them.
        rotation: Angles = Angles::default() => unit("rad"),
        /// Its size along each of its own axes.
        scale: [f32; 3] = [1.0; 3] => range(-1e5, 1e5),
        /// The name of an animation of the mesh, which plays over and over.
        animation: String = String::new(),
        /// Whether it is drawn.
        visible: bool = true,
    }
}

impl EngineComponent for Model {
    const NAME: &'static str = "model";
}

/// Something of the game's own to draw in one frame.
#[derive(Clone)]
#[non_exhaustive]
pub struct Prop {
    /// Its mesh.
    pub figure: Figure,
    /// Where it is in the world.
    pub transform: Transform,
    /// Marks on its surface.
    pub pattern: Pattern,
}

impl Prop {
    /// One with these fields.
    pub fn new(figure: Figure, transform: Transform, pattern: Pattern) -> Self {
        Self { figure, transform, pattern }
    }
}

#[derive(Default)]
pub struct Models {
    /// The revisions of the models and the colliders that `looks` was made from.
    seen: Option<[u64; 2]>,
    level: Option<String>,
    /// No fuel pays for these, so each stays until the level changes, and none is decoded over and over.
    loaded: FxHashMap<String, Rc<Loaded<MeshData>>>,
    pub looks: Vec<Look>,
}

pub struct Look {
    pub object: Object,
    pub mesh: Rc<Loaded<MeshData>>,
    pub place: Place,
    pub colour: [f32; 3],
    pub pattern: Pattern,
    pub animation: String,
}

impl Stage {
    /// A mesh from the packs, for a [`Prop`] that shows `object`. Asking again costs little.
    pub fn figure<G: 'static>(
        &mut self,
        world: &World,
        mods: &mut Host<G>,
        object: Object,
        path: &str,
    ) -> Figure {
        if let Some(found) = self.models.loaded.get(path) {
            return Figure(found.clone());
        } else if self.models.loaded.len() as u64 >= mods.ledger().limit(&MODEL_FILES) {
            return Figure(self.library.stand_in());
        }
        let loaded = match file_and_node(path) {
            (file, Some(node)) => {
                let Figure(whole) = self.figure(world, mods, object, file);
                node_of(&whole, (path, node), mods)
            }
            _ => self.library.load_for_game(mods, world.author(object), path),
        };
        let loaded = loaded.unwrap_or_else(|| self.library.stand_in());
        self.models.loaded.insert(path.to_owned(), loaded.clone());
        Figure(loaded)
    }

    /// A sound from the packs, for a [`Playing`](crate::Playing) of the game's own.
    pub fn audio<G: 'static>(&mut self, mods: &mut Host<G>, path: &str) -> Option<Arc<Audio>> {
        self.library.load_for_game(mods, None, path).map(|loaded| loaded.data())
    }

    pub(crate) fn follow_models<G: 'static>(&mut self, world: &World, mods: &mut Host<G>) {
        if self.models.level.as_deref() != world.level() {
            self.models = Models { level: world.level().map(str::to_owned), ..Models::default() };
        }
        let revisions = Some([world.revision::<Model>(), world.solids_revision()]);
        if std::mem::replace(&mut self.models.seen, revisions) == revisions {
            return;
        }
        let (mut looks, mut dressed) = (Vec::new(), FxHashSet::default());
        for object in world.having::<Model>() {
            let Some(model) = world.component::<Model>(object).filter(|it| !it.mesh.is_empty())
            else {
                continue;
            };
            let Figure(mesh) = self.figure(world, mods, object, &model.mesh);
            let Model { colour, pattern, animation, rotation: Angles([x, y, z]), .. } = model;
            let rotation = Quat::from_euler(EulerRot::ZYX, z, y, x);
            let place =
                Place { position: model.offset.into(), rotation, scale: model.scale.into() };
            dressed.insert(object);
            looks.extend(model.visible.then_some(Look {
                object,
                mesh,
                place,
                colour,
                pattern,
                animation,
            }));
        }
        let plain = || Model { colour: PLAIN, ..Model::default() };
        for (object, path, place) in world.solid_meshes().filter(|it| !dressed.contains(&it.0)) {
            let Model { colour, pattern, visible, .. } =
                world.component(object).unwrap_or_else(plain);
            if visible {
                let (Figure(mesh), place) = (self.figure(world, mods, object, &path), place.into());
                looks.push(Look { object, mesh, place, colour, pattern, animation: String::new() });
            }
        }
        for (object, shape, place) in world.solids().filter(|it| !dressed.contains(&it.0)) {
            let Model { colour, pattern, visible, .. } =
                world.component(object).unwrap_or_else(plain);
            for (kind, piece) in pieces(shape).into_iter().filter(|_| visible) {
                let (mesh, place) = (self.library.shape(kind), Place::from(place).then(&piece));
                looks.push(Look { object, mesh, place, colour, pattern, animation: String::new() });
            }
        }
        self.models.looks = looks;
    }
}

/// One node of a mesh, which shares its triangles with the whole.
fn node_of<G: 'static>(
    whole: &Loaded<MeshData>,
    (path, node): (&str, &str),
    mods: &mut Host<G>,
) -> Option<Rc<Loaded<MeshData>>> {
    // The log has told of a file that cannot be used.
    if whole.is_placeholder.get() || whole.path.is_empty() {
        return None;
    }
    let own = whole.data().of_node(node).inspect_err(|flaw| {
        let text = format!("the mesh `{path}` has a placeholder: {flaw}");
        match whole.payer {
            Some(payer) => mods.log_folded(payer, Level::Warn, &text),
            None => mods.log(None, Level::Warn, text),
        }
    });
    let mut loaded = Loaded::made(path, own.ok()?.into());
    loaded.payer = whole.payer;
    Some(loaded.into())
}

/// The unit shapes that make up a collider.
fn pieces(Shape { kind, size, radius, height }: Shape) -> Vec<(ShapeKind, Place)> {
    let piece =
        |kind, y: f32, scale: Vec3| (kind, Place { position: Vec3::Y * y, scale, ..Place::ORIGIN });
    let (ball, between) = (Vec3::splat(2.0 * radius), (height - 2.0 * radius).max(0.0));
    match kind {
        ShapeKind::Cuboid => vec![piece(kind, 0.0, size.to_array().into())],
        ShapeKind::Sphere => vec![piece(kind, 0.0, ball)],
        ShapeKind::Cylinder => vec![piece(kind, 0.0, ball.with_y(height))],
        _ => vec![
            piece(ShapeKind::Cylinder, 0.0, ball.with_y(between)),
            piece(ShapeKind::Sphere, between / 2.0, ball),
            piece(ShapeKind::Sphere, -between / 2.0, ball),
        ],
    }
}
