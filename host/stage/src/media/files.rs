//! One decoding: what it reads from the packs, and how much it may unpack.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

use towbar::catalog::{Resource, Resources};

use super::{Flaw, Medium};

const FILE_MIB: u64 = 64;
const DECODED_MIB: usize = 256;

/// What a file weighs even if it is missing, so that there is an end to looking for them.
const LEAST_BYTES: usize = 128 << 10;

pub struct Files<'a> {
    resources: &'a Resources,
    /// Of the file that is being decoded.
    pub path: &'a str,
    /// Each path that was asked for, and what it led to.
    pub sources: Vec<(String, Option<Resource>)>,
    /// In bytes, with those that were read.
    pub weight: usize,
    /// Lines for the log.
    pub complaints: Vec<String>,
    /// What the file holds that is not used.
    pub passed_over: BTreeSet<String>,
    /// Whether a mesh's textures are decoded.
    pub wants_pictures: bool,
}

impl<'a> Files<'a> {
    pub fn new(resources: &'a Resources, path: &'a str) -> Self {
        let (sources, weight, complaints, passed_over) = Default::default();
        Self { resources, path, sources, weight, complaints, passed_over, wants_pictures: true }
    }

    /// Of the file that is being decoded.
    pub fn has_extension(&self, extension: &str) -> bool {
        self.path.rsplit_once('.').is_some_and(|(_, own)| own.eq_ignore_ascii_case(extension))
    }

    /// Notes the first few, and keeps each short, since a file names some of them.
    pub fn pass_over(&mut self, what: &str) {
        if self.passed_over.len() < 32 {
            self.passed_over.insert(what[..what.floor_char_boundary(80)].to_owned());
        }
    }

    /// Gives none, and complains, if the file cannot be used.
    pub fn decode<T: Medium>(&mut self) -> Option<T> {
        let decoded = self.try_decode();
        let complain = |flaw| {
            self.complaints = vec![format!("the {} `{}` {}: {flaw}", T::NOUN, self.path, T::FATE)]
        };
        decoded.map_err(complain).ok()
    }

    pub fn try_decode<T: Medium>(&mut self) -> Result<T, Flaw> {
        // The decoders are not ours, and no file may end the game.
        let decoded = catch_unwind(AssertUnwindSafe(|| T::decode(&self.read(self.path)?, self)));
        decoded.unwrap_or_else(|_| Err("it is damaged".into()))
    }

    pub fn read(&mut self, path: &str) -> Result<Vec<u8>, Flaw> {
        self.make_room(LEAST_BYTES, 1)?;
        self.sources.push((path.to_owned(), self.resources.get(path).cloned()));
        let resource = self.resources.find(path).map_err(|it| it.message().to_owned())?;
        if resource.size() > FILE_MIB << 20 {
            return Err(format!("`{path}` is larger than {FILE_MIB} MiB"));
        }
        self.make_room((resource.size() as usize).saturating_sub(LEAST_BYTES), 1)?;
        resource.read().map_err(|it| it.message().to_owned())
    }

    /// Call it before `count` items of `size` bytes are unpacked.
    pub fn make_room(&mut self, count: usize, size: usize) -> Result<(), Flaw> {
        let weight = self.weight.saturating_add(count.saturating_mul(size));
        if weight > DECODED_MIB << 20 {
            return Err(format!("it takes more than {DECODED_MIB} MiB once it is decoded"));
        }
        self.weight = weight;
        Ok(())
    }
}
