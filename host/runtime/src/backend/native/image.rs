//! What a library's file tells without being loaded, since loading it already runs its code.

use std::collections::{BTreeSet, HashMap};
use std::env::consts::{ARCH, OS};

use object::read::macho::{FatArch, MachOFatFile32, MachOFatFile64};
use object::{Architecture, BinaryFormat, FileKind, Object, ObjectSegment};
use towbar_abi::Descriptor;
use towbar_abi::native::{ENTRY_SYMBOL, IMPORT_PREFIX, parse_hook_symbol};
use towbar_catalog::Problem;

use crate::api::Entry;

/// The very bytes that were checked and allowed.
pub struct Image<G> {
    pub file_name: String,
    pub bytes: Vec<u8>,
    /// The libraries that it needs and its debug information, each with its name.
    pub beside: Vec<(String, Vec<u8>)>,
    /// The symbol of each of the mod's hooks.
    pub hook_symbols: Vec<String>,
    /// By API and field.
    pub imports: HashMap<(String, String), Entry<G>>,
}

pub struct Inspection<'a> {
    /// Each as its API and its field.
    pub imports: BTreeSet<(&'a str, &'a str)>,
    /// Each as its symbol and the name that a wasm export would have.
    pub hooks: Vec<(&'a str, String)>,
}

fn name_of(processor: Architecture) -> &'static str {
    match processor {
        Architecture::X86_64 => "x86_64",
        Architecture::Aarch64 => "aarch64",
        Architecture::I386 => "x86",
        Architecture::Riscv64 => "riscv64",
        _ => "another processor",
    }
}

/// Of a universal library for macOS, the part for this processor, or else the first.
pub fn parse(bytes: &[u8]) -> object::Result<object::File<'_>> {
    fn part<'a>(parts: &[impl FatArch], bytes: &'a [u8]) -> object::Result<&'a [u8]> {
        let own = parts.iter().find(|it| name_of(it.architecture()) == ARCH);
        own.or(parts.first()).map_or(Ok(bytes), |it| it.data(bytes))
    }
    object::File::parse(match FileKind::parse(bytes)? {
        FileKind::MachOFat32 => part(MachOFatFile32::parse(bytes)?.arches(), bytes)?,
        FileKind::MachOFat64 => part(MachOFatFile64::parse(bytes)?.arches(), bytes)?,
        _ => bytes,
    })
}

impl<'a> Inspection<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self, Problem> {
        let unreadable =
            |cause: object::Error| Problem::new(format!("this is not a native library: {cause}"));
        let file = parse(bytes).map_err(unreadable)?;
        let system = match file.format() {
            BinaryFormat::Pe | BinaryFormat::Coff => "windows",
            BinaryFormat::MachO => "macos",
            _ if cfg!(any(windows, target_vendor = "apple")) => "linux",
            _ => OS,
        };
        let processor = name_of(file.architecture());
        if (system, processor) != (OS, ARCH) {
            let message = format!(
                "the library is for another system: {system} on {processor}, not {OS} on {ARCH}"
            );
            return Err(
                Problem::new(message).help("use the mod's wasm, or its build for this system")
            );
        }
        let prefix = if file.format() == BinaryFormat::MachO { "_" } else { "" };
        let exports = file.exports().map_err(unreadable)?;
        let symbols =
            exports.iter().filter_map(|it| str::from_utf8(it.name()).ok()?.strip_prefix(prefix));
        if !symbols.clone().any(|symbol| symbol == ENTRY_SYMBOL) {
            let problem =
                Problem::new(format!("the library lacks the entry symbol `{ENTRY_SYMBOL}`"));
            return Err(problem.help("a native mod is built with Towbar's SDK"));
        }
        let hooks = symbols.filter_map(|symbol| {
            let (api, name, fingerprint) = parse_hook_symbol(symbol)?;
            Some((symbol, format!("{}#{fingerprint}", Descriptor::qualify_hook(api, name))))
        });
        // Only what is loaded: debug information can quote an import that is never used.
        let texts = file.segments().filter_map(|segment| segment.data().ok()).flat_map(|loaded| {
            memchr::memmem::find_iter(loaded, IMPORT_PREFIX).map(|start| &loaded[start..])
        });
        Ok(Self { imports: texts.filter_map(parse_import).collect(), hooks: hooks.collect() })
    }
}

/// The API and the field in an import's text, which ends with a NUL.
pub fn parse_import(text: &[u8]) -> Option<(&str, &str)> {
    let text = std::ffi::CStr::from_bytes_until_nul(text).ok()?.to_str().ok()?;
    text.strip_prefix(IMPORT_PREFIX)?.split_once('/').filter(|(_, field)| field.contains('#'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_universal_library_is_read_for_this_processor() {
        let processors = [0x0100_0012, 0x0100_0007, 0x0100_000c];
        let mut header = vec![0xcafe_babe_u32, 3];
        header.extend((0..3).flat_map(|at| [processors[at], 0, 128 + 32 * at as u32, 32, 0]));
        header.resize(32, 0);
        let parts = processors.map(|it| [0xfeed_facf, it, 0, 6, 0, 0, 0, 0].map(u32::to_le_bytes));
        let mut bytes = Vec::from_iter(header.into_iter().flat_map(u32::to_be_bytes));
        bytes.extend(parts.as_flattened().as_flattened());
        let file = parse(&bytes).unwrap();
        assert_eq!((file.format(), name_of(file.architecture())), (BinaryFormat::MachO, ARCH));
    }
}
