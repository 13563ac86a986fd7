//! The compiled tier, on Wasmtime. It is only ever given modules that have passed the gate.

mod compilation;
mod exports;
mod imports;
mod instance;
mod stack;

pub use compilation::Compilation;
pub use instance::Instance;
pub use stack::{is_crowded, on_own_stack, stay_on_thread_stack};
