//! The mod manager, as an [`egui`] widget that a game can show. It holds no rule of its own: each
//! change is an [`Edit`](towbar::catalog::Edit), which a thread makes to the catalog.
//!
//! `examples/in_game.rs` shows it beside a running host.

#![forbid(unsafe_code)]

mod action;
mod bars;
mod browse;
mod detail;
mod dialogs;
mod empty;
mod later;
mod launch;
mod list;
mod live;
mod log;
mod manager;
mod messages;
mod mod_page;
mod parts;
mod pickers;
mod saves;
mod server;
mod theme;
mod thumbnails;
mod toasts;
#[cfg(feature = "window")]
mod window;
mod words;
mod worker;

pub use egui;
pub use launch::Launch;
pub use live::Live;
pub use manager::{Manager, Request};
pub use theme::set_style;
pub use thumbnails::decode_picture;
#[cfg(feature = "window")]
pub use window::{open_window, window_options, window_problem};
