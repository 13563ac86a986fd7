//! What is on the stage, as JSON for tests. `docs/testing.md` lists its keys.

use serde_json::{Map, Value, json};
use towbar::{Host, ModIndex};

use crate::{Content, HasStage, Stage};

/// As it would be typed, without the digits that an `f32` gains as an `f64`.
fn number(value: f32) -> Value {
    value.to_string().parse::<f64>().unwrap_or_default().into()
}

impl Stage {
    /// Who has the camera, what each running mod shows and sounds, and which files have placeholders.
    pub fn summary<G: HasStage>(game: &mut G, mods: &Host<G>) -> Value {
        let (stage, world) = game.stage();
        let (stage, fraction) = (&*stage, stage.frame.fraction);
        let (hud, batches, (camera, eye)) =
            (stage.hud(mods), stage.batches.placed(world, fraction), stage.eye(world));
        let of = |owner: ModIndex| {
            let (mut texts, mut bars) = (Vec::new(), Vec::new());
            for element in
                hud.iter().filter(|it| it.0 == owner).flat_map(|it| it.1.element.family())
            {
                match &element.content {
                    Content::Label(text, _) | Content::Button(text, ..) => texts.push(text),
                    Content::Bar(value) => bars.push(number(*value)),
                    _ => {}
                }
            }
            let meshes = stage.nodes.iter().filter(|it| it.1 == owner).filter_map(|(key, _, node)| {
                let (place, _) = stage.locate(world, key).filter(|&(_, is_drawn)| is_drawn)?;
                let [position, scale] = [place.position, place.scale].map(|it| it.to_array().map(number));
                Some(json!({ "path": node.mesh.as_ref()?.path, "position": position, "scale": scale }))
            });
            let voices =
                stage.voices.all().filter(|(by, voice)| *by == owner && voice.is_playing());
            let sounds = voices.map(|(_, voice)| {
                let [volume, pitch, cutoff] = voice.effects().map(number);
                json!({ "path": voice.sound.path, "volume": volume, "pitch": pitch, "cutoff": cutoff })
            });
            json!({
                "meshes": Vec::from_iter(meshes),
                "instances": batches.iter().filter(|it| it.0 == owner).map(|it| it.2.len()).sum::<usize>(),
                "lines": stage.lines.of(owner).count(),
                "texts": texts,
                "bars": bars,
                "sounds": Vec::from_iter(sounds),
            })
        };
        let running =
            mods.mods().filter(|&(index, _)| mods.is_running(index) && mods.has_instance(index));
        json!({
            "camera": {
                "mod": camera.and_then(|key| stage.cameras.owner(key)).map(|owner| mods.id(owner)),
                "position": eye.position.map(number),
                "forward": (eye.place().rotation * glam::Vec3::NEG_Z).to_array().map(number),
                "field_of_view": number(eye.field_of_view),
            },
            "mods": Map::from_iter(running.map(|(index, id)| (id.to_owned(), of(index)))),
            "placeholders": stage.library.placeholders(),
        })
    }
}
