//! The animations of a glTF file.

use std::sync::Arc;

use glam::Vec4;
use gltf::animation::{Interpolation, Property};
use gltf::json::validation::Checked;
use rustc_hash::FxHashMap;

use super::NAME_BYTES;
use super::data::Data;
use crate::media::animation::Track;
use crate::media::{Clip, Flaw};

/// `names` has the name of each node of the scene, by its index.
pub fn clip(
    animation: &gltf::Animation<'_>,
    names: &FxHashMap<usize, String>,
    data: &mut Data<'_, '_>,
) -> Result<Clip, Flaw> {
    let name = animation.name().filter(|name| name.len() <= NAME_BYTES);
    let name = name.map_or_else(|| animation.index().to_string(), str::to_owned);
    let (given, mut tracks) = (&data.json.animations[animation.index()].channels, Vec::new());
    // The library checks neither of these.
    if given.iter().any(|it| {
        it.target.node.value() >= data.json.nodes.len() || it.target.path == Checked::Invalid
    }) {
        return Err(format!("the animation `{name}` moves something that is not there"));
    }
    for channel in animation.channels() {
        let Some(node) = names.get(&channel.target().node().index()) else { continue };
        let (sampler, property) = (channel.sampler(), channel.target().property());
        let times = Arc::<[f32]>::from(data.items::<f32>(sampler.input())?);
        let (values, interpolation) = (data.vectors(sampler.output())?, sampler.interpolation());
        let keys = times.len() * if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        // The weights of all of a node's morph targets share a channel, and each becomes a track.
        let count = if property == Property::MorphTargetWeights { values.len() / keys } else { 1 };
        if values.len() != keys * count
            || !times.is_sorted()
            || !times.iter().all(|it| it.abs() < 1e9)
        {
            return Err(format!("the keys of the animation `{name}` do not match its times"));
        }
        data.files.make_room(count, size_of::<Track>() + node.len())?;
        tracks.extend((0..count).map(|morph_target| Track {
            node: node.clone(),
            property,
            morph_target,
            interpolation,
            times: times.clone(),
            values: Vec::<Vec4>::from_iter(values[morph_target..].iter().step_by(count).copied()),
        }));
    }
    let seconds = tracks.iter().filter_map(|track| track.times.last().copied()).fold(0.0, f32::max);
    Ok(Clip { name, seconds, tracks })
}
