//! The values that a game has given its quotas.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Quota, quotas};

macro_rules! limits {
    ($($field:ident: $type:ty = $quota:ident,)*) => {
        /// The main quotas as fields, for [`Options::limits`](crate::Options::limits).
        /// [`Options::quota`](crate::Options::quota) sets these and every other.
        /// None is a time, so that a run repeats on any machine.
        ///
        /// ```
        /// let mut limits = towbar::Limits::default();
        /// limits.memory_mib = 256;
        /// let options = towbar::Options::new().limits(limits);
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
        #[non_exhaustive]
        pub struct Limits {$(
            #[doc = concat!("The value of [`quotas::", stringify!($quota), "`].")]
            pub $field: $type,
        )*}

        impl Default for Limits {
            fn default() -> Self {
                Self { $($field: narrowed(quotas::$quota.default, <$type>::MAX),)* }
            }
        }

        impl QuotaValues {
            pub fn set_limits(&mut self, limits: Limits) {
                $(self.set(&quotas::$quota, limits.$field.into());)*
            }

            pub fn limits(&self) -> Limits {
                Limits { $($field: narrowed(self.get(&quotas::$quota), <$type>::MAX),)* }
            }
        }
    };
}

limits! {
    fuel: u64 = FUEL,
    max_fuel: u64 = MAX_FUEL,
    total_fuel: u64 = TOTAL_FUEL,
    memory_mib: u32 = MEMORY,
    max_memory_mib: u32 = MAX_MEMORY,
    total_memory_mib: u32 = TOTAL_MEMORY,
    resources: u32 = RESOURCES,
    callbacks: u32 = CALLBACKS,
    events_per_tick: u32 = EVENTS,
    storage_kib: u32 = STORAGE,
    script_fuel: u64 = SCRIPT_FUEL,
    script_memory_mib: u32 = SCRIPT_MEMORY,
}

fn narrowed<T: TryFrom<u64>>(value: u64, most: T) -> T {
    value.try_into().unwrap_or(most)
}

/// By name, and only those that differ from their defaults.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct QuotaValues(BTreeMap<String, u64>);

impl QuotaValues {
    pub fn get(&self, quota: &Quota) -> u64 {
        self.0.get(quota.name).copied().unwrap_or(quota.default)
    }

    pub fn set(&mut self, quota: &Quota, value: u64) {
        self.0.remove(quota.name);
        self.0.extend((value != quota.default).then(|| (quota.name.to_owned(), value)));
    }

    pub fn lay_over(&self, others: &mut Self) {
        others.0.extend(self.0.clone());
    }
}
