//! Getting a client the mods of a server. Both ends take and give bytes, and know no network.
//!
//! ```
//! use towbar_catalog::{Joining, Plan, Supply};
//!
//! # let (home, servers_plan, own_plan) = (tempfile::tempdir()?, Plan::default(), Plan::default());
//! let supply = Supply::new(servers_plan.entries(), None)?;
//! let mut joining = Joining::new(&home, "example.org", &own_plan, supply.lineup())?;
//! joining.accept(); // once the player has seen `joining.differences()`
//! while let Some(request) = joining.request()? {
//!     joining.receive(&supply.answer(&request)?)?;
//! }
//! let plan = joining.plan()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod content;
mod difference;
mod download;
mod joining;
mod known_servers;
mod lineup;
pub(crate) mod server_profile;
mod supply;

pub use difference::{Build, Difference, Remedy};
pub use joining::Joining;
pub use known_servers::KnownServers;
pub use supply::Supply;
