//! The stage, in a small game with no renderer and no window.

mod media;
mod quotas;
mod showing;
