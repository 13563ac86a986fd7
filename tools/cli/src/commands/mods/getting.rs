//! `towbar mods search`, `get`, `outdated` and `update`, and `prune`.

use std::io::{self, IsTerminal};
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use serde_json::{Value, json};
use towbar::catalog::text::{Inert, file_size};
use towbar::catalog::{Problem, Progress, Translations, Wanted};
use towbar_index::{Outdated, Proposal, Sources, Step};

use super::agrees;
use crate::output::Outcome;
use crate::player::{Player, command_line};
use crate::progress::Downloading;

/// How many results a terminal is shown.
const RESULTS: usize = 50;

fn refreshed(player: &mut Player<'_>) -> Result<Sources> {
    if player.catalog.listing().sources().is_empty() {
        let add = command_line(player.global, "sources add NAME URL --key FILE.pub", Vec::new());
        bail!(
            Problem::new("there is no source of mods")
                .help(format!("add one with `{}`", add.unwrap_or_default()))
        );
    }
    let sources = Sources::refresh(player.catalog.listing(), &Progress::default());
    sources.problems().for_each(|it| player.output.warning(it));
    Ok(sources)
}

/// It is not all well if a source has failed, since what is shown may then be out of date.
fn conclude(sources: &Sources, is_well: bool, mut report: Value) -> Result<Outcome> {
    report["problems"] = sources.problems().map(Problem::summary).collect();
    Outcome::new(is_well && sources.problems().next().is_none(), report)
}

pub fn search(player: &mut Player<'_>, words: &[String], tag: Option<&str>) -> Result<Outcome> {
    let (sources, mut rows) = (refreshed(player)?, Vec::new());
    for offer in sources.search(&words.join(" "), tag) {
        let (release, installed) =
            (offer.latest(), player.catalog.listing().get(offer.id()).and_then(|it| it.manifest()));
        let [version, author, description, license] =
            ["version", "author", "description", "license"].map(|it| release.text(it));
        let (id, name, source) = (offer.id(), offer.name(), &offer.source().name);
        if rows.len() < RESULTS {
            let mark = if installed.is_some() { ", installed" } else { "" };
            player.output.line(Inert(format_args!(
                "{id} {version}  {name:.60}  ({}, from {source}{mark})",
                file_size(release.size())
            )));
            description.lines().take(1).for_each(|it| {
                player.output.line(format_args!("    {}", Inert(format_args!("{it:.150}"))))
            });
        }
        rows.push(json!({
            "id": id, "name": name, "version": version, "author": author, "description": description, "license": license,
            "tags": Vec::from_iter(release.list("tags")), "capabilities": Vec::from_iter(release.list("capabilities")),
            "native": release.has_native_code(), "size": release.size(), "source": source,
            "installed": installed.map(|it| it.version.to_string()),
        }));
    }
    match rows.len() {
        0 => player.output.line("No mod was found."),
        count if count > RESULTS => {
            player.output.line(format_args!("And {} more.", count - RESULTS))
        }
        _ => {}
    }
    conclude(&sources, true, json!({ "mods": rows }))
}

pub fn outdated(player: &mut Player<'_>) -> Result<Outcome> {
    let (sources, mut rows) = (refreshed(player)?, Vec::new());
    for Outdated { id, installed, latest, withdrawn, .. } in
        sources.outdated(player.catalog.listing())
    {
        let later = latest.as_ref().map(|it| format!(" -> {it}")).unwrap_or_default();
        let warning = withdrawn
            .as_ref()
            .map(|why| format!("  {installed} has been withdrawn. {why}"))
            .unwrap_or_default();
        player.output.line(Inert(format_args!("{id} {installed}{later}{warning}")));
        rows.push(
            json!({ "id": id, "installed": installed, "latest": latest, "withdrawn": withdrawn }),
        );
    }
    let kept = Vec::from_iter(
        player.catalog.listing().rows().iter().filter_map(|it| Some((it.id(), it.kept_version()?))),
    );
    for (id, version) in &kept {
        let end =
            command_line(player.global, "mods keep --off", vec![(*id).into()]).unwrap_or_default();
        player.output.line(Inert(format_args!(
            "{id} stays at {version} in this profile, until you run `{end}`"
        )));
    }
    if rows.is_empty() && kept.is_empty() && sources.problems().next().is_none() {
        player.output.line("Every mod from a source is up to date.");
    }
    conclude(&sources, true, json!({ "mods": rows }))
}

/// With none wanted, it gets what the profile lacks.
pub fn get(player: &mut Player<'_>, mut wanted: Vec<Wanted>, is_agreed: bool) -> Result<Outcome> {
    let sources = refreshed(player)?;
    if wanted.is_empty() {
        wanted = player.catalog.listing().lacking();
    }
    let proposal = sources.get(player.catalog.listing(), &wanted)?;
    carry_out(player, &sources, &proposal, is_agreed)
}

pub fn update(player: &mut Player<'_>, ids: &[String], is_agreed: bool) -> Result<Outcome> {
    let sources = refreshed(player)?;
    let proposal = sources.update(player.catalog.listing(), ids)?;
    carry_out(player, &sources, &proposal, is_agreed)
}

fn show(player: &mut Player<'_>, step: &Step) -> Value {
    let Step { offer, release, replaces, added_capabilities, adds_native_code, .. } = step;
    let (source, capabilities) =
        (&offer.source().name, Vec::from_iter(release.list("capabilities")));
    player.output.line(Inert(format_args!(
        "{}  ({}, from {source})",
        step.title(),
        file_size(release.size())
    )));
    for (remark, _) in step.remarks(&Translations::default()) {
        player.output.line(format_args!("    {}", Inert(remark)));
    }
    json!({
        "id": offer.id(), "version": release.text("version"), "replaces": replaces, "size": release.size(), "source": source,
        "capabilities": capabilities, "added_capabilities": added_capabilities, "adds_native_code": adds_native_code,
    })
}

fn ask(player: &mut Player<'_>, refusal: &str, question: &str) -> Result<()> {
    ensure!(
        io::stdin().is_terminal() && !player.output.is_json(),
        "{refusal}: to agree to that, add --yes"
    );
    ensure!(agrees(player, question)?, "nothing was changed");
    Ok(())
}

fn carry_out(
    player: &mut Player<'_>,
    sources: &Sources,
    proposal: &Proposal,
    is_agreed: bool,
) -> Result<Outcome> {
    let steps = Vec::from_iter(proposal.steps().iter().map(|step| show(player, step)));
    proposal
        .turned_on()
        .for_each(|name| player.output.line(Inert(format_args!("{name} will be turned on"))));
    proposal.warnings().iter().for_each(|it| player.output.warning(it));
    if proposal.needs_consent() && !is_agreed {
        let added = proposal.steps().iter().flat_map(|it| {
            let others = [
                (it.adds_native_code, "native code"),
                (it.changes_source, "another source's copy"),
            ];
            it.added_capabilities
                .iter()
                .map(|it| format!("the capability {it}"))
                .chain(others.into_iter().filter(|it| it.0).map(|it| it.1.into()))
        });
        let added = Vec::from_iter(std::collections::BTreeSet::from_iter(added)).join(", ");
        ask(
            player,
            &format!("nothing was installed, since this adds {}", Inert(added)),
            "Type `yes` to install:",
        )?;
    }
    let (progress, bar) = (Progress::default(), Downloading::new());
    let downloaded = std::thread::scope(|scope| {
        let work = scope.spawn(|| proposal.download(&progress));
        while !work.is_finished() {
            bar.show(progress.bytes().0, proposal.bytes());
            std::thread::sleep(Duration::from_millis(20));
        }
        work.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    });
    drop(bar);
    let done = downloaded?.install(&mut player.catalog, &progress)?;
    if proposal.is_empty() {
        player.output.line("There is nothing to install.");
    }
    let mut told = player.tell(&[done]);
    (told["mods"], told["left_out"]) =
        (steps.into(), proposal.warnings().iter().map(Problem::summary).collect());
    conclude(sources, proposal.warnings().is_empty(), told)
}

pub fn prune(player: &mut Player<'_>, is_dry_run: bool, is_agreed: bool) -> Result<Outcome> {
    let mut spare = player.catalog.spare_copies()?;
    spare.iter().for_each(|it| {
        player.output.line(Inert(format_args!("{}  ({})", it.title, file_size(it.bytes))))
    });
    if spare.is_empty() {
        player.output.line("The store has nothing that is not needed.");
    } else if !is_dry_run {
        if !is_agreed {
            ask(
                player,
                "nothing was deleted, since that cannot be undone",
                "Type `yes` to delete these for good:",
            )?;
        }
        spare = player.catalog.prune(&spare)?;
        player.output.line(format_args!(
            "Deleted {} from the store.",
            file_size(spare.iter().map(|it| it.bytes).sum())
        ));
    }
    let rows = spare.iter().map(
        |it| json!({ "title": it.title, "path": it.path.to_string_lossy(), "size": it.bytes }),
    );
    Outcome::new(
        true,
        json!({ "changed": !is_dry_run && !spare.is_empty(), "copies": Vec::from_iter(rows) }),
    )
}
