//! Whether a manifest asks for what this game can give.

use towbar_abi::{CORE_API, Descriptor};
use towbar_catalog::{Manifest, Problem};

use super::{Linked, Options, OwnHook};
use crate::api::Table;

pub fn check<G>(manifest: &Manifest, table: &Table<G>, options: &Options) -> Result<(), Problem> {
    manifest.check_game(options.game_id.as_deref().unwrap_or(table.name))?;
    if manifest.env_version > table.version {
        let (wanted, version) = (manifest.env_version, table.version);
        let message =
            format!("its env_version is {wanted}, but the game's API is at version {version}");
        return Err(manifest
            .problem(&["env_version"], message)
            .help("update the game, or use an older mod"));
    }
    let limits = options.quotas.limits();
    let asked = [
        ("fuel", manifest.fuel, limits.max_fuel),
        ("memory_mib", manifest.memory_mib.map(u64::from), limits.max_memory_mib.into()),
    ];
    asked.into_iter().try_for_each(|(key, asked, ceiling)| {
        match asked.filter(|&asked| asked > ceiling) {
            Some(asked) => {
                let message = format!(
                    "it asks for a `{key}` of {asked}, past the game's ceiling of {ceiling}"
                );
                Err(manifest.problem(&["limits", key], message))
            }
            None => Ok(()),
        }
    })
}

/// A warning about the hooks that this game never calls. If the mod has nothing else to give, and
/// the game is of a kind that rules those hooks out, it is an error.
pub fn check_hooks<G>(
    manifest: &Manifest,
    (linked, has_packs): (&Linked<G>, bool),
    table: &Table<G>,
) -> Result<Option<Problem>, Problem> {
    // Every mod has these, whatever it does.
    let is_routine = |hook: &Descriptor| hook.api == CORE_API && hook.side.is_none();
    let (mut uncalled, mut has_work) = (Vec::new(), has_packs);
    for own in &linked.hooks {
        match *own {
            OwnHook::Game(hook) if is_routine(table.hooks[hook]) => {}
            OwnHook::Game(hook)
                if !manifest.sides.iter().any(|&it| table.calls(it, table.hooks[hook])) =>
            {
                uncalled.push(table.hooks[hook]);
            }
            _ => has_work = true,
        }
    }
    let names =
        Vec::from_iter(uncalled.iter().map(|it| format!("`{}`", it.hook_name()))).join(" and ");
    let is_ruled_out = uncalled.iter().any(|hook| table.genre.lacks(hook.api, hook.name));
    let (why, cure) = match is_ruled_out {
        true if table.genre.has_no_ticks => {
            ("the game has no ticks", "use one of the game's own hooks")
        }
        true => ("the game has no client and server", "use `server_tick`, which is its only tick"),
        false => ("its `sides` leave that side out", "add the side to `sides` in mod.json"),
    };
    let problem = |start: &str| {
        Problem::new(format!("{start} {names} is never called, since {why}")).help(cure)
    };
    match (uncalled.is_empty(), has_work, is_ruled_out) {
        (true, ..) | (_, true, false) => Ok(None),
        (_, true, true) => Ok(Some(problem("its hook"))),
        (_, false, true) => Err(problem("it can never run in this game:")),
        // Its `start` or its callbacks may be all that it needs.
        (_, false, false) => Ok(Some(problem("it may never do anything:"))),
    }
}
