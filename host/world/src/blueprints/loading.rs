//! Reads every blueprint, follows `extends`, and finds the mod to blame for one that is broken.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Map, Value};
use towbar::Host;
use towbar::catalog::text::{fold, suggestion};
use towbar::catalog::{JsonFile, Problem, Resource};

use super::Prototype;
use crate::idl::Blueprint;
use crate::{HasWorld, World};

const FOLDER: &str = "blueprints";
const EXTENSION: &str = "blueprint";
const EXTENDS_DEPTH: usize = 32;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `components`")]
struct Written {
    #[serde(rename = "$schema")]
    _schema: Option<String>,
    extends: Option<String>,
    #[serde(default)]
    components: Map<String, Value>,
}

struct Source<'a> {
    name: &'a str,
    owner: Option<usize>,
    parsed: Result<(JsonFile, Written), Problem>,
}

/// With the place of the mod at fault, unless that is the game.
type Blamed = (Option<usize>, Problem);

impl World {
    /// Reads the blueprints of the game and of its mods. Call it once the mods have registered.
    ///
    /// A mod with a broken blueprint is stopped, and none of its blueprints is used.
    /// It is an error only if one of the game's own is broken.
    pub fn load_blueprints<G: HasWorld>(game: &mut G, mods: &mut Host<G>) -> Result<(), Problem> {
        let resources = mods.resources().clone();
        let mut sources: Vec<Source<'_>> = resources.layers().filter_map(Source::read).collect();
        let prototypes = loop {
            let (owner, problem) = match resolve_all(&sources, game.world(), mods) {
                Ok(prototypes) => break prototypes,
                Err(blamed) => blamed,
            };
            let Some((index, _)) = mods.mods().find(|(index, _)| Some(index.place()) == owner)
            else {
                return Err(problem);
            };
            mods.stop_for_resource(game, index, &problem);
            sources.retain(|source| source.owner != owner);
        };
        let blueprints = &mut game.world().blueprints;
        blueprints.by_folded_name =
            prototypes.iter().map(|it| fold(&it.name)).zip((0..).map(Blueprint)).collect();
        blueprints.prototypes = prototypes;
        Ok(())
    }
}

impl<'a> Source<'a> {
    fn read(resource: &'a Resource) -> Option<Self> {
        let (_pack, entry) = resource.path().split_once('/')?;
        let (folder, file) = entry.split_once('/')?;
        let (name, extension) = file.rsplit_once('.')?;
        let parse = || {
            let file = JsonFile::parse(resource.shown(), &resource.read()?)?;
            file.read().map(|written| (file, written))
        };
        let is_blueprint = fold(folder) == FOLDER && fold(extension) == EXTENSION;
        is_blueprint.then(|| Self { name, owner: resource.owner(), parsed: parse() })
    }
}

fn resolve_all<G: 'static>(
    sources: &[Source<'_>],
    world: &World,
    mods: &Host<G>,
) -> Result<Vec<Arc<Prototype>>, Blamed> {
    // Of two with the same name, the later one is used.
    let by_name: BTreeMap<String, &Source<'_>> =
        sources.iter().map(|source| (fold(source.name), source)).collect();
    let mut chains =
        by_name.values().map(|source| chain(source, &by_name)).collect::<Result<Vec<_>, _>>()?;
    // A base goes first, so that its own mistakes are not blamed on what extends it.
    chains.sort_by_key(Vec::len);
    let resolve = |chain: &Vec<Link<'_>>| {
        let mut components = Value::Object(Map::new());
        for (.., written) in chain.iter().rev() {
            json_patch::merge(&mut components, &Value::Object(written.components.clone()));
        }
        let (source, file, _) = chain[0];
        let prototype = Prototype::new(source.name, &components, file, world, mods);
        prototype
            .map(Arc::new)
            .map_err(|problem| (chain.iter().find_map(|link| link.0.owner), problem))
    };
    chains.iter().map(resolve).collect()
}

type Link<'a> = (&'a Source<'a>, &'a JsonFile, &'a Written);

/// A blueprint, the one that it extends, and so on.
fn chain<'a>(
    first: &'a Source<'a>,
    by_name: &BTreeMap<String, &'a Source<'a>>,
) -> Result<Vec<Link<'a>>, Blamed> {
    let (mut chain, mut source) = (Vec::<Link<'_>>::new(), first);
    loop {
        let (file, written) =
            source.parsed.as_ref().map_err(|problem| (source.owner, problem.clone()))?;
        chain.push((source, file, written));
        let Some(base) = &written.extends else { return Ok(chain) };
        let blame = |links: &[Link<'_>], message: String| {
            (links.iter().rev().find_map(|link| link.0.owner), file.problem(&["extends"], message))
        };
        source = by_name.get(&fold(base)).ok_or_else(|| {
            let similar = suggestion(base, by_name.values().map(|source| source.name));
            blame(
                &chain,
                format!(
                    "`{}` extends `{base}`, and there is no such blueprint{similar}",
                    source.name
                ),
            )
        })?;
        if let Some(start) = chain.iter().position(|link| std::ptr::eq(link.0, source)) {
            let names: Vec<&str> =
                chain[start..].iter().map(|link| link.0.name).chain([source.name]).collect();
            return Err(blame(
                &chain[start..],
                format!("a blueprint extends itself: {}", names.join(" -> ")),
            ));
        }
        if chain.len() > EXTENDS_DEPTH {
            return Err(blame(
                &chain[..1],
                format!("`{}` extends more than {EXTENDS_DEPTH} deep", first.name),
            ));
        }
    }
}
