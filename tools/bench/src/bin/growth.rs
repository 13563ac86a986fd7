//! `cargo xtask growth`.

use anyhow::{Context, Result};

fn main() -> Result<()> {
    let towbar = std::env::args_os().nth(1).context("run this with `cargo xtask growth`")?;
    towbar_bench::growth(towbar.as_ref())
}
