//! Script mods. An interpreter is two wasm modules behind the gate: a compiler, which runs as a mod
//! is prepared, and a machine, of which each mod has an instance. Neither knows any game.

mod compiling;
mod imports;
mod linking;
mod machine;

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use towbar_catalog::Problem;
use towbar_codegen::Idl;
use towbar_codegen::graph::{Graph, Node};

use crate::api::Entry;
pub use linking::link;

/// All that the host needs of a language.
struct Interpreter {
    /// That of its files.
    extension: &'static str,
    /// Its name, its version and a hash of its modules. None if they could not be built.
    build: Option<&'static str>,
    compiler: &'static [u8],
    machine: &'static [u8],
    /// Source that the machine may load by this path, for games with a world.
    library: (&'static str, &'static str),
    graph: fn(&Idl) -> Graph,
    /// Every name and text that a compiled file has.
    words: fn(&[u8]) -> Vec<&str>,
}

/// Another one is a crate, a line here, and its extension in the catalog's list.
static INTERPRETERS: [Interpreter; 1] = [Interpreter {
    extension: "luau",
    build: towbar_luau::BUILD,
    compiler: towbar_luau::COMPILER,
    machine: towbar_luau::VM,
    library: towbar_luau::LIBRARY,
    graph: Idl::luau_graph,
    words: towbar_luau::words,
}];

impl Interpreter {
    /// With its place and its build.
    fn of(extension: &str) -> Result<(usize, &'static str), Problem> {
        let place = INTERPRETERS.iter().position(|it| it.extension == extension);
        place.and_then(|place| Some((place, INTERPRETERS[place].build?))).ok_or_else(|| {
            Problem::new(format!("this program cannot run `.{extension}` scripts")).help(
                "Zig 0.16 was missing as it was built: install that and build it again, \
                 or in Towbar's checkout run `cargo xtask install`",
            )
        })
    }
}

/// Which build of an interpreter this host has, by the extension of its files.
///
/// # Errors
/// If it has none.
pub fn interpreter_build(extension: &str) -> Result<&'static str, Problem> {
    Interpreter::of(extension).map(|(_, build)| build)
}

/// What one game's script mods share. Nothing is made until there is one.
pub struct Interpreters<G> {
    idl: OnceLock<Result<Idl, Problem>>,
    /// By interpreter, for the mods that have no IDL file and depend on none.
    apis: [OnceLock<Arc<LinkedApi<G>>>; INTERPRETERS.len()],
}

impl<G> Default for Interpreters<G> {
    fn default() -> Self {
        Self { idl: OnceLock::new(), apis: Default::default() }
    }
}

struct LinkedApi<G> {
    graph: Graph,
    /// For each of the graph's imports. A mod's own has none if this mod does not depend on it.
    entries: Vec<Option<Entry<G>>>,
}

/// One mod's scripts, and all that they can call.
pub struct Program<G> {
    pub build: &'static str,
    /// The places of the machine's own two hooks.
    pub run: usize,
    pub report_stack: usize,
    api: Arc<LinkedApi<G>>,
    /// The program's own, and then one for each file.
    nodes: Vec<Node>,
    /// Each file's place among those, by its folded path.
    files: HashMap<String, u32>,
}
