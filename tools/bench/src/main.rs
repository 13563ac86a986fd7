//! `cargo xtask bench`. Every figure is set beside another from the same run.

mod bare_wamr;
mod crossing;
mod race;

use std::alloc::System;
use std::path::PathBuf;

use anyhow::{Context, Result};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

fn main() -> Result<()> {
    let subject = std::env::args_os().nth(1).context("name the built `subject` mod")?;
    crossing::report(&PathBuf::from(subject))
}
