//! A wasm or text module as a mod has it, and the gate's output for each runtime.

use std::borrow::Cow;

use sha2::{Digest, Sha256};
use towbar_catalog::{Problem, limits};

use super::cache::{Cache, CacheEntry};
use crate::api::Table;
use crate::gate::{self, Outline, Terms};

pub struct Source {
    path: String,
    bytes: Vec<u8>,
    terms: Terms,
    cache: Cache,
    /// All that the gate's output depends on.
    identity: String,
    /// Known once it has been gated.
    hooks: Vec<String>,
    is_tangled: bool,
}

impl Source {
    pub fn new<G>(
        path: String,
        (bytes, sha256): (Vec<u8>, &str),
        terms: Terms,
        table: &Table<G>,
        cache: Cache,
    ) -> Self {
        let gate = format!("gate {} {}", env!("CARGO_PKG_VERSION"), gate::VERSION);
        let identity = format!("{gate} {sha256} {terms:?} {}", table.hook_names_hash);
        Self { path, bytes, terms, cache, identity, hooks: Vec::new(), is_tangled: false }
    }

    pub fn terms(&self) -> Terms {
        self.terms
    }

    pub fn cache_entry(&self, runtime: &str) -> CacheEntry {
        self.cache.entry(&format!("{} {runtime}", self.identity))
    }

    /// Gives `load` the module's outline and gated bytes, from the cache if they are there.
    pub fn gated<G, R>(
        &mut self,
        table: &Table<G>,
        load: impl FnOnce(Outline, &[u8]) -> Result<R, Problem>,
    ) -> Result<R, Problem> {
        let entry = self.cache_entry("wamr");
        let (cached, fresh) = (entry.read().unwrap_or_default(), &mut Vec::new());
        let (outline, gated) = match postcard::take_from_bytes::<Outline>(&cached) {
            Ok(found) => found,
            Err(_) => {
                let outline;
                (outline, *fresh) =
                    gate::pass(&self.binary()?, self.terms, |it| table.is_hook(it))?;
                entry.write(|| Some([&postcard::to_stdvec(&outline).ok()?, &**fresh].concat()));
                (outline, &**fresh)
            }
        };
        self.hooks = outline.hooks.iter().map(|(name, _)| name.clone()).collect();
        self.is_tangled = outline.is_tangled;
        load(outline, gated)
    }

    /// The same for any two files that differ only in comments, names and debug information.
    pub fn code_sha256(&self) -> Result<String, Problem> {
        let (binary, mut hash) = (self.binary()?, Sha256::new());
        let payloads = wasmparser::Parser::new(0).parse_all(&binary).map_while(Result::ok);
        for (id, range) in payloads.filter_map(|it| it.as_section()).filter(|it| it.0 != 0) {
            let section = binary.get(range).unwrap_or_default();
            hash.update([[id].as_slice(), &Sha256::digest(section)].concat());
        }
        Ok(hex::encode(hash.finalize()))
    }

    /// A `.wat` file is assembled; a `.wasm` file must be what it says.
    fn binary(&self) -> Result<Cow<'_, [u8]>, Problem> {
        let Self { path, bytes, .. } = self;
        if bytes.starts_with(b"\0asm") {
            return Ok(bytes.into());
        }
        if !path.to_lowercase().ends_with(".wat") {
            let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
            let message = format!("{name} is not a wasm module: it does not start as one");
            return Err(Problem::new(message).at(path));
        }
        if bytes.len() as u64 > limits::WAT_BYTES {
            let message = format!("a .wat file has at most {} MiB", limits::WAT_BYTES >> 20);
            return Err(Problem::new(message).at(path).help("assemble it into a .wasm file"));
        }
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        if malformed {
            return Err(Problem::new("this is not UTF-8").at(path).help("save the file as UTF-8"));
        }
        let assemble = || {
            let tokens = wast::parser::ParseBuffer::new(&text)?;
            wast::parser::parse::<wast::Wat<'_>>(&tokens)?.encode()
        };
        assemble().map(Cow::from).map_err(|error| {
            let (line, column) = error.span().linecol_in(&text);
            let problem = Problem::new(format!("this is not valid wasm text: {}", error.message()));
            problem.at(format!("{path}:{}:{}", line + 1, column + 1))
        })
    }
}

#[cfg(feature = "wasmtime")]
impl Source {
    pub fn check_is_compilable(&self) -> Result<(), String> {
        let refusal = || "one of its functions is too large and tangled to compile".into();
        (!self.is_tangled).then_some(()).ok_or_else(refusal)
    }

    pub fn gated_for_compiler(&self) -> Result<Vec<u8>, String> {
        let terms = Terms { fuel: gate::Fuel::Passed, ..self.terms };
        let hooks = std::collections::HashSet::<&str>::from_iter(self.hooks.iter().map(|it| &**it));
        let passed =
            self.binary().and_then(|it| gate::pass(&it, terms, |name| hooks.contains(name)));
        passed.map(|(_, gated)| gated).map_err(|problem| problem.summary())
    }
}
