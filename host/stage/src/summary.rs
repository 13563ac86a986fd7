//! What is on the stage, as JSON for tests. `docs/testing.md` lists its keys.

use serde_json::{Map, Value, json};
use towbar::{Host, ModIndex};

use crate::{Content, Element, Focus, HasStage, InputKind, Stage};

/// As it would be typed, without the digits that an `f32` gains as an `f64`.
fn number(value: f32) -> Value {
    value.to_string().parse::<f64>().unwrap_or_default().into()
}

/// What one mod has on the HUD.
#[derive(Default)]
struct Widgets<'a> {
    texts: Vec<&'a str>,
    bars: Vec<Value>,
    inputs: Map<String, Value>,
    disabled: Vec<&'a str>,
    marks: usize,
}

impl<'a> Widgets<'a> {
    fn add(&mut self, id: &str, element: &'a Element) {
        let name = element.name().map(|it| &it[id.len() + 1..]);
        self.texts.extend(element.words().map(|it| it.0));
        self.disabled.extend(name.filter(|_| !element.is_enabled));
        match &element.content {
            Content::Bar(value) => self.bars.push(number(*value)),
            Content::Canvas(drawing) => {
                self.marks += drawing.marks.len();
                self.texts.extend(drawing.texts());
            }
            Content::Input(input) => {
                let value = match &input.kind {
                    InputKind::Text { typed, .. } => json!(typed),
                    InputKind::Checkbox(_, is_checked) => json!(is_checked),
                    InputKind::Slider(value, _) => number(*value),
                    InputKind::Choice(_, selected) => json!(selected),
                };
                self.inputs.extend(name.map(|name| (name.to_owned(), value)));
            }
            _ => {}
        }
    }
}

impl Stage {
    /// Who has the camera, what each running mod shows and sounds, and which files have placeholders.
    pub fn summary<G: HasStage>(game: &mut G, mods: &Host<G>) -> Value {
        let (stage, world) = game.stage();
        let (stage, fraction) = (&*stage, stage.frame.fraction);
        let (hud, batches, (camera, eye)) =
            (stage.translated_hud(mods), stage.batches.placed(world, fraction), stage.eye(world));
        let (lamps, (sky_key, sky)) = (stage.lamps(world), stage.sky());
        let focused = hud.iter().flat_map(|it| it.1.element.family()).find(|it| it.focus.is_some());
        let of = |owner: ModIndex| {
            let mut widgets = Widgets::default();
            let own = hud.iter().filter(|it| it.0 == owner).flat_map(|it| it.1.element.family());
            own.for_each(|element| widgets.add(mods.id(owner), element));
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
                "texts": widgets.texts,
                "bars": widgets.bars,
                "inputs": widgets.inputs,
                "disabled": widgets.disabled,
                "marks": widgets.marks,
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
            "hud": {
                "focus": focused.and_then(Element::name),
                "typing": focused.is_some_and(|it| it.focus == Some(Focus::Typing)),
                "has_controls": stage.has_controls(),
            },
            "lights": Vec::from_iter(lamps.iter().map(|(owner, lamp)| json!({
                "mod": owner.map(|it| mods.id(it)),
                "position": lamp.position.map(number),
                "forward": lamp.cone.map(|it| it.direction.map(number)),
                "brightness": number(lamp.brightness),
            }))),
            "particles": stage.emitters.count(),
            "sky": {
                "mod": sky_key.and_then(|key| stage.lighting.skies.owner(key)).map(|it| mods.id(it)),
                "sun_elevation": number(sky.sun_elevation),
                "sun_bearing": number(sky.sun_bearing),
            },
        })
    }
}
