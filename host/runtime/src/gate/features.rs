//! The parts of WebAssembly that a mod may use, and what to say about the others.

use towbar_catalog::Problem;
use wasmparser::{BinaryReaderError, Validator, WasmFeatures as Features};

/// Each with the flags that turn it off: Rust's and Zig's own, then Clang's.
const REFUSED: [(Features, &str, &str); 10] = [
    (Features::RELAXED_SIMD, "relaxed SIMD", "relaxed-simd"),
    (Features::THREADS.union(Features::SHARED_EVERYTHING_THREADS), "threads", "atomics"),
    (Features::TAIL_CALL, "tail calls", "tail-call"),
    (Features::EXCEPTIONS.union(Features::LEGACY_EXCEPTIONS), "exceptions", "exception-handling"),
    (Features::MULTI_MEMORY, "several memories", "multimemory"),
    (Features::EXTENDED_CONST, "extended constants", "extended-const"),
    (Features::WIDE_ARITHMETIC, "wide arithmetic", "wide-arithmetic"),
    (Features::GC, "garbage collection", "gc"),
    (Features::FUNCTION_REFERENCES, "typed function references", "gc"),
    (Features::MEMORY64, "64-bit memory", ""),
];

/// The help for a module that uses SIMD where it cannot.
pub const WITHOUT_SIMD: &str = "build it without `\"simd\": true` in mod.json, which is \
    `-C target-feature=-simd128` in Rust and `-mno-simd128` in C";

pub fn validator(with_simd: bool) -> Validator {
    let left_out = if with_simd { Features::empty() } else { Features::SIMD };
    Validator::new_with_features(Features::WASM2.difference(left_out))
}

/// Whether a module is valid with SIMD, and only with it.
pub fn uses_simd(module: &[u8]) -> bool {
    let is_valid = |with_simd| validator(with_simd).validate_all(module).is_ok();
    !is_valid(false) && is_valid(true)
}

/// Names the feature that a module needs, if that is all that is wrong with it.
pub fn explain(bytes: &[u8], error: &BinaryReaderError) -> Problem {
    let valid_with =
        |features: Features| Validator::new_with_features(features).validate_all(bytes).is_ok();
    let blamed = |&&(feature, ..): &&(Features, &str, &str)| match error.missing_wasm_feature() {
        Some(missing) => feature.intersects(missing),
        None => valid_with(Features::WASM2 | feature),
    };
    match REFUSED.iter().find(blamed) {
        Some((_, name, flag)) => Problem::new(format!("the module uses {name}, which mods cannot"))
            .help(match *flag {
                "" => "build for wasm32, not wasm64".to_owned(),
                flag => {
                    format!("build with `-C target-feature=-{flag}` in Rust, or `-mno-{flag}` in C")
                }
            }),
        None => Problem::new(format!("this is not a valid wasm module: {error}")),
    }
}
