//! A decoded mesh as a `.glb` again. Nothing of the original is in it but what has been checked.

use std::sync::Arc;

use bytemuck::Pod;
use glam::{Affine3A, Mat4, Vec3};
use gltf::animation::{Interpolation, Property};
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::{PIECES, require_at_most};
use crate::media::animation::Track;
use crate::media::mesh::Part;
use crate::media::{Clip, Files, Flaw, MeshData};
use crate::{Blend, Picture, Surface, Wrap};

/// Importers resample each track for the whole of its clip: 30 keys a second, of about 32 bytes.
const TRACK_BYTES_A_SECOND: usize = 1024;

struct Writer<'a, 'f> {
    mesh: &'a MeshData,
    files: &'a mut Files<'f>,
    json: Value,
    blob: Vec<u8>,
    /// The index of each picture's image, by its address.
    images: FxHashMap<*const Picture, usize>,
    /// How many morph targets each node has.
    target_counts: Vec<usize>,
}

pub fn write(mesh: &MeshData, files: &mut Files<'_>) -> Result<Vec<u8>, Flaw> {
    let extensions = ["KHR_materials_emissive_strength", "KHR_materials_unlit"];
    let json = json!({ "asset": { "version": "2.0" }, "extensionsUsed": extensions, "scene": 0, "scenes": [{}] });
    let target_counts = vec![0; mesh.nodes.len()];
    let mut writer =
        Writer { mesh, files, json, blob: Vec::new(), images: FxHashMap::default(), target_counts };
    writer.nodes();
    mesh.parts.chunk_by(|a, b| a.node == b.node).try_for_each(|parts| writer.mesh(parts))?;
    mesh.skins.iter().try_for_each(|bones| writer.skin(bones))?;
    mesh.clips.iter().try_for_each(|clip| writer.clip(clip))?;
    writer.json["buffers"] = json!([{ "byteLength": writer.blob.len() }]);
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    let glb = gltf::Glb {
        header,
        json: writer.json.to_string().into_bytes().into(),
        bin: Some(writer.blob.into()),
    };
    glb.to_vec().map_err(|cause| cause.to_string())
}

/// Adds to a list, which it makes if it is not there. Returns the item's index.
fn push(list: &mut Value, item: impl Into<Value>) -> usize {
    let mut items = if let Value::Array(items) = list.take() { items } else { Vec::new() };
    let index = items.len();
    items.push(item.into());
    *list = items.into();
    index
}

impl Writer<'_, '_> {
    fn view(&mut self, bytes: &[u8]) -> Result<usize, Flaw> {
        self.files.make_room(bytes.len() + 1024, 1)?;
        let view = json!({ "buffer": 0, "byteOffset": self.blob.len(), "byteLength": bytes.len() });
        self.blob.extend_from_slice(bytes);
        self.blob.resize(self.blob.len().next_multiple_of(4), 0);
        Ok(push(&mut self.json["bufferViews"], view))
    }

    fn accessor<T: Pod>(&mut self, component: u32, kind: &str, items: &[T]) -> Result<usize, Flaw> {
        let view = self.view(bytemuck::cast_slice(items))?;
        let accessor = json!({ "bufferView": view, "componentType": component, "type": kind, "count": items.len() });
        Ok(push(&mut self.json["accessors"], accessor))
    }

    fn floats<const N: usize>(
        &mut self,
        items: impl Iterator<Item = [f32; N]>,
    ) -> Result<usize, Flaw>
    where
        [f32; N]: Pod,
    {
        let items = Vec::from_iter(items);
        let kind = match N {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{N}"),
        };
        let index = self.accessor(gltf::json::accessor::FLOAT, &kind, &items)?;
        for (key, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
            let bound = |axis: usize| items.iter().map(|it| it[axis]).reduce(pick).unwrap_or(0.0);
            self.json["accessors"][index][key] = (0..N).map(bound).collect();
        }
        Ok(index)
    }

    fn nodes(&mut self) {
        for (index, (parent, place)) in self.mesh.nodes.iter().enumerate() {
            let (position, scale) = (place.position.to_array(), place.scale.to_array());
            let node = json!({ "translation": position, "rotation": place.rotation.to_array(), "scale": scale });
            push(&mut self.json["nodes"], node);
            match *parent {
                Some(parent) => push(&mut self.json["nodes"][parent]["children"], index),
                None => push(&mut self.json["scenes"][0]["nodes"], index),
            };
        }
        for (name, &index) in &self.mesh.by_name {
            self.json["nodes"][index]["name"] = name.as_str().into();
        }
    }

    /// The parts of one node.
    fn mesh(&mut self, parts: &[Part]) -> Result<(), Flaw> {
        let Part { node, skin, ref instances, .. } = parts[0];
        let counts = parts.iter().filter_map(|part| Some(part.morph.as_ref()?.targets.len()));
        self.target_counts[node] = counts.max().unwrap_or(0);
        let primitives =
            parts.iter().map(|part| self.primitive(part)).collect::<Result<Value, _>>()?;
        let mesh = push(&mut self.json["meshes"], json!({ "primitives": primitives }));
        for &instance in &**instances {
            let mut holder = node;
            if instances.len() > 1 || instance != Affine3A::IDENTITY {
                holder = push(
                    &mut self.json["nodes"],
                    json!({ "matrix": Mat4::from(instance).to_cols_array() }),
                );
                push(&mut self.json["nodes"][node]["children"], holder);
                require_at_most(holder, 2 * PIECES, "nodes and copies of meshes")?;
            }
            self.json["nodes"][holder]["mesh"] = mesh.into();
            skin.into_iter().for_each(|skin| self.json["nodes"][holder]["skin"] = skin.into());
        }
        if **instances != [Affine3A::IDENTITY] {
            self.target_counts[node] = 0;
        }
        Ok(())
    }

    fn primitive(&mut self, part: &Part) -> Result<Value, Flaw> {
        let primitive = part.morph.as_ref().map_or(&part.primitive, |morph| &morph.base);
        let vertices = || primitive.vertices.iter();
        let mut attributes = json!({
            "POSITION": self.floats(vertices().map(|it| it.position))?,
            "TEXCOORD_0": self.floats(vertices().map(|it| it.uv))?,
        });
        let has_normals = vertices().any(|it| it.normal != [0.0; 3]);
        if has_normals {
            let normals = vertices().map(|it| Vec3::from(it.normal).normalize_or(Vec3::Y).into());
            attributes["NORMAL"] = self.floats::<3>(normals)?.into();
        }
        if vertices().any(|it| it.colour != [1.0; 4]) {
            attributes["COLOR_0"] = self.floats(vertices().map(|it| it.colour))?.into();
        }
        if !primitive.second_uvs.is_empty() {
            attributes["TEXCOORD_1"] = self.floats(primitive.second_uvs.iter().copied())?.into();
        }
        if part.skin.is_some() {
            let (bones, weights) = (vertices().map(|it| it.bones), vertices().map(|it| it.weights));
            attributes["JOINTS_0"] = self
                .accessor(gltf::json::accessor::UNSIGNED_SHORT, "VEC4", &Vec::from_iter(bones))?
                .into();
            attributes["WEIGHTS_0"] =
                self.floats(weights.map(|it| it.map(|it| f32::from(it) / 65_535.0)))?.into();
        }
        let indices =
            self.accessor(gltf::json::accessor::UNSIGNED_INT, "SCALAR", &primitive.indices)?;
        let material = self.material(&primitive.surface)?;
        let mut written =
            json!({ "attributes": attributes, "indices": indices, "material": material });
        for index in 0..self.target_counts[part.node] {
            let target = part.morph.as_ref().and_then(|morph| morph.targets.get(index));
            let mut offsets = |given: Option<&Vec<Vec3>>| {
                let at = |index: usize| {
                    given.and_then(|it| it.get(index)).map_or([0.0; 3], Vec3::to_array)
                };
                self.floats((0..primitive.vertices.len()).map(at))
            };
            let mut moved = json!({ "POSITION": offsets(target.map(|it| &it.positions))? });
            if has_normals {
                moved["NORMAL"] = offsets(target.map(|it| &it.normals))?.into();
            }
            push(&mut written["targets"], moved);
        }
        Ok(written)
    }

    fn material(&mut self, surface: &Surface) -> Result<usize, Flaw> {
        let strength = surface.glow.into_iter().fold(1.0, f32::max);
        let mut material = json!({
            "pbrMetallicRoughness": {
                "baseColorFactor": surface.colour,
                "metallicFactor": surface.metalness,
                "roughnessFactor": surface.roughness,
            },
            "emissiveFactor": surface.glow.map(|part| part / strength),
            "alphaMode": match surface.blend {
                Blend::Opaque => "OPAQUE",
                Blend::CutOut => "MASK",
                _ => "BLEND",
            },
            "alphaCutoff": surface.cutoff,
            "doubleSided": surface.is_two_sided,
            "extensions": { "KHR_materials_emissive_strength": { "emissiveStrength": strength } },
        });
        if surface.is_unlit {
            material["extensions"]["KHR_materials_unlit"] = json!({});
        }
        for (slot, picture) in surface.pictures().into_iter().enumerate() {
            let (Some(picture), mapping) = (picture, surface.mappings[slot]) else { continue };
            let [across, down] = mapping.wrap.map(|wrap| match wrap {
                Wrap::Repeat => gltf::json::texture::REPEAT,
                Wrap::Clamp => gltf::json::texture::CLAMP_TO_EDGE,
                Wrap::Mirror => gltf::json::texture::MIRRORED_REPEAT,
            });
            let mut sampler = json!({ "wrapS": across, "wrapT": down });
            if surface.is_pixelated {
                sampler["magFilter"] = gltf::json::texture::NEAREST.into();
                sampler["minFilter"] = gltf::json::texture::NEAREST_MIPMAP_LINEAR.into();
            }
            let texture = json!({ "source": self.image(picture)?, "sampler": push(&mut self.json["samplers"], sampler) });
            let index = push(&mut self.json["textures"], texture);
            let mut used = json!({ "index": index, "texCoord": u8::from(mapping.uses_second_uvs) });
            *match slot {
                0 => &mut material["pbrMetallicRoughness"]["baseColorTexture"],
                1 => &mut material["emissiveTexture"],
                2 => &mut material["pbrMetallicRoughness"]["metallicRoughnessTexture"],
                3 => {
                    used["scale"] = surface.normal_strength.into();
                    &mut material["normalTexture"]
                }
                _ => {
                    used["strength"] = surface.occlusion_strength.into();
                    &mut material["occlusionTexture"]
                }
            } = used.take();
        }
        Ok(push(&mut self.json["materials"], material))
    }

    fn image(&mut self, picture: &Arc<Picture>) -> Result<usize, Flaw> {
        if let Some(&known) = self.images.get(&Arc::as_ptr(picture)) {
            return Ok(known);
        }
        let (mut png, [width, height]) = (Vec::new(), picture.size);
        PngEncoder::new(&mut png)
            .write_image(picture.pixels.as_flattened(), width, height, ExtendedColorType::Rgba8)
            .map_err(|cause| cause.to_string())?;
        let image = json!({ "bufferView": self.view(&png)?, "mimeType": "image/png" });
        let index = push(&mut self.json["images"], image);
        self.images.insert(Arc::as_ptr(picture), index);
        Ok(index)
    }

    fn skin(&mut self, bones: &[(usize, Affine3A)]) -> Result<(), Flaw> {
        let unbinds = self.floats(bones.iter().map(|it| Mat4::from(it.1).to_cols_array()))?;
        let joints = Value::from_iter(bones.iter().map(|it| it.0));
        push(&mut self.json["skins"], json!({ "joints": joints, "inverseBindMatrices": unbinds }));
        Ok(())
    }

    fn clip(&mut self, clip: &Clip) -> Result<(), Flaw> {
        let start = clip.tracks.iter().map(|track| track.times[0]).fold(0.0, f32::min);
        self.files.make_room(
            clip.tracks.len() * TRACK_BYTES_A_SECOND,
            (clip.seconds - start) as usize + 1,
        )?;
        let mut written = json!({ "name": clip.name });
        // The weights of a node's morph targets share a channel.
        for tracks in clip.tracks.chunk_by(|_, next| next.morph_target > 0) {
            let Track { node, property, interpolation, times, values, .. } = &tracks[0];
            let (node, values) = (self.mesh.by_name[node], values.iter());
            let (path, output) = match property {
                Property::Translation => {
                    ("translation", self.floats::<3>(values.map(|it| it.truncate().into()))?)
                }
                Property::Scale => {
                    ("scale", self.floats::<3>(values.map(|it| it.truncate().into()))?)
                }
                Property::Rotation => ("rotation", self.floats(values.map(|it| it.to_array()))?),
                Property::MorphTargetWeights if tracks.len() != self.target_counts[node] => {
                    continue;
                }
                Property::MorphTargetWeights => {
                    let weights =
                        |key: usize| tracks.iter().map(move |track| [track.values[key].x]);
                    ("weights", self.floats((0..values.len()).flat_map(weights))?)
                }
            };
            let interpolation = match interpolation {
                Interpolation::Step => "STEP",
                Interpolation::Linear => "LINEAR",
                Interpolation::CubicSpline => "CUBICSPLINE",
            };
            let input = self.floats(times.iter().map(|&time| [time]))?;
            let sampler =
                json!({ "input": input, "output": output, "interpolation": interpolation });
            let sampler = push(&mut written["samplers"], sampler);
            push(
                &mut written["channels"],
                json!({ "sampler": sampler, "target": { "node": node, "path": path } }),
            );
        }
        if written.get("channels").is_some() {
            push(&mut self.json["animations"], written);
        }
        Ok(())
    }
}
