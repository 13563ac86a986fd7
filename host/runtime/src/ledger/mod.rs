//! What each mod has used of each quota.

mod limits;
mod quota;
pub mod quotas;

use std::collections::BTreeMap;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use towbar_abi::{Error, ErrorKind, Result};

use crate::ModIndex;
pub use limits::{Limits, QuotaValues};
pub use quota::{Quota, QuotaUse, Scope, Unit};

/// The mod that is charged. None is the game, which has an account like a mod's.
type Payer = Option<ModIndex>;

/// One side's record of what each mod has used. A clone is the same ledger, so each part of a game
/// can keep one. Towbar counts its own quotas here, and a game can add its own:
///
/// ```
/// use towbar::{Call, Options, Result};
///
/// towbar::quotas! {
///     MONSTERS = "monsters": 100 Count of "monsters" per Mod, else "Refused";
/// }
///
/// fn spawn_monster(call: &mut Call<'_>) -> Result {
///     call.ledger().take(call.caller(), &MONSTERS, 1)?;
///     // Make the monster here, and call `give_back` when it dies.
///     Ok(())
/// }
///
/// let for_a_large_server = Options::new().quota(&MONSTERS, 5000);
/// ```
///
/// # Errors
/// What does not fit is refused with the kind `Quota` and a message that names the quota. Nothing is
/// counted then. A mod may always give back, also while it holds more than it may, as after a load.
#[derive(Clone, Default)]
pub struct Ledger(Arc<Shared>);

#[derive(Default)]
struct Shared {
    values: QuotaValues,
    /// The ticks that have ended, and the hooks that the game has called between them.
    ticks: AtomicU64,
    hooks: AtomicU64,
    accounts: Mutex<BTreeMap<(Payer, &'static str), Account>>,
}

struct Account {
    quota: &'static Quota,
    used: u64,
    most: u64,
    /// The [period](Ledger::period) that `used` belongs to.
    period: u64,
}

impl Ledger {
    pub(crate) fn new(values: QuotaValues) -> Self {
        Self(Arc::new(Shared { values, ..Shared::default() }))
    }

    /// The game's value of a quota. A size is in bytes.
    pub fn limit(&self, quota: &Quota) -> u64 {
        self.0.values.get(quota).saturating_mul(quota.unit.scale())
    }

    /// Says what a quota allows, such as "a mod has at most 1,024 timers (the quota `timers`)".
    pub fn rule(&self, quota: &Quota) -> String {
        let subject = if quota.scope == Scope::Game { "the game allows" } else { "a mod has" };
        let amount = quota.amount_in_words(self.limit(quota));
        format!("{subject} at most {amount} (the quota `{}`)", quota.name)
    }

    /// The error for what does not fit in a quota.
    #[cold]
    pub fn refusal(&self, quota: &Quota) -> Error {
        ErrorKind::Quota.because(self.rule(quota))
    }

    /// Refuses an amount that is past the whole quota. It counts nothing.
    pub fn allows(&self, quota: &Quota, amount: usize) -> Result {
        (amount as u64 <= self.limit(quota)).then_some(()).ok_or_else(|| self.refusal(quota))
    }

    /// What a mod has left of a quota.
    pub fn room(&self, payer: impl Into<Payer>, quota: &'static Quota) -> u64 {
        self.limit(quota).saturating_sub(self.change(payer.into(), quota, |used| used))
    }

    /// Refuses what [`take`](Self::take) would, and counts nothing.
    pub fn require_room(
        &self,
        payer: impl Into<Payer>,
        quota: &'static Quota,
        amount: usize,
    ) -> Result {
        let fits = amount == 0 || amount as u64 <= self.room(payer, quota);
        fits.then_some(()).ok_or_else(|| self.refusal(quota))
    }

    /// Counts an amount, if it fits.
    pub fn take(&self, payer: impl Into<Payer>, quota: &'static Quota, amount: usize) -> Result {
        let (limit, mut fits) = (self.limit(quota), amount == 0);
        self.change(payer.into(), quota, |used| {
            fits |= amount as u64 <= limit.saturating_sub(used);
            if fits { used + amount as u64 } else { used }
        });
        fits.then_some(()).ok_or_else(|| self.refusal(quota))
    }

    /// Counts an amount whether or not it fits, as for work that is done already.
    pub fn add(&self, payer: impl Into<Payer>, quota: &'static Quota, amount: usize) {
        self.change(payer.into(), quota, |used| used.saturating_add(amount as u64));
    }

    /// Takes an amount off what a mod has used.
    pub fn give_back(&self, payer: impl Into<Payer>, quota: &'static Quota, amount: usize) {
        self.change(payer.into(), quota, |used| used.saturating_sub(amount as u64));
    }

    /// Says all that a mod now uses, for a quota whose things are counted where they are kept.
    pub fn set(&self, payer: impl Into<Payer>, quota: &'static Quota, amount: usize) {
        self.change(payer.into(), quota, |_| amount as u64);
    }

    /// Gives back all that every mod has used of a quota.
    pub fn clear(&self, quota: &Quota) {
        let mut accounts = self.accounts();
        accounts.values_mut().filter(|it| it.quota.name == quota.name).for_each(|it| it.used = 0);
    }

    /// Each quota that a mod has used any of, in order of name.
    pub(crate) fn used_by(&self, index: ModIndex) -> Vec<QuotaUse> {
        let accounts = self.accounts();
        let own = accounts.range((Some(index), "")..).take_while(|it| it.0.0 == Some(index));
        let used = own.map(|(_, &Account { quota, used, most, .. })| {
            quota.used(if quota.scope == Scope::Mod { used } else { most }, self.limit(quota))
        });
        used.filter(|it| it.used > 0).collect()
    }

    #[inline]
    pub(crate) fn set_ticks(&self, ticks: u64) {
        self.0.ticks.store(ticks, Relaxed);
    }

    #[inline]
    pub(crate) fn set_hooks(&self, hooks: u64) {
        self.0.hooks.store(hooks, Relaxed);
    }

    /// An account starts afresh when this has changed since it was last used.
    fn period(&self, scope: Scope) -> u64 {
        match scope {
            Scope::Tick => self.0.ticks.load(Relaxed),
            Scope::TickOrHook => self.0.ticks.load(Relaxed) + self.0.hooks.load(Relaxed),
            // Whoever draws a frame [sets](Self::set) what it has used.
            Scope::Mod | Scope::Frame | Scope::Game => 0,
        }
    }

    /// Returns what is used afterwards.
    fn change(&self, payer: Payer, quota: &'static Quota, change: impl FnOnce(u64) -> u64) -> u64 {
        let (mut accounts, period) = (self.accounts(), self.period(quota.scope));
        let fresh = Account { quota, used: 0, most: 0, period };
        let account = accounts.entry((payer, quota.name)).or_insert(fresh);
        let used = change(if account.period == period { account.used } else { 0 });
        *account = Account { quota, used, most: account.most.max(used), period };
        used
    }

    fn accounts(&self) -> MutexGuard<'_, BTreeMap<(Payer, &'static str), Account>> {
        self.0.accounts.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    crate::quotas! {
        HATS = "hats": 3 Count of "hats" per Mod, else "Refused";
        SHOUTS = "shouts_kib": 1 KiB of "shouts" per Tick, else "Refused";
        WAVES = "waves": 1 Count of "waves" per TickOrHook, else "Refused";
    }

    const ONE: ModIndex = ModIndex(0);
    const OTHER: ModIndex = ModIndex(1);

    fn used(ledger: &Ledger) -> Vec<String> {
        let line = |it: QuotaUse| format!("{} {} of {}", it.name, it.used, it.limit);
        ledger.used_by(ONE).into_iter().map(line).collect()
    }

    #[test]
    fn each_mod_has_its_own_account_and_a_refusal_counts_nothing() {
        let ledger = Ledger::default();
        ledger.take(ONE, &HATS, 2).unwrap();
        let refusal = ledger.take(ONE, &HATS, 2).unwrap_err();
        assert_eq!(refusal.message(), "a mod has at most 3 hats (the quota `hats`)");
        ledger.take(OTHER, &HATS, 3).unwrap();
        ledger.give_back(ONE, &HATS, 1);
        assert_eq!(used(&ledger), ["hats 1 of 3"]);
        ledger.add(ONE, &HATS, 9);
        assert!(ledger.take(ONE, &HATS, 0).is_ok() && ledger.take(ONE, &HATS, usize::MAX).is_err());
    }

    #[test]
    fn what_is_counted_by_the_tick_starts_afresh_and_reports_its_most() {
        let ledger = Ledger::default();
        ledger.take(ONE, &SHOUTS, 1000).and(ledger.take(ONE, &WAVES, 1)).unwrap();
        ledger.set_hooks(1);
        assert_eq!([ledger.room(ONE, &SHOUTS), ledger.room(ONE, &WAVES)], [24, 1]);
        ledger.set_ticks(1);
        ledger.take(ONE, &SHOUTS, 100).unwrap();
        assert_eq!(used(&ledger), ["shouts_kib 1000 of 1024", "waves 1 of 1"]);
    }

    #[test]
    fn amounts_read_as_people_write_them() {
        assert_eq!(Unit::Count.text(1_234_567), "1,234,567");
        assert_eq!([Unit::MiB.text(3 << 19), Unit::MiB.text(1)], ["1.5 MiB", "0.1 MiB"]);
        let row = "| `shouts_kib` | Each mod | 1 KiB of shouts in a tick | Refused |";
        assert_eq!(Quota::table(ALL).lines().nth(3), Some(row));
    }
}
