//! What has been decoded. A file is decoded once, however many use it, and again when it changes.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;
use towbar::catalog::text::fold;
use towbar::catalog::{Resource, Resources};
use towbar::{Call, Host, Ledger, Level, ModIndex, Result};
use towbar_world::idl::ShapeKind;

use super::{Audio, Files, Font, Medium, MeshData, Picture, shapes};
use crate::charge::Charge;
use crate::quotas::MEDIA_MEMORY;

const PATH_BYTES: usize = 1024;

/// For the search for a path like one that is missing.
const MISS_FUEL: u64 = 100_000;

#[derive(Default)]
pub struct Library {
    pub(super) meshes: Shelf<MeshData>,
    pub(super) pictures: Shelf<Picture>,
    pub(super) audio: Shelf<Audio>,
    pub(super) fonts: Shelf<Font>,
    shapes: FxHashMap<i32, Rc<Loaded<MeshData>>>,
}

pub struct Shelf<T> {
    /// By folded path. A load that is only offered may see another version of a file than the rest do.
    versions: BTreeMap<String, Vec<Rc<Loaded<T>>>>,
    placeholder: Option<Arc<T>>,
}

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self { versions: BTreeMap::new(), placeholder: None }
    }
}

pub struct Loaded<T> {
    pub path: String,
    /// Whose quota it counts against.
    pub payer: Option<ModIndex>,
    data: RefCell<Arc<T>>,
    sources: RefCell<Vec<(String, Option<Resource>)>>,
    /// The packs that it was last compared with, and whether its sources are theirs.
    verdict: RefCell<(Weak<Resources>, bool)>,
    charge: RefCell<Option<Charge>>,
    pub is_placeholder: Cell<bool>,
}

impl<T> Loaded<T> {
    /// One that comes from no file.
    pub fn made(name: &str, data: Arc<T>) -> Self {
        let (sources, verdict, charge, is_placeholder) = Default::default();
        Self {
            path: name.to_owned(),
            payer: None,
            data: data.into(),
            sources,
            verdict,
            charge,
            is_placeholder,
        }
    }

    pub fn data(&self) -> Arc<T> {
        self.data.borrow().clone()
    }

    fn is_current(&self, resources: &Arc<Resources>) -> bool {
        let is_same = |(path, then): &(String, Option<Resource>)| match (resources.get(path), then)
        {
            (Some(now), Some(then)) => now.is(then),
            (now, then) => now.is_none() && then.is_none(),
        };
        let mut verdict = self.verdict.borrow_mut();
        if verdict.0.as_ptr() != Arc::as_ptr(resources) {
            *verdict = (Arc::downgrade(resources), self.sources.borrow().iter().all(is_same));
        }
        verdict.1
    }
}

impl<T: Medium> Shelf<T> {
    fn placeholder(&mut self) -> Arc<T> {
        self.placeholder.get_or_insert_with(|| T::placeholder().into()).clone()
    }

    /// Returns the lines for the log.
    fn fill(&mut self, loaded: &Loaded<T>, resources: &Resources, ledger: &Ledger) -> Vec<String> {
        let mut files = Files::new(resources, &loaded.path);
        let decoded = files.decode::<T>();
        loaded.is_placeholder.set(decoded.is_none());
        loaded.data.replace(decoded.map_or_else(|| self.placeholder(), Arc::new));
        loaded.sources.replace(files.sources);
        loaded.verdict.take();
        loaded.charge.replace(Some(Charge::add(ledger, loaded.payer, &MEDIA_MEMORY, files.weight)));
        files.complaints
    }

    /// Of those that nothing uses.
    fn discard(&mut self, is_unwanted: impl Fn(&Loaded<T>) -> bool) {
        self.versions.retain(|_, versions| {
            versions.retain(|it| Rc::strong_count(it) > 1 || !is_unwanted(it));
            !versions.is_empty()
        });
    }

    fn follow_mods<G: 'static>(&mut self, mods: &mut Host<G>) {
        let resources = mods.resources().clone();
        self.discard(|it| {
            !it.is_current(&resources) || it.payer.is_some_and(|it| !mods.is_running(it))
        });
        let stale = self.versions.values().flatten().filter(|it| !it.is_current(&resources));
        for loaded in Vec::from_iter(stale.cloned()) {
            let complaints = self.fill(&loaded, &resources, mods.ledger());
            complaints.into_iter().for_each(|line| mods.log(loaded.payer, Level::Warn, line));
        }
    }

    fn placeholders(&self) -> impl Iterator<Item = &str> {
        self.versions.values().flatten().filter(|it| it.is_placeholder.get()).map(|it| &*it.path)
    }
}

impl Library {
    pub fn load<T: Medium>(&mut self, call: &mut Call<'_>, path: &str) -> Result<Rc<Loaded<T>>> {
        call.charge(path.len() as u64 * 4)?;
        let resources = call.resources().clone();
        if let Some(found) = self.find(&resources, path) {
            return Ok(found);
        }
        call.charge(MISS_FUEL)?;
        let (loaded, complaints) =
            self.decode(&resources, call.ledger(), Some(call.caller()), path)?;
        complaints.iter().for_each(|line| call.log(Level::Warn, line));
        let bytes = loaded.charge.borrow().as_ref().map_or(0, Charge::amount);
        call.charge(bytes as u64 / 2).map(|()| loaded)
    }

    /// The file's own mod pays, or else `author`. Gives none if that one has no room.
    pub fn load_for_game<T: Medium, G: 'static>(
        &mut self,
        mods: &mut Host<G>,
        author: Option<&str>,
        path: &str,
    ) -> Option<Rc<Loaded<T>>> {
        let resources = mods.resources().clone();
        self.find(&resources, path).or_else(|| {
            let payer =
                resources.get(path).map_or(author, Resource::owner).and_then(|id| mods.find(id));
            let (loaded, lines) = match self.decode(&resources, mods.ledger(), payer, path) {
                Ok((loaded, complaints)) => (Some(loaded), complaints),
                Err(refusal) => (None, vec![format!("a {} {}: {refusal}", T::NOUN, T::FATE)]),
            };
            for line in lines {
                match payer {
                    Some(payer) => mods.log_folded(payer, Level::Warn, &line),
                    None if loaded.is_some() => mods.log(None, Level::Warn, line),
                    None => {}
                }
            }
            loaded
        })
    }

    /// Those that can be used, in the order of their paths.
    pub fn fonts_of_packs<G: 'static>(&mut self, mods: &mut Host<G>) -> Vec<Rc<Loaded<Font>>> {
        let resources = mods.resources().clone();
        let offered = resources.served().filter(|it| Font::is_offered(it));
        let loaded = offered.filter_map(|it| self.load_for_game(mods, None, it.path()));
        loaded.filter(|it| !it.is_placeholder.get()).collect()
    }

    fn find<T: Medium>(&mut self, resources: &Arc<Resources>, path: &str) -> Option<Rc<Loaded<T>>> {
        T::shelf(self)
            .versions
            .get(&fold(path))?
            .iter()
            .find(|it| it.is_current(resources))
            .cloned()
    }

    fn decode<T: Medium>(
        &mut self,
        resources: &Resources,
        ledger: &Ledger,
        payer: Option<ModIndex>,
        path: &str,
    ) -> Result<(Rc<Loaded<T>>, Vec<String>)> {
        if path.len() > PATH_BYTES {
            return Err(crate::numbers::invalid(format!("a path has at most {PATH_BYTES} bytes")));
        }
        // A file's size is known only once it is decoded, so the last one may go over.
        if ledger.room(payer, &MEDIA_MEMORY) == 0 {
            self.meshes.discard(|it| it.payer == payer);
            self.pictures.discard(|it| it.payer == payer);
            self.audio.discard(|it| it.payer == payer);
        }
        ledger.require_room(payer, &MEDIA_MEMORY, 1)?;
        let shelf = T::shelf(self);
        let loaded = Rc::new(Loaded { payer, ..Loaded::made(path, shelf.placeholder()) });
        let complaints = shelf.fill(&loaded, resources, ledger);
        shelf.versions.entry(fold(path)).or_default().push(loaded.clone());
        Ok((loaded, complaints))
    }

    pub fn shape(&mut self, kind: ShapeKind) -> Rc<Loaded<MeshData>> {
        let made =
            || Loaded::made(&format!("{kind:?}").to_lowercase(), shapes::unit(kind).into()).into();
        self.shapes.entry(kind.0).or_insert_with(made).clone()
    }

    /// For a model whose mod has no room.
    pub fn stand_in(&mut self) -> Rc<Loaded<MeshData>> {
        Loaded::made("", self.meshes.placeholder()).into()
    }

    pub fn follow_mods<G: 'static>(&mut self, mods: &mut Host<G>) {
        self.meshes.follow_mods(mods);
        self.pictures.follow_mods(mods);
        self.audio.follow_mods(mods);
        self.fonts.follow_mods(mods);
    }

    pub fn placeholders(&self) -> BTreeSet<&str> {
        self.meshes
            .placeholders()
            .chain(self.pictures.placeholders())
            .chain(self.audio.placeholders())
            .collect()
    }
}
