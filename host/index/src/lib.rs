//! Where mods come from. An [`Index`] is a folder of signed, static files that any web host can serve.
//! A player's [`Sources`] are such folders, from which a [`Proposal`] installs mods as one change.
//!
//! ```
//! use towbar_catalog::{Catalog, Problem, Progress, Wanted};
//! use towbar_index::{Proposal, Sources};
//!
//! fn get(catalog: &mut Catalog, id: &str, agrees: fn(&Proposal) -> bool) -> Result<(), Problem> {
//!     let progress = Progress::default();
//!     let sources = Sources::refresh(catalog.listing(), &progress);
//!     let proposal = sources.get(catalog.listing(), &[Wanted::new(id)])?;
//!     if agrees(&proposal) {
//!         proposal.download(&progress)?.install(catalog, &progress)?;
//!     }
//!     Ok(())
//! }
//! ```

#![forbid(unsafe_code)]

mod browser;
mod choosing;
mod download;
mod format;
mod keys;
mod markdown;
mod offer;
mod pages;
mod proposal;
mod publishing;
mod refreshing;
mod sources;
mod transport;

pub use browser::{Activity, Arrival, Browser};
pub use download::Downloaded;
pub use format::{Picture, Release};
pub use keys::SigningKey;
pub use markdown::{Block, BlockKind, blocks};
pub use offer::Offer;
pub use proposal::{Proposal, Step};
pub use publishing::Index;
pub use sources::{Outdated, Sources};
#[doc(hidden)]
pub use {format::read_part, transport::set_patience};
