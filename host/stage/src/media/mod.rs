//! Meshes, pictures and sounds, as they are decoded from packs and kept for all that use them.

mod animation;
mod audio;
mod files;
mod gltf;
mod library;
mod mesh;
mod picture;
mod shapes;

use towbar::catalog::{Problem, Resources};

pub use animation::Clip;
pub use audio::Audio;
use files::Files;
pub use library::{Library, Loaded};
pub use mesh::{Figure, MeshData, Primitive, Surface, Vertex};
pub use picture::Picture;

/// Why a file cannot be used.
type Flaw = String;

pub trait Medium: Sized + 'static {
    /// What it is called in the log.
    const NOUN: &'static str;

    fn decode(bytes: &[u8], files: &mut Files<'_>) -> Result<Self, Flaw>;

    /// Something that nobody will take for the real thing.
    fn placeholder() -> Self;

    fn shelf(library: &mut Library) -> &mut library::Shelf<Self>;
}

/// What is wrong with the meshes, pictures and sounds of one mod, which would give placeholders.
pub fn check_media(resources: &Resources, mod_id: &str) -> Vec<Problem> {
    let mut problems = Vec::new();
    for resource in resources.served().filter(|it| it.owner() == Some(mod_id)) {
        let (mut files, is) =
            (Files::new(resources, resource.path()), |extension| resource.has_extension(extension));
        if is("glb") || is("gltf") {
            files.decode::<MeshData>();
        } else if is("png") || is("jpg") || is("jpeg") {
            files.decode::<Picture>();
        } else if is("wav") || is("ogg") {
            files.decode::<Audio>();
        }
        problems.extend(files.complaints.into_iter().map(Problem::new));
    }
    problems
}
