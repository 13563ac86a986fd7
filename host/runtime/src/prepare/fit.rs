//! Whether a manifest asks for what this game can give.

use towbar_catalog::{Manifest, Problem};

use super::Options;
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
    let limits = options.limits;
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
