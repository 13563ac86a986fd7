//! A mod's file for an engine that has no stage, and whose own decoders trust their input.

use towbar::catalog::{Problem, Resources};

use super::{Audio, Files, Font, Medium, MeshData, Picture, gltf};

/// A file that has been decoded within [the limits](crate::quotas) that the stage keeps.
///
/// ```
/// use towbar::catalog::{Pack, Resources};
///
/// let mut resources = Resources::default();
/// resources.add(&Pack::embedded("hats_res", [("hat.png", &b"no picture"[..])])?.into(), Some("hats"));
/// assert!(towbar_stage::Decoded::picture(&resources, "hats_res/hat.png").is_err());
/// # Ok::<(), towbar::catalog::Problem>(())
/// ```
///
/// # Errors
/// Each way to make one fails if the file is missing, damaged or too large.
#[derive(Debug)]
#[non_exhaustive]
pub struct Decoded<T> {
    /// What it holds.
    pub content: T,
    /// About how many bytes that has taken.
    pub weight: usize,
    /// Lines for the log, such as about a mesh's missing texture.
    pub complaints: Vec<String>,
}

fn unusable<T: Medium>(path: &str, flaw: &str) -> Problem {
    Problem::new(format!("the {} `{path}` is not used: {flaw}", T::NOUN))
}

fn decode<T: Medium>(resources: &Resources, path: &str) -> Result<Decoded<T>, Problem> {
    let mut files = Files::new(resources, path);
    let content = files.try_decode().map_err(|flaw| unusable::<T>(path, &flaw))?;
    Ok(Decoded { content, weight: files.weight, complaints: files.complaints })
}

impl Decoded<Picture> {
    /// From PNG or JPEG.
    pub fn picture(resources: &Resources, path: &str) -> Result<Self, Problem> {
        decode(resources, path)
    }
}

impl Decoded<Audio> {
    /// From WAV, Ogg Vorbis or a `.sound` file. The frames of a graph are it played once, with each
    /// parameter as it starts.
    pub fn audio(resources: &Resources, path: &str) -> Result<Self, Problem> {
        let (mut decoded, mut files) =
            (decode::<Audio>(resources, path)?, Files::new(resources, path));
        decoded.content.record_graph(&mut files).map_err(|flaw| unusable::<Audio>(path, &flaw))?;
        Ok(Self { weight: decoded.weight + files.weight, ..decoded })
    }
}

impl Decoded<Font> {
    /// From TrueType or OpenType.
    pub fn font(resources: &Resources, path: &str) -> Result<Self, Problem> {
        decode(resources, path)
    }
}

impl Decoded<Vec<u8>> {
    /// A glTF file, written anew as one `.glb` from what was decoded. It has the nodes, meshes, materials,
    /// skins and animations, and names no other file.
    pub fn plain_glb(resources: &Resources, path: &str) -> Result<Self, Problem> {
        let Decoded { content, weight, complaints } = decode::<MeshData>(resources, path)?;
        let mut files = Files::new(resources, path);
        let content =
            gltf::write(&content, &mut files).map_err(|flaw| unusable::<MeshData>(path, &flaw))?;
        Ok(Self { content, weight: weight.max(files.weight), complaints })
    }
}
