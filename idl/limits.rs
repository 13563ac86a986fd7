//! The limits on an IDL file. `docs/idl.md` lists them.

/// The size of one file, in bytes.
pub const FILE_BYTES: u64 = 16 << 20;

/// How deep types, records, classes and `use` may nest.
pub const NESTING: usize = 32;

/// The parameters of one function, hook or callback.
pub const PARAMETERS: usize = 24;

/// The size of one record, in bytes, apart from what its strings and lists hold.
pub const RECORD_BYTES: u64 = 64 << 10;

/// The types that a function of a service is written out as. It keeps a shape within its length.
pub const SERVICE_PARTS: u32 = 400;

/// The types that an alias is written out as.
pub const ALIAS_PARTS: usize = 256;

/// How many types may hold each other.
pub const CIRCLE_TYPES: usize = 64;

/// The size of each of those, in bytes. A value of them takes stack at each level.
pub const CIRCLE_BYTES: u64 = 1 << 10;

/// The length of one name.
pub const NAME_LENGTH: usize = 128;

/// How many errors one run prints.
pub const ERRORS_SHOWN: usize = 200;
