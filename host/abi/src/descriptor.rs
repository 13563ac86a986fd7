//! How a function or hook is described to the back ends.

use std::fmt;

use crate::CORE_API;

/// One half of a game. Each mod has a separate instance on each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Side {
    /// The authority over the world.
    Server,
    /// What one player sees and controls.
    Client,
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Server => "server",
            Self::Client => "client",
        })
    }
}

/// What kind of game an API is for, as the attributes before its `api` line say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Genre {
    /// It has no client and server, and so one instance of each mod.
    pub has_one_side: bool,
    /// It never ticks, as a game of turns need not.
    pub has_no_ticks: bool,
}

impl Genre {
    /// With `@one_side`, and with `@no_ticks`.
    pub const fn new(has_one_side: bool, has_no_ticks: bool) -> Self {
        Self { has_one_side, has_no_ticks }
    }

    /// Whether such a game never calls this hook.
    pub fn lacks(self, api: &str, hook: &str) -> bool {
        match hook {
            "server_tick" => api == CORE_API && self.has_no_ticks,
            "client_tick" => api == CORE_API && (self.has_no_ticks || self.has_one_side),
            _ => false,
        }
    }
}

/// All that a back end knows about a function or a hook.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Descriptor {
    /// The API that declares it.
    pub api: &'static str,
    /// Its name within that API, such as `Body.add_force`.
    pub name: &'static str,
    /// The hash of its types.
    pub fingerprint: u32,
    /// Its wasm type, such as `(i64, i32) -> i32`.
    pub signature: &'static str,
    /// The only side that has it, if it is not on both.
    pub side: Option<Side>,
    /// What a manifest must list for the mod to call it.
    pub capability: Option<&'static str>,
    /// The fuel that a call costs, beyond what every call does. For a hook, its `@budget`.
    pub cost: u32,
    /// Whether it returns no status.
    pub infallible: bool,
    /// What it was before each of its parameters that have defaults, as `towbar_idl::growth` reads it.
    #[doc(hidden)]
    pub older: &'static str,
}

impl Descriptor {
    /// Describes something that any mod may use on either side.
    pub const fn new(
        api: &'static str,
        name: &'static str,
        fingerprint: u32,
        signature: &'static str,
    ) -> Self {
        Self {
            api,
            name,
            fingerprint,
            signature,
            side: None,
            capability: None,
            cost: 0,
            infallible: false,
            older: "",
        }
    }

    /// Restricts it to one side.
    pub const fn on(mut self, side: Side) -> Self {
        self.side = Some(side);
        self
    }

    /// Restricts it to mods that have a capability.
    pub const fn needs(mut self, capability: &'static str) -> Self {
        self.capability = Some(capability);
        self
    }

    /// Adds to the price of a call.
    pub const fn cost(mut self, fuel: u32) -> Self {
        self.cost = fuel;
        self
    }

    /// Marks it as returning no status.
    pub const fn infallible(mut self) -> Self {
        self.infallible = true;
        self
    }

    #[doc(hidden)]
    pub const fn after(mut self, older: &'static str) -> Self {
        self.older = older;
        self
    }

    /// The name of a hook in exports and reports: `server_tick`, or `garage.on_lap`.
    pub fn hook_name(&self) -> String {
        Self::qualify_hook(self.api, self.name)
    }

    /// Joins a hook's name to its API's. Core hooks go by their own name alone.
    pub fn qualify_hook(api: &str, name: &str) -> String {
        if api == CORE_API { name.to_owned() } else { format!("{api}.{name}") }
    }
}
