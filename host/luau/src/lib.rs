//! Luau's VM and its compiler, as wasm modules that the host runs behind its gate.
//!
//! Zig builds them from the crate `luau0-src` and from the folders beside this one. It is found as
//! `TOWBAR_ZIG` or on the PATH. Without it both are empty, and [`BUILD`] is none.

/// Luau's version, and a hash of all that decides what a script does.
pub const BUILD: Option<&str> = option_env!("TOWBAR_LUAU_BUILD");

/// Runs one mod's scripts.
pub static VM: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/vm.wasm"));

/// Turns one file into bytecode.
pub static COMPILER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/compiler.wasm"));

/// Components, data assets and objects' scripts, with the path by which the VM loads them.
pub const LIBRARY: (&str, &str) = ("@towbar/world", include_str!("../library/world.luau"));

/// Every name and text in what the compiler has made. They lie at its start, after two version bytes.
pub fn words(bytecode: &[u8]) -> Vec<&str> {
    fn number(rest: &mut &[u8]) -> Option<usize> {
        let digits = rest.split_off(..=rest.iter().take(4).position(|&byte| byte < 0x80)?)?;
        Some(digits.iter().rev().fold(0, |sum, &byte| sum << 7 | usize::from(byte & 0x7f)))
    }
    let mut rest = bytecode.get(2..).unwrap_or_default();
    let count = number(&mut rest).unwrap_or(0);
    let texts = (0..count).map_while(|_| number(&mut rest).and_then(|size| rest.split_off(..size)));
    texts.filter_map(|bytes| str::from_utf8(bytes).ok()).collect()
}
