//! The sizes past which a mod's files are refused. `docs/limits.md` lists them.

/// A manifest, or any other JSON file that people type, in bytes.
pub const JSON_BYTES: u64 = 16 << 20;

/// The length of a mod's id, in characters.
pub const ID_LENGTH: usize = 64;

/// A `.wasm` or `.wat` file, in bytes.
pub const WASM_BYTES: u64 = 32 << 20;

/// A native library, or a pack inside a zipped mod, in bytes. Both are read whole.
pub const WHOLE_FILE_BYTES: u64 = 1 << 30;

/// One entry of a pack, in bytes.
pub const ENTRY_BYTES: u64 = 256 << 20;

/// The entries of one pack or zip.
pub const ENTRIES: usize = 100_000;
