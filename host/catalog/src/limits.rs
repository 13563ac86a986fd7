//! The sizes past which a mod's files are refused. `docs/limits.md` lists them.

/// A JSON file that people type, in bytes.
pub const JSON_BYTES: u64 = 16 << 20;

/// The values in one. Two bytes are parsed into hundreds.
pub const JSON_VALUES: usize = 3_000_000;

/// A manifest, in bytes. That of every installed mod is kept.
pub const MANIFEST_BYTES: u64 = 2 << 20;

/// The length of a mod's id, in characters.
pub const ID_LENGTH: usize = 64;

/// A `.wasm` file, in bytes.
pub const WASM_BYTES: u64 = 32 << 20;

/// A `.wat` file, in bytes. Its syntax tree is a hundred times as large.
pub const WAT_BYTES: u64 = 4 << 20;

/// One file of a script mod, in bytes.
pub const SCRIPT_BYTES: u64 = 1 << 20;

/// All of one mod's, in bytes.
pub const ALL_SCRIPTS_BYTES: u64 = 8 << 20;

/// The files of a script mod.
pub const SCRIPTS: usize = 2048;

/// A native library, or a zip inside a zip, in bytes. Both are read whole.
pub const WHOLE_FILE_BYTES: u64 = 1 << 30;

/// The packs of one mod.
pub const PACKS: usize = 256;

/// All the packs inside a zipped mod, in bytes. They stay in memory.
pub const ZIPPED_PACKS_BYTES: u64 = 512 << 20;

/// The path of a file in a mod or a pack, in bytes.
pub const PATH_BYTES: usize = 1020;

/// One entry of a pack, in bytes.
pub const ENTRY_BYTES: u64 = 256 << 20;

/// The entries of one zip, or of all the packs of one mod.
pub const ENTRIES: usize = 100_000;

/// All that a zip unpacks to, or that one mod installs, in bytes.
pub const UNPACKED_BYTES: u64 = 4 << 30;

/// The memory that unpacking a 7z or an xz file may take, in KiB.
pub const UNPACKING_KIB: u32 = 1 << 20;

/// The folders and zips around a mod that are looked through.
pub const WRAPPERS: usize = 3;

/// The variants of one mod that a player is offered.
pub const VARIANTS: usize = 32;

/// The folders that are searched for mods in one folder or zip.
pub const SEARCHED_FOLDERS: usize = 10_000;

/// The entries of one list in a manifest, such as `dependencies`.
pub const LISTED: usize = 2048;

/// The settings of one mod.
pub const SETTINGS: usize = 256;

/// The value of a text setting, in bytes.
pub const SETTING_BYTES: usize = 4096;

/// A mod's `icon.png`, in bytes.
pub const ICON_BYTES: u64 = 4 << 20;

/// The changes that can be undone.
pub const UNDO_STEPS: usize = 200;

/// A save or a replay, in bytes, and what a save unpacks to.
pub const SAVE_BYTES: u64 = 1 << 30;

/// The picture in a save's label, in bytes.
pub const SAVE_PICTURE_BYTES: usize = 1 << 20;

/// The earlier saves of one game under one name, beside its restore points.
pub const SAVE_GENERATIONS: usize = 10;

/// All the history of a home's saves, in bytes. The newest of each game is kept beyond that.
pub const HISTORY_BYTES: u64 = 1 << 30;

/// The files of that history.
pub const HISTORY_FILES: usize = 2048;

/// One Fluent file, in bytes.
pub const LANGUAGE_FILE_BYTES: u64 = 1 << 20;

/// All the Fluent files of one mod, in bytes. Each counts 4 KiB more.
pub const ALL_LANGUAGES_BYTES: u64 = 32 << 20;

/// One message of a Fluent file, with its attributes, in bytes. It is also the most that one gives.
pub const MESSAGE_BYTES: usize = 8 << 10;

/// A message's key with the values for it, in bytes.
pub const PHRASE_BYTES: usize = 2048;

/// The commands of one mod.
pub const COMMANDS: usize = 128;

/// The arguments of one command.
pub const ARGUMENTS: usize = 16;

/// A line that a player types, in bytes.
pub const LINE_BYTES: usize = 512;

/// The player's note on a mod, or a separator's title, in bytes.
pub const NOTE_BYTES: usize = 2048;

/// The screenshots of one mod.
pub const SCREENSHOTS: usize = 16;

/// How much of a README or a changelog is shown, in bytes.
pub const PAGE_BYTES: usize = 64 << 10;

/// The tags of one mod.
pub const TAGS: usize = 16;
