//! The stage, in a small game with no renderer and no window.

mod canvas;
mod hud;
mod lighting;
mod media;
mod mesh_colliders;
mod quotas;
mod scripted;
mod showing;
mod sound_graphs;
