//! A glTF file of one square, from -1 to 1 and facing +z, and a camera that looks straight at it.

use std::sync::{LazyLock, Mutex};

use image::RgbaImage;
use serde_json::{Value, json};
use towbar_fixtures::theatre::{self, Theatre};
use towbar_fixtures::{ModFolder, Mods, Playing, entity};
use towbar_render::Offscreen;
use towbar_stage::{Eye, Show};

pub const RED: [u8; 4] = [255, 0, 0, 255];
pub const GREEN: [u8; 4] = [0, 255, 0, 255];

/// Of the picture's 540 rows, those that a metre takes.
const PIXELS_A_METRE: f32 = 90.0;

pub struct Square {
    pub file: Value,
    bytes: Vec<u8>,
    mods: Mods<Theatre>,
}

impl Square {
    /// It is white and unlit, and has no pictures.
    pub fn new() -> Self {
        let model = json!({ "model": { "mesh": "m_res/a.gltf", "animation": "0" } });
        let file = json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": {}, "mode": 5, "material": 0 }] }],
            "materials": [{
                "pbrMetallicRoughness": { "metallicFactor": 0 },
                "extensions": { "KHR_materials_unlit": {} },
            }],
            "accessors": [], "bufferViews": [], "images": [], "samplers": [], "textures": [],
        });
        let mods = theatre::level(&entity("It", [0.0; 3], model));
        let mut square = Self { file, bytes: Vec::new(), mods };
        square.attribute("POSITION", &[[-1., -1., 0.], [1., -1., 0.], [-1., 1., 0.], [1., 1., 0.]]);
        square.attribute("NORMAL", &[[0., 0., 1.]; 4]);
        square.attribute("TEXCOORD_0", &[[0., 1.], [1., 1.], [0., 0.], [1., 0.]]);
        square
    }

    fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.file[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn accessor<const N: usize>(&mut self, items: &[[f32; N]]) -> usize {
        let bytes = Vec::from_iter(items.as_flattened().iter().flat_map(|it| it.to_le_bytes()));
        let view =
            json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() });
        let (view, kind) =
            (self.push("bufferViews", view), ["SCALAR", "VEC2", "VEC3", "VEC4"][N - 1]);
        self.bytes.extend(bytes);
        self.push(
            "accessors",
            json!({
                "bufferView": view, "componentType": 5126, "type": kind, "count": items.len(),
                "min": vec![-9; N], "max": vec![9; N],
            }),
        )
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.file["meshes"][0]["primitives"][0]
    }

    pub fn attribute<const N: usize>(&mut self, name: &str, items: &[[f32; N]]) {
        self.primitive()["attributes"][name] = self.accessor(items).into();
    }

    pub fn material(&mut self) -> &mut Value {
        &mut self.file["materials"][0]
    }

    /// Its left half is one colour, and its right half the other.
    pub fn texture(&mut self, halves: [[u8; 4]; 2], wrap: u32) -> Value {
        let (name, mut png) =
            (format!("{}.png", self.file["images"].as_array().unwrap().len()), Vec::new());
        let picture = RgbaImage::from_fn(16, 16, |x, _| halves[x as usize / 8].into());
        picture.write_to(&mut std::io::Cursor::new(&mut png), image::ImageFormat::Png).unwrap();
        self.mods.resource(&name, png);
        let source = self.push("images", json!({ "uri": name }));
        let sampler = self.push("samplers", json!({ "wrapS": wrap }));
        json!({ "index": self.push("textures", json!({ "source": source, "sampler": sampler })) })
    }

    pub fn colour_with(&mut self, halves: [[u8; 4]; 2], wrap: u32) -> &mut Value {
        let texture = self.texture(halves, wrap);
        let slot = &mut self.material()["pbrMetallicRoughness"]["baseColorTexture"];
        *slot = texture;
        slot
    }

    /// After a second.
    pub fn drawn(&mut self) -> Drawn {
        self.file["buffers"] = json!([{ "uri": "a.bin", "byteLength": self.bytes.len() }]);
        self.mods.resource("a.bin", &self.bytes).resource("a.gltf", self.file.to_string());
        let mut game = self.mods.start("m");
        assert_eq!(game.after(60).said_by("m"), [""; 0]);
        let mut show = theatre::shown(&mut game);
        show.eye = Eye::new([0.0, 0.0, 6.0], [0.0, 0.0, 0.0, 1.0], 2.0 * 0.5_f32.atan());
        let found = picture(&show);
        show.draws.clear();
        Drawn { found, empty: picture(&show) }
    }
}

pub fn picture(show: &Show) -> RgbaImage {
    static OFFSCREEN: LazyLock<Mutex<Offscreen>> =
        LazyLock::new(|| Offscreen::new().unwrap().into());
    OFFSCREEN.lock().unwrap().picture(show).unwrap()
}

pub struct Drawn {
    found: RgbaImage,
    empty: RgbaImage,
}

impl Drawn {
    /// What is drawn a little above the middle, and what would be there without it.
    pub fn at(&self, x: f32) -> [[u8; 4]; 2] {
        [&self.found, &self.empty].map(|it| it[((480.0 + x * PIXELS_A_METRE) as u32, 240)].0)
    }

    /// A letter for each place: `r`ed, `g`reen, `o`ther, or `.` for nothing.
    pub fn colours(&self, places: &[f32]) -> String {
        let letter = |&x: &f32| match self.at(x) {
            [found, empty] if (0..3).all(|it| found[it].abs_diff(empty[it]) < 12) => '.',
            [[180..=255, ..100, ..], _] => 'r',
            [[..170, 180..=255, ..120, _], _] => 'g',
            _ => 'o',
        };
        places.iter().map(letter).collect()
    }

    pub fn brightness(&self, x: f32) -> u8 {
        self.at(x)[0][1]
    }
}
