//! The hand-written parts of the SDKs, which go beside the bindings that are written in them.

use include_dir::Dir;
use towbar_sdk_sources::{C, ZIG};

use crate::files::Files;

pub fn c(has_world: bool) -> Files {
    for_game(&C, has_world)
}

pub fn zig(has_world: bool) -> Files {
    for_game(&ZIG, has_world)
}

/// Components are written in the `world` API, which a game need not have.
fn for_game(sdk: &Dir<'_>, has_world: bool) -> Files {
    let mut files = Files::embedded(sdk);
    files.retain(|path| has_world || !path.contains("/component"));
    files
}
