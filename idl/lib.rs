//! The APIs that come with Towbar. They are a crate so that `towbar-codegen` can be packaged.

/// The name and the IDL file of each.
pub const BUILT_IN: [(&str, &str); 3] = [
    ("core", include_str!("core.idl")),
    ("world", include_str!("world.idl")),
    ("stage", include_str!("stage.idl")),
];
