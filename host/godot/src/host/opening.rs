//! Making a host from what the `Towbar` node's script has found in the game.

use std::cell::{Cell, RefCell};
use std::path::Path;
use std::rc::Rc;

use godot::classes::ClassDb;
use godot::prelude::*;
use towbar::catalog::text::suggestion;
use towbar::catalog::{Catalog, Edit, Pack, Problem};
use towbar::{Host, Level, Options, Result, Side, quotas};
use towbar_stage::quotas::MEDIA_MEMORY;

use super::{TowbarHost, with_tools};
use crate::access::{Access, Need};
use crate::catalog::TowbarCatalog;
use crate::description::{Described, TowbarDescription};
use crate::game::{Class, Engine, Game, Method};
use crate::objects::Objects;
use crate::schema::Schema;
use crate::values::Shapes;

fn entry<T: FromGodot>(entries: &AnyDictionary, key: &str) -> Result<T> {
    let value = entries.get(&key.to_variant()).unwrap_or_default();
    Ok(value.try_to().map_err(|_| {
        format!(
            "the addon's scripts give no `{key}`: are they of another version than its library?"
        )
    })?)
}

/// The dictionaries in a list, each with its `index`.
fn indexed(setup: &AnyDictionary, key: &str) -> Result<Vec<(usize, AnyDictionary)>> {
    let one = |value: Variant| {
        let entries = value.try_to().map_err(|cause| cause.to_string())?;
        Ok((entry::<u32>(&entries, "index")? as usize, entries))
    };
    entry::<AnyArray>(setup, key)?.iter_shared().map(one).collect()
}

fn refusal(problem: Problem) -> towbar::Error {
    problem.summary().into()
}

fn options(setup: &AnyDictionary, game: &Described) -> Result<Options> {
    let files = entry::<PackedStringArray>(setup, "files")?;
    let mut options = Options::new()
        .game_id(&game.id)
        .game_files(files.as_slice().iter().map(GString::to_string));
    options =
        options.tick_rate(entry(setup, "tick_rate")?).seed(entry::<i64>(setup, "seed")? as u64);
    for pack in &game.packs {
        options = options.game_pack(
            Pack::open(&Path::new(&entry::<String>(setup, "folder")?).join(pack))
                .map_err(refusal)?,
        );
    }
    let known = || quotas::ALL.iter().copied().chain([&MEDIA_MEMORY]);
    for (name, value) in entry::<AnyDictionary>(setup, "limits")?.iter_shared() {
        let name = name.to_string();
        let lacking = || {
            format!("there is no limit `{name}`{}", suggestion(&name, known().map(|it| it.name)))
        };
        let value = value.try_to::<i64>().ok().and_then(|it| it.try_into().ok());
        options = options.quota(
            known().find(|it| it.name == name).ok_or_else(lacking)?,
            value.ok_or("a limit is negative")?,
        );
    }
    Ok(options)
}

fn methods(setup: &AnyDictionary, schema: &Schema) -> Result<Vec<Option<Method>>> {
    let mut methods = Vec::from_iter(schema.functions.iter().map(|_| None));
    for (index, found) in indexed(setup, "methods")? {
        let containers = entry::<AnyArray>(&found, "containers")?;
        let containers =
            containers.iter_shared().map(|it| Some(it).filter(|it| !it.is_nil())).collect();
        let (way, name) = (entry(&found, "way")?, entry::<GString>(&found, "name")?);
        methods[index] =
            Some(Method { way, name: (&name).into(), containers, calls_mods: Cell::new(false) });
    }
    Ok(methods)
}

fn classes(setup: &AnyDictionary, schema: &Schema) -> Result<Vec<Class>> {
    let mut classes = vec![Class::default(); schema.model.types.len()];
    for (index, found) in indexed(setup, "classes")? {
        classes[index] =
            Class { test: entry(&found, "test").ok(), release: entry(&found, "release").ok() };
    }
    Ok(classes)
}

impl TowbarHost {
    pub(super) fn open_with(&self, setup: &AnyDictionary) -> Result {
        let description = entry::<Gd<TowbarDescription>>(setup, "description")?;
        let description = description.bind();
        let game = description.read.as_ref().map_err(|_| "its description has errors")?;
        let (schema, side) = (
            Schema::of(&game.idl),
            if entry(setup, "is_client")? { Side::Client } else { Side::Server },
        );
        if side == Side::Client && game.idl.genre().has_one_side {
            Err("its IDL says `@one_side`, so it has no client")?;
        }
        let server = entry::<Option<Gd<Self>>>(setup, "server")?;
        let mods = match server {
            Some(server) => {
                Host::new(side, &server.bind().with(Need::Facts, |mods, _| mods.prepared())?)
            }
            None => self.prepare((schema, side), game, options(setup, game)?)?,
        };
        self.engine.replace(Some(Engine(Rc::new(Game {
            schema,
            shapes: Shapes::new(schema.model),
            owner: self.base().instance_id(),
            api: entry(setup, "api")?,
            driven: entry(setup, "driven")?,
            methods: methods(setup, schema)?,
            classes: classes(setup, schema)?,
            objects: Objects::new(schema).into(),
            mods: mods.into(),
            access: Access::Free.into(),
            refusal: None.into(),
            expected: None.into(),
        }))));
        Ok(())
    }

    fn prepare(
        &self,
        (schema, side): (&'static Schema, Side),
        game: &Described,
        options: Options,
    ) -> Result<Host<Engine>> {
        // The API may be served from C#, whose collector must find each thread on its own stack.
        if ClassDb::singleton().class_exists("CSharpScript") {
            towbar::stay_on_thread_stack();
        }
        // A home that cannot be opened is no reason for the game not to run.
        let mut catalog = Catalog::default_home(&game.id).and_then(Catalog::open);
        if let Ok(catalog) = &mut catalog {
            let program = std::env::current_exe().unwrap_or_default();
            catalog
                .read_game_file(&game.file, program.parent().unwrap_or(&program))
                .map_err(|it| it.summary())?;
        }
        let crashed = catalog.as_mut().map(turn_off_crashed).unwrap_or_default();
        let plan = catalog.as_ref().map(Catalog::plan).unwrap_or_default();
        let (prepared, is_driven) =
            with_tools(|tools| (tools.prepare(&plan, schema.api(), options), tools.is_driving()))?;
        let mut mods = Host::new(side, &prepared);
        // A tool reports these by itself.
        for found in prepared.mods().iter().filter(|_| !is_driven) {
            let problems = found
                .skipped()
                .map(|it| (Level::Error, it))
                .into_iter()
                .chain(found.warnings().iter().map(|it| (Level::Warn, it)));
            problems.for_each(|(level, problem)| {
                mods.log(mods.find(found.id()), level, problem.summary())
            });
        }
        crashed.iter().for_each(|id| {
            mods.log(
                None,
                Level::Error,
                format!("{id} was turned off, since the game crashed in it"),
            )
        });
        match catalog {
            Ok(mut catalog) => {
                catalog.check_with(prepared);
                self.catalog.replace(Some(Gd::from_object(TowbarCatalog {
                    catalog: RefCell::new(catalog),
                })));
            }
            Err(problem) => mods.log(
                None,
                Level::Error,
                format!("the game runs without mods: {}", problem.summary()),
            ),
        }
        Ok(mods)
    }
}

/// Or else the game might crash again before its player can reach the mods screen. Returns their ids.
fn turn_off_crashed(catalog: &mut Catalog) -> Vec<String> {
    let crashed = catalog.listing().rows().iter().filter(|row| row.has_crashed());
    let ids = Vec::from_iter(crashed.map(|row| row.id().to_owned()));
    if !ids.is_empty() && catalog.apply(Edit::Disable(ids.clone())).is_ok() {
        ids
    } else {
        Vec::new()
    }
}
