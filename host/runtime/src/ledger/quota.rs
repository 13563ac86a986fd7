//! The declaration of a quota, and its wording in messages and in the manual.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

/// How much of something mods may use. [`quotas!`](crate::quotas!) declares one, a game sets it with
/// [`Options::quota`](crate::Options::quota), and the [`Ledger`](crate::Ledger) counts it.
#[derive(Debug)]
pub struct Quota {
    /// What a game's settings and the reports call it.
    pub name: &'static str,
    /// What it counts, as a plural or a mass noun.
    pub what: &'static str,
    /// What [`default`](Self::default) and a game's own value are given in.
    pub unit: Unit,
    /// Whose use it counts, and for how long.
    pub scope: Scope,
    /// Its value unless the game sets another.
    pub default: u64,
    /// What happens past it, as a sentence without its full stop.
    pub consequence: &'static str,
}

/// What a quota is given in. The ledger counts sizes in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Unit {
    /// A number of things.
    Count,
    /// Units of fuel.
    Fuel,
    /// 1,024 bytes.
    KiB,
    /// 1,024 KiB.
    MiB,
}

/// Whose use a quota counts, and for how long.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scope {
    /// What one mod holds, until it gives that back.
    Mod,
    /// What one mod uses in a tick.
    Tick,
    /// The same, but it also starts afresh with each hook that the game calls between ticks, so that
    /// it cannot run out in a pause.
    TickOrHook,
    /// What one mod uses in a frame.
    Frame,
    /// It is no one mod's, such as the size of a scene or the work of all mods together.
    Game,
}

/// How much of a quota one mod has used.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct QuotaUse {
    /// The quota's [name](Quota::name).
    pub name: Cow<'static, str>,
    /// [What](Quota::what) it counts.
    pub what: Cow<'static, str>,
    /// For the two sizes, `used` and `limit` are in bytes.
    pub unit: Unit,
    /// What the mod holds now, or the most that it has used in one tick or frame.
    pub used: u64,
    /// What it may use.
    pub limit: u64,
}

impl Unit {
    pub(super) fn scale(self) -> u64 {
        match self {
            Self::Count | Self::Fuel => 1,
            Self::KiB => 1 << 10,
            Self::MiB => 1 << 20,
        }
    }

    /// An amount that the ledger has counted, such as `16,384` or `1.5 MiB`.
    pub fn text(self, amount: u64) -> String {
        let tenths = amount.saturating_mul(10).div_ceil(self.scale());
        let digits = (tenths / 10).to_string();
        let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
        let whole = Vec::from_iter(groups).join(",");
        let number =
            if tenths.is_multiple_of(10) { whole } else { format!("{whole}.{}", tenths % 10) };
        match self {
            Self::Count | Self::Fuel => number,
            Self::KiB => number + " KiB",
            Self::MiB => number + " MiB",
        }
    }
}

impl Quota {
    /// Such as `64 MiB of memory`, or `1,024 events in a tick`.
    pub(super) fn amount_in_words(&self, amount: u64) -> String {
        let joint = match self.unit {
            Unit::Count => "",
            Unit::Fuel => " units of fuel for",
            Unit::KiB | Unit::MiB => " of",
        };
        let span = match self.scope {
            Scope::Mod | Scope::Game => "",
            Scope::Tick | Scope::TickOrHook => " in a tick",
            Scope::Frame => " in a frame",
        };
        format!("{}{joint} {}{span}", self.unit.text(amount), self.what)
    }

    pub(crate) fn used(&self, used: u64, limit: u64) -> QuotaUse {
        QuotaUse { name: self.name.into(), what: self.what.into(), unit: self.unit, used, limit }
    }

    /// A Markdown table of some quotas with their defaults, for a game's manual.
    pub fn table(quotas: &[&Self]) -> String {
        let row = |quota: &&Self| {
            let Self { name, consequence, .. } = quota;
            let whose = if quota.scope == Scope::Game { "The game" } else { "Each mod" };
            let default = quota.amount_in_words(quota.default * quota.unit.scale());
            format!("| `{name}` | {whose} | {default} | {consequence} |\n")
        };
        let head = "| name | for | by default | past it |\n| --- | --- | --- | --- |\n";
        head.to_owned() + &String::from_iter(quotas.iter().map(row))
    }
}

/// Declares quotas as statics, and lists them in a static `ALL`. See [`Ledger`](crate::Ledger).
#[macro_export]
macro_rules! quotas {
    ($(
        $static:ident = $name:literal: $default:literal $unit:ident of $what:literal
            per $scope:ident, else $consequence:literal;
    )*) => {
        $(
            #[doc = concat!("`", $name, "` limits ", $what, ". Past it: ", $consequence, ".")]
            pub static $static: $crate::Quota = $crate::Quota {
                name: $name,
                what: $what,
                unit: $crate::Unit::$unit,
                scope: $crate::Scope::$scope,
                default: $default,
                consequence: $consequence,
            };
        )*

        /// Every quota of this module.
        pub static ALL: &[&$crate::Quota] = &[$(&$static),*];
    };
}
