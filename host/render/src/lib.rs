//! Draws and sounds a [`Show`](towbar_stage::Show), for any game that has a stage. It opens no
//! window: a [`Renderer`] draws into a texture, a [`Hud`] into egui, and [`Offscreen`] into a picture.

#![forbid(unsafe_code)]

mod hud;
mod lettering;
mod mirrored;
#[cfg(feature = "sound")]
mod mixer;
mod offscreen;
mod render;

pub use hud::Hud;
#[cfg(feature = "sound")]
pub use mixer::Mixer;
pub use offscreen::{Offscreen, difference};
pub use render::{Quality, Readback, Renderer};

/// What to tell a player whose computer cannot draw.
pub const NO_ADAPTER: &str =
    "there is no graphics adapter that Vulkan, Metal, Direct3D 12 or OpenGL can use";
