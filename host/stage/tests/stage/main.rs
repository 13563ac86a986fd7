//! The stage, in a small game with no renderer and no window.

mod media;
mod mesh_colliders;
mod quotas;
mod showing;
mod sound_graphs;
