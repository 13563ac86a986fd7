//! What stands in for the interpreters in a build that has none.

use std::marker::PhantomData;
use std::sync::Arc;

use towbar_catalog::{ModFiles, Plan, Problem};

use crate::prepare::{Linked, Linker};

pub type Interpreters<G> = PhantomData<fn(G)>;

/// None is ever made.
pub struct Program<G> {
    pub build: &'static str,
    pub run: usize,
    pub report_stack: usize,
    _game: Interpreters<G>,
}

/// Which build of an interpreter this host has, by the extension of its files.
///
/// # Errors
/// If it has none.
pub fn interpreter_build(extension: &str) -> Result<&'static str, Problem> {
    Err(Problem::new(format!("this game cannot run `.{extension}` scripts"))
        .help(format!("its makers can turn on Towbar's cargo feature `{extension}`")))
}

pub fn link<G>(
    linker: &Linker<G>,
    files: &ModFiles,
    _: &Plan,
    _: Option<&Arc<Linked<G>>>,
) -> Result<Option<Arc<Linked<G>>>, Problem> {
    let PhantomData = linker.interpreters;
    let extension = files.script().and_then(|_| files.script_language());
    extension.map(interpreter_build).transpose().map(|_| None)
}
