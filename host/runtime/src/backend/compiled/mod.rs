//! The compiled tier, on Wasmtime. It is only ever given modules that have passed the gate.

mod compilation;
mod exports;
mod imports;
mod instance;
mod stack;

pub use compilation::Compilation;
pub use instance::Instance;
pub use stack::on_own_stack;
