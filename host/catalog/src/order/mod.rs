//! Load order: what manifests ask of it, judging a given one, and sorting.

mod conflicts;
mod constraints;
mod judge;
mod sort;

pub use judge::{Off, disabled_needs, judge};
pub use sort::{Move, sort};
