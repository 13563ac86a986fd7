//! `cargo xtask bench`. Every figure is set beside another from the same run.

mod bare_wamr;
mod catalog;
mod crossing;
mod generator;
mod race;
mod sizes;

use std::path::PathBuf;

use anyhow::{Context, Result};

fn main() -> Result<()> {
    if let [_, flag, functions] = &Vec::from_iter(std::env::args())[..]
        && flag == generator::ONCE
    {
        return generator::time_once(functions.parse()?);
    }
    let mut paths = std::env::args_os().skip(1).map(PathBuf::from);
    let subject = paths.next().context("name the built `subject` mod")?;
    let towbar = paths.next().context("name the `towbar` command")?;
    crossing::report(&subject)?;
    catalog::report()?;
    generator::report()?;
    sizes::report(&towbar)
}
