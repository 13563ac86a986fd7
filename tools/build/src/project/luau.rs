//! Luau projects. The source is the mod, so only an editor needs anything laid out.

use std::path::Path;

use anyhow::Result;
use towbar_codegen::{Files, Idl};

use super::{Compiler, Language};
use crate::GameInfo;

pub struct Luau;

impl Language for Luau {
    fn name(&self) -> &'static str {
        "luau"
    }

    fn about(&self) -> &'static str {
        "Luau, which needs no compiler"
    }

    fn is_used_by(&self, project: &Path) -> Result<bool> {
        Ok(project.join(".luaurc").exists())
    }

    fn sdk(&self, _: &GameInfo, idl: &Idl) -> Result<Files> {
        Ok(idl.luau_guest().within("luau"))
    }

    fn compiler(&self) -> Option<Compiler> {
        None
    }
}
