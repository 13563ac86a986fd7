//! The WAMR back end. It is only ever given modules that have passed the gate.

mod instance;
mod module;
mod natives;
mod runtime;

pub use instance::Instance;
pub use module::Module;
