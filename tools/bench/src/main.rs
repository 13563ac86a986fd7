//! `cargo xtask bench`. Every figure is set beside another from the same run.

mod bare_wamr;
mod catalog;
mod crossing;
mod generator;
mod race;
mod sizes;
mod world;

use std::path::Path;

use anyhow::{Result, bail};

fn main() -> Result<()> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let figures = match &arguments[..] {
        [flag, functions] if flag == generator::ONCE => generator::time_once(functions.parse()?)?,
        [flag, mods @ ..] if flag == world::ONCE => world::measure_once(mods)?,
        [subject, towbar, parts @ ..] => return report(subject.as_ref(), towbar.as_ref(), parts),
        _ => bail!("name the built `subject` mod, and the `towbar` command"),
    };
    println!("{}", serde_json::to_string(&figures)?);
    Ok(())
}

/// With no parts named, all of them.
fn report(subject: &Path, towbar: &Path, parts: &[String]) -> Result<()> {
    let all: [(&str, &dyn Fn() -> Result<()>); 5] = [
        ("crossing", &|| crossing::report(subject)),
        ("world", &|| world::report(subject)),
        ("catalog", &catalog::report),
        ("generator", &generator::report),
        ("sizes", &|| sizes::report(towbar)),
    ];
    let names = all.map(|(name, _)| name);
    if let Some(unknown) = parts.iter().find(|part| !names.contains(&part.as_str())) {
        bail!("there is no part `{unknown}`, only {}", names.join(", "));
    }
    let is_wanted = |name: &str| parts.is_empty() || parts.iter().any(|part| part == name);
    all.iter().filter(|(name, _)| is_wanted(name)).try_for_each(|(_, report)| report())
}
