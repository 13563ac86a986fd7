//! A C engine as the host sees it: a game, and an `Api` that is built from its table.

use std::collections::{BTreeSet, HashMap};
use std::ffi::c_void;
use std::ptr;
use std::sync::{Mutex, PoisonError};

use bumpalo::Bump;
use towbar::glue::{Function, Kind};
use towbar::{Api, Descriptor, Result};

use crate::boundary::{invalid, text};
use crate::host::{side, tb_host};
use crate::table::{FORMAT, TB_ROLE_LASTING, tb_api, tb_signature};
use crate::thunk::thunk;
use crate::tools::Callbacks;
use crate::value::{Handle, tb_type};

pub(crate) struct Engine {
    pub game: *mut c_void,
    pub host: *const tb_host,
    pub tables: &'static Tables,
    /// Holds the arguments and the result of one call from a mod.
    pub call_room: Bump,
    /// Holds the last answer, which the engine may pass on to the next hook.
    pub answer_room: Bump,
    /// Holds what mods last gave an event.
    pub event_room: Bump,
    /// The type of the answer that is being waited for.
    pub expected: Option<&'static tb_type>,
    /// The places of the functions that have been seen to call a hook or a callback.
    pub calls_hooks: BTreeSet<usize>,
    /// Those that were last used with the host.
    pub callbacks: Callbacks,
}

/// What the host needs to be static, made once for each table.
pub(crate) struct Tables {
    pub api: &'static tb_api,
    /// A class has the kind of the top of its line.
    pub kinds: Vec<&'static Kind>,
    lasting: Vec<&'static Kind>,
    /// The place of the top of each line, by the address of its kind.
    tops: HashMap<usize, usize>,
    /// By the address of the table's entry.
    hooks: HashMap<usize, Descriptor>,
}

impl Tables {
    pub fn of(api: &'static tb_api) -> Result<&'static Self> {
        static KNOWN: Mutex<Vec<&Tables>> = Mutex::new(Vec::new());
        if api.format > FORMAT {
            return Err(invalid("the game's bindings are from a newer Towbar than this library"));
        }
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(tables) = known.iter().find(|tables| ptr::eq(tables.api, api)) {
            return Ok(tables);
        }
        let mut roots = HashMap::new();
        for (place, class) in
            api.classes().iter().enumerate().filter(|(place, it)| it.base == *place)
        {
            // SAFETY: a table's strings are literals.
            roots.insert(place, &*Box::leak(Box::new(Kind(unsafe { text(class.name) }?))));
        }
        let root = |mut place: usize| loop {
            match api.classes()[place].base {
                base if base == place => break roots[&place],
                base => place = base,
            }
        };
        let hooks =
            api.hooks().iter().map(|&hook| Ok((ptr::from_ref(hook).addr(), descriptor(hook)?)));
        let of_lasting = api.functions().iter().filter(|it| it.role == TB_ROLE_LASTING);
        let receivers = of_lasting.filter_map(|it| it.signature.shape.params().first()?.described);
        let lasting = receivers.filter_map(|ty| match ty.handle()? {
            Handle::Class(place) => Some(root(place)),
            _ => None,
        });
        let tables = Self {
            api,
            lasting: lasting.collect(),
            tops: roots.iter().map(|(&place, &kind)| (ptr::from_ref(kind).addr(), place)).collect(),
            kinds: (0..api.classes().len()).map(root).collect(),
            hooks: hooks.collect::<Result<_>>()?,
        };
        Ok(*known.push_mut(Box::leak(Box::new(tables))))
    }

    pub fn hook(&'static self, hook: &tb_signature) -> Result<&'static Descriptor> {
        self.hooks
            .get(&ptr::from_ref(hook).addr())
            .ok_or_else(|| invalid("the hook is another game's"))
    }

    pub fn place_of(&self, kind: &'static Kind) -> usize {
        self.tops[&ptr::from_ref(kind).addr()]
    }

    /// That of a lasting class. No other class at the top of a line has its name and lasts too.
    pub fn kind_of(&self, lasting: &str) -> Option<&'static Kind> {
        self.lasting.iter().copied().find(|kind| kind.0 == lasting)
    }

    pub fn api(&'static self) -> Result<Api<Engine>> {
        let functions = self.api.functions().iter().enumerate();
        let functions = functions
            .map(|(place, it)| Ok(Function::tagged(descriptor(&it.signature)?, thunk, place)));
        // SAFETY: a table's strings are literals.
        let name = unsafe { text(self.api.name) }?;
        let mut api = Api::new(name, self.api.version, &functions.collect::<Result<Vec<_>>>()?);
        // SAFETY: as above.
        let values = self.api.values().iter().map(|&line| unsafe { text(line) });
        api.add_values(&values.collect::<Result<Vec<_>>>()?);
        // SAFETY: as above.
        let lines = self.api.sources().iter().map(|&line| unsafe { text(line) });
        let lines = lines.collect::<Result<Vec<_>>>()?;
        lines.split_inclusive(|line| line.is_empty()).for_each(|file| api.add_source(file));
        api.set_genre(self.api.genre());
        api.include(towbar::idl::api());
        self.hooks.values().for_each(|hook| api.add_hook(hook));
        for (class, kind) in self.api.classes().iter().zip(&self.kinds) {
            if let Some(release) = class.release {
                // SAFETY: it takes the engine's own game and key.
                api.add_kind(
                    kind,
                    Box::new(move |engine: &mut Engine, key| unsafe { release(engine.game, key) }),
                );
            }
        }
        Ok(api)
    }
}

fn descriptor(signature: &tb_signature) -> Result<Descriptor> {
    // SAFETY: a table's strings are literals, or null.
    let [api, name, wasm_type, capability] =
        [signature.api, signature.name, signature.wasm_type, signature.capability]
            .map(|it| unsafe { text(it) });
    let (wasm_type, older) = wasm_type.map(|it| it.split_once('|').unwrap_or((it, "")))?;
    let mut descriptor =
        Descriptor::new(api?, name?, signature.fingerprint, wasm_type).after(older);
    descriptor.side = side(signature.side).ok();
    descriptor.capability = capability.ok();
    descriptor.cost = signature.cost;
    descriptor.infallible = signature.infallible;
    Ok(descriptor)
}
