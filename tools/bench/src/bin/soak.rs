//! `cargo xtask soak`.

use anyhow::{Context, Result};

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let (mods, ticks) =
        arguments.next().zip(arguments.next()).context("run this with `cargo xtask soak`")?;
    towbar_bench::soak(mods.as_ref(), ticks.parse()?)
}
