//! The bytes behind a glTF file: in the file itself, or beside it in a pack.

use std::sync::Arc;

use data_url::DataUrl;
use glam::Vec4;
use gltf::accessor::{DataType, Dimensions, Item, Iter};
use gltf::{Accessor, Document};
use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;

use crate::Picture;
use crate::media::{Files, Flaw};

pub struct Data<'a, 'f> {
    pub document: &'a Document,
    pub json: &'a gltf::json::Root,
    pub files: &'a mut Files<'f>,
    buffers: Vec<Arc<[u8]>>,
    /// By the image's index.
    pub pictures: FxHashMap<usize, Arc<Picture>>,
}

/// The resource path that a relative URI leads to from the file at `from`.
fn resolve(from: &str, uri: &str) -> Result<String, Flaw> {
    let outside =
        || format!("`{uri}` is outside the packs; embed it, or give its path from the glTF file");
    let (mut names, typed) =
        (Vec::from_iter(from.split('/')), percent_decode_str(uri).decode_utf8_lossy());
    if typed.contains(':') || typed.starts_with(['/', '\\']) {
        return Err(outside());
    }
    names.pop();
    for name in typed.split(['/', '\\']).filter(|name| !matches!(*name, "" | ".")) {
        match name {
            ".." => drop(names.pop().ok_or_else(outside)?),
            name => names.push(name),
        }
    }
    Ok(names.join("/"))
}

impl<'a, 'f> Data<'a, 'f> {
    pub fn new(
        document: &'a Document,
        blob: Option<Vec<u8>>,
        files: &'a mut Files<'f>,
    ) -> Result<Self, Flaw> {
        let blob = blob.map(Arc::<[u8]>::from);
        let mut data = Self {
            document,
            json: document.as_json(),
            files,
            buffers: Vec::new(),
            pictures: FxHashMap::default(),
        };
        for buffer in &data.json.buffers {
            let bytes = match &buffer.uri {
                Some(uri) => data.fetch(uri)?.into(),
                None => blob.clone().ok_or("a buffer has no bytes")?,
            };
            data.buffers.push(bytes);
        }
        Ok(data)
    }

    pub fn fetch(&mut self, uri: &str) -> Result<Vec<u8>, Flaw> {
        match DataUrl::process(uri) {
            Ok(url) => url
                .decode_to_vec()
                .map(|(bytes, _)| bytes)
                .map_err(|_| "an embedded file is damaged".into()),
            Err(_) => {
                self.files.read(&resolve(self.files.path, &uri[..uri.floor_char_boundary(1024)])?)
            }
        }
    }

    pub fn view(&mut self, index: usize) -> Result<Vec<u8>, Flaw> {
        let view = &self.json.buffer_views[index];
        let rest = self.buffers[view.buffer.value()]
            .get(view.byte_offset.unwrap_or_default().0 as usize..);
        let bytes = rest
            .and_then(|rest| rest.get(..view.byte_length.0 as usize))
            .ok_or("a buffer is cut short")?;
        self.files.make_room(bytes.len(), 1).map(|()| bytes.to_vec())
    }

    /// There is at least one.
    pub fn items<T: Item>(&mut self, accessor: Accessor<'_>) -> Result<Vec<T>, Flaw> {
        let (index, count) = (accessor.index(), accessor.count());
        let flaw = || format!("accessor {index} does not fit its use or its buffer");
        self.files.make_room(count, size_of::<T>().max(size_of::<Vec4>()))?;
        // The library adds these up without a look.
        let views = accessor.view().into_iter().chain(
            accessor.sparse().into_iter().flat_map(|it| [it.indices().view(), it.values().view()]),
        );
        let is_odd = |view: gltf::buffer::View<'_>| {
            view.offset().max(view.length()) > 1 << 30
                || view.stride().is_some_and(|it| it < accessor.size())
        };
        let is_odd_sparse = |it: gltf::accessor::sparse::Sparse<'_>| {
            !(1..=count).contains(&it.count())
                || it.indices().offset().max(it.values().offset()) > 1 << 30
        };
        if count == 0
            || accessor.size() != size_of::<T>()
            || accessor.offset() > 1 << 30
            || { views }.any(is_odd)
            || accessor.sparse().is_some_and(is_odd_sparse)
        {
            return Err(flaw());
        }
        if accessor.view().is_none() && accessor.sparse().is_none() {
            return Ok(std::iter::repeat_with(T::zero).take(count).collect());
        }
        let mut items =
            Iter::<T>::new(accessor, |buffer| self.buffers.get(buffer.index()).map(|it| &**it))
                .ok_or_else(flaw)?;
        (0..count).map(|_| items.next().ok_or_else(flaw)).collect()
    }

    /// One to four finite numbers of any type each, filled up with 0 and a last 1.
    pub fn vectors(&mut self, accessor: Accessor<'_>) -> Result<Vec<Vec4>, Flaw> {
        let index = accessor.index();
        let vectors = match accessor.data_type() {
            DataType::I8 => self.widened::<i8>(accessor, i8::MAX.into()),
            DataType::U8 => self.widened::<u8>(accessor, u8::MAX.into()),
            DataType::I16 => self.widened::<i16>(accessor, i16::MAX.into()),
            DataType::U16 => self.widened::<u16>(accessor, u16::MAX.into()),
            DataType::U32 | DataType::F32 => self.widened::<f32>(accessor, 1.0),
        }?;
        let flaw = || format!("accessor {index} has a number that is not finite");
        vectors.iter().all(|it| it.is_finite()).then_some(vectors).ok_or_else(flaw)
    }

    fn widened<T: Item + Copy + Into<f32>>(
        &mut self,
        accessor: Accessor<'_>,
        full: f32,
    ) -> Result<Vec<Vec4>, Flaw> {
        let full = if accessor.normalized() { full } else { 1.0 };
        let widen = |parts: &[T]| {
            let mut vector = Vec4::W;
            parts.iter().enumerate().for_each(|(axis, &part)| vector[axis] = part.into() / full);
            vector
        };
        Ok(match accessor.dimensions() {
            Dimensions::Scalar => {
                self.items::<T>(accessor)?.iter().map(|&it| widen(&[it])).collect()
            }
            Dimensions::Vec2 => {
                self.items::<[T; 2]>(accessor)?.iter().map(|it| widen(it)).collect()
            }
            Dimensions::Vec3 => {
                self.items::<[T; 3]>(accessor)?.iter().map(|it| widen(it)).collect()
            }
            _ => self.items::<[T; 4]>(accessor)?.iter().map(|it| widen(it)).collect(),
        })
    }

    pub fn indices(&mut self, accessor: Accessor<'_>) -> Result<Vec<u32>, Flaw> {
        Ok(match accessor.data_type() {
            DataType::U8 => self.items::<u8>(accessor)?.into_iter().map(u32::from).collect(),
            DataType::U16 => self.items::<u16>(accessor)?.into_iter().map(u32::from).collect(),
            _ => self.items(accessor)?,
        })
    }
}
