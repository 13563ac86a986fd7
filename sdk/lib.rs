//! The hand-written parts of the SDKs. They are a crate so that `towbar-codegen` can be packaged.

use include_dir::{Dir, include_dir};

/// For C and C++.
pub static C: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/c");
/// For Zig.
pub static ZIG: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/zig");
