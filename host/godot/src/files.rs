//! Mods' files, decoded by Towbar within its limits. Godot's loaders never see one: they follow paths
//! that a file names, and some kinds of file carry scripts.

use std::cell::RefCell;

use godot::prelude::*;
use rustc_hash::FxHashMap;
use towbar::catalog::text::fold;
use towbar::catalog::{Problem, Resource as File, Resources};
use towbar::{Level, Result};
use towbar_stage::Decoded;
use towbar_stage::quotas::MEDIA_MEMORY;

use crate::access::Need;
use crate::host::{TowbarHost, reported};
use crate::values::text;

/// Of a file that is given as it is.
const PLAIN_MIB: u64 = 64;

/// Each method gives null for a file that cannot be used, and the log says why.
#[derive(GodotClass)]
#[class(no_init, base = RefCounted)]
pub struct TowbarDecoder {
    pub host: Gd<TowbarHost>,
    /// The owner and the weight of each file that is in use, by its folded path.
    pub weights: RefCell<FxHashMap<String, (String, usize)>>,
}

/// A file as Godot takes it, what it weighs, and lines for the log.
type Content = (Variant, usize, Vec<String>);

fn content<T>(decoded: Decoded<T>, convert: impl FnOnce(T) -> Variant) -> Content {
    (convert(decoded.content), decoded.weight, decoded.complaints)
}

fn bytes(bytes: impl AsRef<[u8]>) -> Variant {
    PackedByteArray::from(bytes.as_ref()).to_variant()
}

fn plain(file: &File) -> Result<Vec<u8>, Problem> {
    match file.size() > PLAIN_MIB << 20 {
        true => Err(Problem::new(format!(
            "`{}` is not used: it is larger than {PLAIN_MIB} MiB",
            file.path()
        ))),
        false => file.read(),
    }
}

impl TowbarDecoder {
    fn decode(
        &self,
        path: &str,
        decode: impl FnOnce(&Resources, &File) -> Result<Content, Problem>,
    ) -> Variant {
        let decoded = self.host.bind().engine().and_then(|game| {
            let (value, weight) = game.with(Need::Facts, |mods, _| {
                let resources = mods.resources().clone();
                let Some(file) = resources.get(path) else { return Default::default() };
                let (owner, mut weights) =
                    (file.owner().unwrap_or_default(), self.weights.borrow_mut());
                weights.remove(&fold(path));
                let used: usize = weights.values().filter(|it| it.0 == owner).map(|it| it.1).sum();
                // A file's size is known only once it is decoded, so the last one may go over.
                let (value, weight, lines) = match mods.ledger().limit(&MEDIA_MEMORY) {
                    limit if used as u64 >= limit => Err(Problem::new(format!(
                        "`{path}` is not used: its mod's files take over {} MiB",
                        limit >> 20
                    ))),
                    _ => decode(&resources, file),
                }
                .unwrap_or_else(|problem| (Variant::nil(), 0, vec![problem.summary()]));
                weights.insert(fold(path), (owner.into(), weight));
                for line in lines {
                    match mods.find(owner) {
                        Some(index) => mods.log_folded(index, Level::Warn, &line),
                        None => mods.log(None, Level::Warn, line),
                    }
                }
                (value, weight)
            })?;
            // A mod that has led to this pays for it, and is stopped if it cannot.
            game.with_call(|call| call.charge(100_000 + weight as u64 / 2).ok());
            Ok(value)
        });
        reported(path, decoded)
    }
}

#[godot_api]
impl TowbarDecoder {
    /// The id of the mod that serves each path. It is empty for a pack of the game's.
    #[func]
    fn get_owners(&self) -> VarDictionary {
        let owners = self
            .host
            .bind()
            .engine()
            .and_then(|game| game.with(Need::Facts, |mods, _| mods.resources().clone()));
        let mut all = VarDictionary::new();
        for file in reported("files", owners).served() {
            all.set(
                &text(file.path()).to_variant(),
                &text(file.owner().unwrap_or_default()).to_variant(),
            );
        }
        all
    }

    /// The paths that changes of mods have added, taken away or altered since the last call.
    #[func]
    fn take_changed(&self) -> PackedStringArray {
        let changed = self
            .host
            .bind()
            .engine()
            .and_then(|game| game.with(Need::Facts, |mods, _| mods.take_changed_resources()));
        let changed = reported("files", changed);
        changed.iter().for_each(|path| _ = self.weights.borrow_mut().remove(&fold(path)));
        changed.iter().map(|path| text(path)).collect()
    }

    /// Its width, its height, and its pixels as RGBA.
    #[func]
    fn decode_picture(&self, path: String) -> Variant {
        self.decode(&path, |all, _| {
            Ok(content(Decoded::picture(all, &path)?, |it| {
                varray![it.size[0], it.size[1], &bytes(it.pixels.as_flattened())].to_variant()
            }))
        })
    }

    /// Its sample rate, and its frames as 16-bit stereo.
    #[func]
    fn decode_sound(&self, path: String) -> Variant {
        self.decode(&path, |all, _| {
            Ok(content(Decoded::audio(all, &path)?, |it| {
                let samples = it
                    .frames
                    .as_flattened()
                    .iter()
                    .flat_map(|sample| ((sample * 32_767.0) as i16).to_le_bytes());
                varray![it.sample_rate, &bytes(Vec::from_iter(samples))].to_variant()
            }))
        })
    }

    /// The file itself, once all of it has been decoded. Godot streams it, so that is all that it weighs.
    #[func]
    fn check_ogg(&self, path: String) -> Variant {
        self.decode(&path, |all, file| {
            let ogg = Decoded::audio(all, &path).and_then(|_| file.read())?;
            let misnamed =
                || Problem::new(format!("the sound `{path}` is not used: it is not Ogg Vorbis"));
            ogg.starts_with(b"OggS")
                .then(|| (bytes(&ogg), ogg.len(), Vec::new()))
                .ok_or_else(misnamed)
        })
    }

    /// The file itself, once its outlines have been checked.
    #[func]
    fn check_font(&self, path: String) -> Variant {
        self.decode(&path, |all, _| Ok(content(Decoded::font(all, &path)?, bytes)))
    }

    /// A `.glb` that Towbar has written, and that names no other file.
    #[func]
    fn decode_model(&self, path: String) -> Variant {
        self.decode(&path, |all, _| Ok(content(Decoded::plain_glb(all, &path)?, bytes)))
    }

    /// As plain JSON, without the comments that a mod's may have.
    #[func]
    fn decode_json(&self, path: String) -> Variant {
        self.decode(&path, |_, file| {
            let json = plain(file).and_then(|_| file.read_json())?.value().to_string();
            // Godot's variants take far more than their text.
            Ok((text(&json).to_variant(), json.len() * 32, Vec::new()))
        })
    }

    #[func]
    fn decode_text(&self, path: String) -> Variant {
        self.decode(&path, |_, file| {
            let bytes = plain(file)?;
            let (decoded, _, is_garbled) = encoding_rs::UTF_8.decode(&bytes);
            let garbled = || {
                Problem::new(format!("`{path}` is not used: it is not UTF-8"))
                    .help("save it as that")
            };
            (!is_garbled)
                .then(|| (text(&decoded).to_variant(), bytes.len() * 4, Vec::new()))
                .ok_or_else(garbled)
        })
    }

    #[func]
    fn read_bytes(&self, path: String) -> Variant {
        self.decode(&path, |_, file| plain(file).map(|it| (bytes(&it), it.len(), Vec::new())))
    }
}
