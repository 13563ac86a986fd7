//! The native back end. A native mod is trusted code: nothing here contains it.

mod copies;
mod image;
mod instance;
mod unloading;
mod witness;

pub use image::{Image, Inspection};
pub use instance::{Instance, running};
pub use witness::Witness;
