//! The headers that the VM's own code needs from the rest of Towbar.

use std::ffi::OsString;
use std::fmt::Debug;
use std::path::Path;

use anyhow::Result;
use towbar_codegen::Idl;
use towbar_codegen::graph::{Flag, GLOBALS, Kind, Way};

fn enumeration<T: Copy + Debug>(name: &str, all: &[T], number: fn(T) -> u32) -> String {
    let cases = String::from_iter(all.iter().map(|&it| format!("    {it:?} = {},\n", number(it))));
    format!("enum class {name} : unsigned {{\n{cases}}};\n")
}

/// The C SDK, for the core API and its maths, and the constants of the graph. Returns the flags that find them.
pub fn write(out: &Path) -> Result<[OsString; 2]> {
    let mut files = Idl::of_texts([])?.c_guest();
    let constants = [
        enumeration("Kind", Kind::ALL, |it| it as u32),
        enumeration("Way", Way::ALL, |it| it as u32),
        enumeration("Flag", Flag::ALL, |it| it as u32),
        format!("constexpr unsigned kGlobals = {GLOBALS};\n"),
    ];
    files.add("include/graph.hpp", format!("#pragma once\n{}", constants.concat()));
    files.write_to(&out.join("sdk"))?;
    Ok(["-I".into(), out.join("sdk/include").into()])
}
