//! Reads every blueprint, follows `extends`, and finds the mod to blame for one that is broken.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Map, Value};
use towbar::Host;
use towbar::catalog::text::{fold, suggestion};
use towbar::catalog::{JsonFile, Problem, Resource};

use super::Prototype;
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
    owner: Option<&'a str>,
    parsed: Result<(JsonFile, Written), Problem>,
}

/// With the id of the mod at fault, unless that is the game.
type Blamed<'a> = (Option<&'a str>, Problem);

impl World {
    pub(crate) fn load_blueprints<G: HasWorld>(
        game: &mut G,
        mods: &mut Host<G>,
    ) -> Result<(), Problem> {
        let resources = mods.resources().clone();
        let mut sources: Vec<Source<'_>> = resources.layers().filter_map(Source::read).collect();
        let prototypes = loop {
            let (owner, problem) = match resolve_all(&sources, game.world(), mods) {
                Ok(prototypes) => break prototypes,
                Err(blamed) => blamed,
            };
            let Some(index) = owner.and_then(|id| mods.find(id)) else {
                return Err(problem);
            };
            mods.stop_for_resource(game, index, &problem);
            sources.retain(|source| source.owner != owner);
        };
        game.world().blueprints.replace_all(prototypes);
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

fn resolve_all<'s, G: 'static>(
    sources: &[Source<'s>],
    world: &World,
    mods: &Host<G>,
) -> Result<Vec<Arc<Prototype>>, Blamed<'s>> {
    // Of two with the same name, the later one is used.
    let by_name: BTreeMap<String, &Source<'s>> =
        sources.iter().map(|source| (fold(source.name), source)).collect();
    let mut chains =
        by_name.values().map(|source| chain(source, &by_name)).collect::<Result<Vec<_>, _>>()?;
    // A base goes first, so that its own mistakes are not blamed on what extends it.
    chains.sort_by_key(Vec::len);
    let resolve = |chain: &Vec<Link<'_, 's>>| {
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

type Link<'a, 's> = (&'a Source<'s>, &'a JsonFile, &'a Written);

/// A blueprint, the one that it extends, and so on.
fn chain<'a, 's>(
    first: &'a Source<'s>,
    by_name: &BTreeMap<String, &'a Source<'s>>,
) -> Result<Vec<Link<'a, 's>>, Blamed<'s>> {
    let (mut chain, mut source) = (Vec::<Link<'_, 's>>::new(), first);
    loop {
        let (file, written) =
            source.parsed.as_ref().map_err(|problem| (source.owner, problem.clone()))?;
        chain.push((source, file, written));
        let Some(base) = &written.extends else { return Ok(chain) };
        let blame = |links: &[Link<'_, 's>], message: String| {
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
