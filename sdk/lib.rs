//! The hand-written parts of the SDKs. They are a crate so that `towbar-codegen` can be packaged.

use include_dir::{Dir, include_dir};

/// For C and C++.
pub static C: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/c");
/// The types of what Luau's VM adds to every API.
pub static LUAU: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/luau");
/// For Zig.
pub static ZIG: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/zig");
