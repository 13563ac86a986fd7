//! The widgets that mods put on the screen, and what the player does with them.
//!
//! The stage owns each value and the focus, so they are the same with no window. A renderer owns only
//! what depends on its fonts: exactly where each widget lies, and how far a list has scrolled.

mod controls;
mod element;
mod layout;
mod navigation;
mod reach;
mod showing;
mod using;
mod widgets;

pub use controls::Controls;
pub use element::{Content, Element, Focus, Input, InputKind, Placed};
pub use layout::{Area, Laid, Measure, lay_out};
pub use widgets::{Options, Sort, Steps, WidgetState, text};
