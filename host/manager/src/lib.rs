//! The mod manager, as an [`egui`] widget that a game can show. It holds no rule of its own: each
//! change is an [`Edit`](towbar::catalog::Edit), which a thread makes to the catalog.
//!
//! ```no_run
//! use towbar::{Host, Prepared};
//! use towbar_manager::{Live, Manager, Request, egui};
//!
//! fn frame(ui: &mut egui::Ui, manager: &mut Manager, mods: &mut Host<()>, now: &mut Prepared<()>) {
//!     manager.log(mods.take_log());
//!     *now = match manager.show(ui, Some(&Live::of(mods))) {
//!         Some(Request::Apply(plan)) => now.next(&plan),
//!         Some(Request::Restart(id)) => now.restarting(&id),
//!         _ => return,
//!     };
//!     mods.apply(&mut (), now);
//! }
//! ```

#![forbid(unsafe_code)]

mod action;
mod bars;
mod detail;
mod dialogs;
mod empty;
mod launch;
mod list;
mod live;
mod log;
mod manager;
mod messages;
mod parts;
mod pickers;
mod theme;
mod thumbnails;
#[cfg(feature = "window")]
mod window;
mod worker;

pub use egui;
pub use launch::Launch;
pub use live::Live;
pub use manager::{Manager, Request};
pub use theme::set_style;
#[cfg(feature = "window")]
pub use window::open_window;
