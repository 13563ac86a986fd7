//! The commands that only look: `mods list`, `mods show` and `mods conflicts`.

use anyhow::Result;
use serde_json::{Map, Value, json};
use towbar::catalog::text::Inert;
use towbar::catalog::{Conflict, Kept, Problem, Row, VersionRange};

use crate::output::Outcome;
use crate::player::{Player, with_command};

pub fn list(player: &mut Player<'_>) -> Result<Outcome> {
    let Player { catalog, global, output } = player;
    let listing = catalog.listing();
    output.line(format_args!("Profile: {}", Inert(listing.profile())));
    if listing.rows().is_empty() {
        let folder = listing.home().join("mods");
        output.line(format_args!(
            "There are no mods. Run `towbar mods install PATH`, or put them in {}",
            Inert(folder.display())
        ));
    }
    let width = |column: fn(&Row) -> &str| {
        listing.rows().iter().map(|row| column(row).chars().count()).max().unwrap_or(0)
    };
    let (id_width, version_width) = (width(Row::id), width(|row| row.version().unwrap_or("")));
    for (row, position) in listing.rows().iter().zip(1..) {
        let (id, version) = (row.id(), row.version().unwrap_or(""));
        let state = if row.is_enabled() { "on " } else { "off" };
        let name = if row.name() == id { "" } else { row.name() };
        let new = if row.is_new() {
            " (new)"
        } else {
            row.kept_version().map_or("", |_| " (this profile keeps this version)")
        };
        let line = format!(
            "{position:>4}  {state}  {id:id_width$}  {version:version_width$}  {:7}  {name}{new}",
            kind(row)
        );
        output.line(Inert(line.trim_end()));
        for (label, problem) in labelled(row) {
            output.line(
                format!("        {label}: {}", with_command(global, problem))
                    .replace('\n', "\n        "),
            );
        }
    }
    let removed =
        listing.removed().iter().map(|it| json!({ "id": it.id(), "version": version_of(it) }));
    Outcome::new(
        true,
        json!({
            "profile": listing.profile(),
            "mods": Vec::from_iter(listing.rows().iter().map(to_json)),
            "removed": Vec::from_iter(removed),
            "notices": Vec::from_iter(listing.notices().iter().map(Problem::summary)),
        }),
    )
}

pub fn one(player: &mut Player<'_>, id: &str) -> Result<Outcome> {
    let Player { catalog, global, output } = player;
    let (listing, row) = (catalog.listing(), catalog.listing().find(id)?);
    let state = if row.is_enabled() { "on" } else { "off" };
    output.line(Inert(format_args!(
        "{} {} ({}, {state})",
        row.name(),
        row.version().unwrap_or("?"),
        kind(row)
    )));
    let ranges = |all: &[(String, VersionRange)]| {
        Vec::from_iter(all.iter().map(|(id, range)| format!("{id} {range}")))
    };
    let mut facts = vec![("path", Vec::from_iter(row.path().map(|it| it.display().to_string())))];
    if let Some(manifest) = row.manifest() {
        let is_added = |name: &str| row.added_capabilities().contains(&name);
        let capabilities = manifest.capabilities.iter().map(|it| {
            if is_added(it) { format!("{it} (new in this version)") } else { it.clone() }
        });
        facts.extend([
            ("author", Vec::from_iter(manifest.author.clone())),
            ("link", Vec::from_iter(manifest.link().map(String::from))),
            (
                "about",
                row.description().into_iter().flat_map(str::lines).map(String::from).collect(),
            ),
            ("needs", ranges(&manifest.dependencies)),
            ("works with", ranges(&manifest.optional_dependencies)),
            ("not with", ranges(&manifest.conflicts)),
            ("capabilities", capabilities.collect()),
        ]);
    }
    let overrides = listing.conflicts().iter().filter(|it| it.involves(row.id()));
    let settings = row
        .settings()
        .iter()
        .map(|(setting, value)| format!("{} = {value} ({})", setting.name, setting.kind));
    facts.extend([
        ("used by", row.needed_by().to_vec()),
        ("overrides", overrides.map(describe).collect()),
        ("settings", settings.collect()),
        ("kept", row.kept().iter().filter_map(version_of).collect()),
    ]);
    for (label, values) in facts {
        for (value, label) in values.iter().zip([label].into_iter().chain(std::iter::repeat(""))) {
            output.line(format_args!("  {label:14}{}", Inert(value)));
        }
    }
    labelled(row)
        .for_each(|(label, it)| output.line(format_args!("{label}: {}", with_command(global, it))));
    Outcome::new(true, to_json(row))
}

pub fn conflicts(player: &mut Player<'_>) -> Result<Outcome> {
    let conflicts = player.catalog.listing().conflicts();
    if conflicts.is_empty() {
        player.output.line("No resource is overridden.");
    }
    conflicts.iter().for_each(|conflict| player.output.line(Inert(describe(conflict))));
    Outcome::new(true, json!({ "conflicts": conflicts }))
}

pub fn describe(Conflict { path, winner, losers, .. }: &Conflict) -> String {
    let name = |owner: &Option<String>| owner.clone().unwrap_or("the game".into());
    format!(
        "{path}: {} wins over {}",
        name(winner),
        Vec::from_iter(losers.iter().map(name)).join(", ")
    )
}

fn kind(row: &Row) -> String {
    let trouble = if row.path().is_some() { "broken" } else { "missing" };
    row.files().map_or(trouble.into(), |files| files.kind().to_string())
}

fn labelled(row: &Row) -> impl Iterator<Item = (&str, &Problem)> {
    let warnings = row.warnings().iter().map(|warning| ("warning", warning));
    row.error().map(|error| ("error", error)).into_iter().chain(warnings)
}

fn version_of(kept: &Kept) -> Option<String> {
    kept.version().map(ToString::to_string)
}

fn to_json(row: &Row) -> Value {
    let settings =
        row.settings().iter().map(|(setting, value)| (setting.name.clone(), value.to_json()));
    json!({
        "id": row.id(),
        // Programs read this, so it is the same in every language.
        "name": row.manifest().map_or(row.id(), |manifest| &manifest.name),
        "version": row.version(),
        "path": row.path().map(|path| path.to_string_lossy()),
        "enabled": row.is_enabled(),
        "problems": Vec::from_iter(row.problems().map(Problem::summary)),
        "will_load": row.will_load(),
        "new": row.is_new(),
        "kind": kind(row),
        "capabilities": row.manifest().map_or(&[][..], |manifest| &manifest.capabilities),
        "added_capabilities": row.added_capabilities(),
        "needed_by": row.needed_by(),
        "settings": Map::from_iter(settings),
        "kept": Vec::from_iter(row.kept().iter().map(version_of)),
    })
}
