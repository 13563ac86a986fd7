//! Makes a mod's scripts into code that the rest of the host takes for that of any wasm mod.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use sha2::{Digest, Sha256};
use towbar_abi::shared::{api_name, split_shape};
use towbar_catalog::text::fold;
use towbar_catalog::{Manifest, ModFiles, Plan, Problem, Script, sha256};
use towbar_codegen::graph::{Exported, Flag, Graph, Imported, Kind, NONE, Node, Part};
use towbar_codegen::{Errors, Idl, ModIdl};
use towbar_idl::BUILT_IN;

use super::compiling::{SyntaxError, compile};
use super::machine::Machine;
use super::{INTERPRETERS, Interpreter, LinkedApi, Program};
use crate::api::Table;
use crate::backend::Code;
use crate::prepare::{Linked, Linker};

/// The machine has a use of its own for these.
const ALWAYS: [&str; 5] = ["enter", "save", "load", "abi_run_callback", "abi_release_callback"];

/// All that a program is made from.
struct Sources {
    /// Those outside its packs come first.
    scripts: Vec<Script>,
    has_packed: bool,
    /// Each with its mod's id and its path. Those of its dependencies come first, each after those that it may use.
    interfaces: Vec<(String, String, Vec<u8>)>,
}

/// None for a mod that has no scripts to run. `earlier` is kept if nothing has changed.
pub fn link<G: 'static>(
    linker: &Linker<G>,
    files: &ModFiles,
    plan: &Plan,
    earlier: Option<&Arc<Linked<G>>>,
) -> Result<Option<Arc<Linked<G>>>, Problem> {
    // Without a world, such files in a pack are the game's own business.
    let has_world = linker.table.has_api("world");
    let has_any = files.script().is_some() || has_world;
    let Some(extension) = has_any.then(|| files.script_language()).flatten() else {
        return Ok(None);
    };
    let (interpreter, build) = match Interpreter::of(extension) {
        Err(_) if files.script().is_none() => return Ok(None),
        found => found?,
    };
    let packed = if has_world { files.packed_scripts(extension)? } else { Vec::new() };
    let mut sources = Sources {
        has_packed: !packed.is_empty(),
        scripts: files.scripts()?,
        interfaces: Vec::new(),
    };
    sources.scripts.extend(packed);
    sources.add_interfaces(files, plan, &mut HashSet::from([fold(&files.manifest().id)]))?;
    let identity = (sha256(files.manifest().text().as_bytes()), sources.sha256());
    if let Some(same) = earlier.filter(|earlier| earlier.identity == identity) {
        return Ok(Some(same.clone()));
    }
    let linked = Linked { identity, ..Linked::default() };
    let mut making = Making { linker, files, interpreter, linked, words: HashSet::new() };
    making.program(&sources, build)?;
    Ok(Some(Arc::new(making.linked)))
}

impl Sources {
    fn add_interfaces(
        &mut self,
        of: &ModFiles,
        plan: &Plan,
        seen: &mut HashSet<String>,
    ) -> Result<(), Problem> {
        let manifest = of.manifest();
        for (id, _) in manifest.dependencies.iter().chain(&manifest.optional_dependencies) {
            let found = plan.entries().iter().find(|entry| fold(entry.id()) == fold(id));
            if let Some(found) = found.and_then(|it| it.found()).filter(|it| it.idl().is_some())
                && seen.insert(fold(id))
            {
                self.add_interfaces(found, plan, seen)?;
            }
        }
        if let Some(file) = of.idl() {
            self.interfaces.push((manifest.id.clone(), file.shown(), file.read()?));
        }
        Ok(())
    }

    fn sha256(&self) -> String {
        let scripts = self.scripts.iter().map(|it| (&it.path, &it.bytes));
        let mut hash = Sha256::new();
        for (name, bytes) in scripts.chain(self.interfaces.iter().map(|it| (&it.0, &it.2))) {
            hash.update(format!("{name} {}\n", bytes.len()));
            hash.update(bytes);
        }
        hex::encode(hash.finalize())
    }
}

fn first_of(errors: Errors) -> Problem {
    Problem::new(errors.messages().first().cloned().unwrap_or_default())
}

/// The game's APIs, from the text that its bindings hold.
fn idl_of<G>(table: &Table<G>) -> Result<Idl, Problem> {
    let built_in = BUILT_IN.iter().filter(|it| table.has_api(it.0)).map(|it| it.1);
    let idl = Idl::of_texts(built_in.chain(table.sources.iter().map(String::as_str)));
    let idl = idl.map_err(first_of)?;
    let is_there = |api: &&str| {
        idl.built_in_apis().chain(idl.sources().map(|(name, _)| name)).any(|name| name == *api)
    };
    match table.apis.iter().all(is_there) {
        true => Ok(idl),
        false => Err(Problem::new("this game's bindings have nothing that a script could use")
            .help("its makers can generate them again, with this version of Towbar")),
    }
}

struct Making<'a, G> {
    linker: &'a Linker<G>,
    files: &'a ModFiles,
    interpreter: usize,
    linked: Linked<G>,
    /// All that its scripts name. No script runs yet, so these tell which hooks and mods it may use.
    words: HashSet<String>,
}

impl<G: 'static> Making<'_, G> {
    fn program(&mut self, sources: &Sources, build: &'static str) -> Result<(), Problem> {
        let (linker, interpreter) = (self.linker, &INTERPRETERS[self.interpreter]);
        let main = self.files.script().map_or("", |it| it.name());
        let (mut nodes, mut files) = (vec![Node::new(Kind::Program, main)], HashMap::new());
        for script in &sources.scripts {
            // An override is also known by the path whose place it takes.
            let path = fold(&script.path);
            let overridden = path.split_once("_res/overrides/").map(|(_, path)| path.to_owned());
            files.extend(overridden.into_iter().chain([path]).map(|it| (it, nodes.len() as u32)));
            nodes.push(self.file(script, script.path == main)?);
        }
        if linker.table.has_api("world") {
            let (path, text) = interpreter.library;
            let bytes = compile(self.interpreter, text, &linker.cache)?.unwrap_or_default();
            files.insert(path.into(), nodes.len() as u32);
            nodes.push(Node::new(Kind::File, path).with([Part { bytes, ..Part::new("", NONE) }]));
        }
        let api = self.api(sources)?;
        nodes[0].flags = Flag::all([
            (Flag::Profiled, linker.options.profiling),
            (Flag::Serves, sources.has_packed),
        ]);
        for hook in &api.graph.hooks {
            if self.may_have(hook) {
                self.linked.export(&linker.table, &hook.export, None)?;
                let flags = Flag::all([(Flag::Optional, !hook.is_service)]);
                nodes[0].parts.push(Part { flags, ..Part::new(&hook.name, hook.node) });
            }
        }
        let terms = linker.terms_for(self.files.manifest());
        let machine = Machine::<G>::of((interpreter, build), terms, &linker.cache)?;
        let Machine { run, report_stack, .. } = *machine;
        self.linked.code = Code::Wasm(machine.code.clone());
        self.linked.program = Some(Program { build, run, report_stack, api, nodes, files }.into());
        Ok(())
    }

    /// An error in another file than the main one matters only once that is needed.
    fn file(&mut self, script: &Script, is_main: bool) -> Result<Node, Problem> {
        let garbled =
            || SyntaxError { place: None, message: "this is not UTF-8: save it as that".into() };
        let compiled = match script.text() {
            Some(text) => compile(self.interpreter, &text, &self.linker.cache)?,
            None => Err(garbled()),
        };
        let part = match compiled {
            Ok(bytes) => {
                let words = (INTERPRETERS[self.interpreter].words)(&bytes);
                self.words.extend(words.into_iter().map(String::from));
                Part { bytes, ..Part::new("", NONE) }
            }
            Err(SyntaxError { place, message }) => {
                let place =
                    place.map_or(String::new(), |(line, column)| format!(":{line}:{column}"));
                let problem = Problem::new(&message).at(self.files.shown(&script.path) + &place);
                if is_main {
                    return Err(problem);
                }
                self.linked.warnings.push(problem);
                let bytes = format!("{}{place}: {message}", script.path).into();
                Part { bytes, flags: Flag::Failed as u32, ..Part::new("", NONE) }
            }
        };
        Ok(Node::new(Kind::File, &script.path).with([part]))
    }

    fn api(&mut self, sources: &Sources) -> Result<Arc<LinkedApi<G>>, Problem> {
        let (Linker { table, interpreters, .. }, describe) =
            (self.linker, INTERPRETERS[self.interpreter].graph);
        let game =
            interpreters.idl.get_or_init(|| idl_of(table)).as_ref().map_err(Problem::clone)?;
        let of_game = |it: &Imported| table.link_import(&it.api, &it.field, None).ok();
        if sources.interfaces.is_empty() {
            let make = || {
                let graph: Graph = describe(game);
                Arc::new(LinkedApi { entries: graph.imports.iter().map(of_game).collect(), graph })
            };
            return Ok(interpreters.apis[self.interpreter].get_or_init(make).clone());
        }
        let all = sources.interfaces.iter();
        let mut all =
            Vec::from_iter(all.map(|(id, path, text)| ModIdl::new(id, path, text.clone())));
        let own = self.files.idl().and_then(|_| all.pop());
        let graph = describe(&game.with_mods(&all, own.as_ref()).map_err(first_of)?);
        let entries = graph.imports.iter().map(|it| match it.is_of_mod {
            false => Ok(of_game(it)),
            true if self.may_use(it) => {
                self.linked.import(table, &it.api, &it.field, None).map(Some)
            }
            true => Ok(None),
        });
        Ok(Arc::new(LinkedApi { entries: entries.collect::<Result<_, _>>()?, graph }))
    }

    fn may_use(&self, import: &Imported) -> bool {
        let manifest = self.files.manifest();
        match import.api == api_name(&manifest.id) {
            // Its own imports say what its channels and events are. It does not call its own services.
            true => split_shape(&import.field).is_some_and(|(.., shape)| !shape.starts_with('U')),
            false => depends_on(manifest, &import.api) && self.words.contains(&import.owner),
        }
    }

    fn may_have(&self, hook: &Exported) -> bool {
        let is_named = self.files.script().is_some() && self.words.contains(&hook.name);
        match hook.is_of_dependency {
            true => is_named && depends_on(self.files.manifest(), &hook.api),
            false => is_named || hook.is_service || ALWAYS.contains(&&*hook.name),
        }
    }
}

fn depends_on(manifest: &Manifest, api: &str) -> bool {
    let all = manifest.dependencies.iter().chain(&manifest.optional_dependencies);
    { all }.any(|(id, _)| api_name(id) == api)
}
