//! Generated Rust for engines: awkward names compile, and flat records lie in memory as they do
//! for those who read a mod's C header.

#![allow(unsafe_code)]

use towbar_lab::bounce::bindings::bounce;

#[allow(dead_code, nonstandard_style, clippy::all)]
mod bindgen {
    include!(concat!(env!("OUT_DIR"), "/bounce/bindgen.rs"));
}

include!(concat!(env!("OUT_DIR"), "/bounce/layouts.rs"));

unsafe extern "C" {
    safe static lab_layouts: [usize; RUST.len()];
}

#[test]
fn bindgen_and_the_c_compiler_agree_with_rust() {
    assert!(RUST.len() > 24);
    assert_eq!(BINDGEN, RUST);
    assert_eq!(lab_layouts, RUST);
}

/// That this compiles is the test of awkward names in a Rust engine.
#[deny(warnings)]
mod names {
    include!(concat!(env!("OUT_DIR"), "/names/host/rust/mod.rs"));
}
