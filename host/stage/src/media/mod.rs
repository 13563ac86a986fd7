//! Meshes, pictures, sounds and fonts, as they are decoded from packs and kept for all that use them.

mod animation;
mod audio;
mod decoded;
mod files;
mod font;
mod geometry;
mod gltf;
mod library;
mod mesh;
mod morphing;
mod picture;
mod relief;
mod shapes;
mod surface;

use towbar::catalog::{Problem, Resources};

pub use animation::Clip;
pub use audio::Audio;
pub use decoded::Decoded;
use files::Files;
pub use font::Font;
pub use geometry::read_geometry;
pub use library::{Library, Loaded};
pub use mesh::{Figure, MeshData, Pose, Primitive, Vertex};
pub use picture::Picture;
pub use surface::{Mapping, Surface, Wrap};

const MESHES: [&str; 2] = ["glb", "gltf"];

/// Why a file cannot be used.
type Flaw = String;

pub trait Medium: Sized + 'static {
    /// What it is called in the log.
    const NOUN: &'static str;

    /// What the log says of one that cannot be used.
    const FATE: &'static str = "has a placeholder";

    fn decode(bytes: &[u8], files: &mut Files<'_>) -> Result<Self, Flaw>;

    /// Something that nobody will take for the real thing.
    fn placeholder() -> Self;

    fn shelf(library: &mut Library) -> &mut library::Shelf<Self>;
}

/// What is wrong with the meshes, pictures, sounds and fonts of one mod, which would give placeholders.
pub fn check_media(resources: &Resources, mod_id: &str) -> Vec<Problem> {
    let mut problems = Vec::new();
    for resource in resources.served().filter(|it| it.owner() == Some(mod_id)) {
        let mut files = Files::new(resources, resource.path());
        let is = |extensions: &[&str]| extensions.iter().any(|it| resource.has_extension(it));
        if is(&MESHES) {
            files.decode::<MeshData>();
        } else if is(&["png", "jpg", "jpeg"]) {
            files.decode::<Picture>();
        } else if is(&["wav", "ogg", "opus", "sound"]) {
            files.decode::<Audio>();
        } else if Font::is_offered(resource) {
            files.decode::<Font>();
        }
        problems.extend(files.complaints.into_iter().map(Problem::new));
    }
    problems
}

/// For each mesh of one mod that loads, what its file holds that is not drawn.
pub fn passed_over_in_meshes(resources: &Resources, mod_id: &str) -> Vec<Problem> {
    let own = resources.served().filter(|it| it.owner() == Some(mod_id));
    own.filter(|resource| MESHES.iter().any(|it| resource.has_extension(it)))
        .filter_map(|resource| {
            let mut files = Files::new(resources, resource.path());
            files.decode::<MeshData>().filter(|_| !files.passed_over.is_empty())?;
            let parts = Vec::from_iter(files.passed_over).join(", ");
            Some(Problem::new(format!("the mesh `{}` is drawn without: {parts}", files.path)))
        })
        .collect()
}
