//! A share of a quota that goes back when the thing that it pays for is dropped.

use towbar::{Call, Ledger, ModIndex, Quota, Result};

pub struct Charge {
    ledger: Ledger,
    payer: Option<ModIndex>,
    quota: &'static Quota,
    amount: usize,
}

impl Charge {
    /// Charges the caller, if it has room.
    pub fn take(call: &Call<'_>, quota: &'static Quota, amount: usize) -> Result<Self> {
        call.ledger().take(call.caller(), quota, amount)?;
        Ok(Self { ledger: call.ledger().clone(), payer: Some(call.caller()), quota, amount })
    }

    /// Charges for what has been made already, whether or not it fits.
    pub fn add(
        ledger: &Ledger,
        payer: Option<ModIndex>,
        quota: &'static Quota,
        amount: usize,
    ) -> Self {
        ledger.add(payer, quota, amount);
        Self { ledger: ledger.clone(), payer, quota, amount }
    }

    /// Charges the same payer more, if it has room.
    pub fn grow(&mut self, more: usize) -> Result {
        self.ledger.take(self.payer, self.quota, more).map(|()| self.amount += more)
    }

    /// Charges as much of `more` as there is room for, and returns that.
    pub fn grow_up_to(&mut self, more: usize) -> usize {
        let more = self.ledger.room(self.payer, self.quota).min(more as u64) as usize;
        self.grow(more).map_or(0, |()| more)
    }

    pub fn payer(&self) -> Option<ModIndex> {
        self.payer
    }

    pub fn shrink_to(&mut self, amount: usize) {
        let less = self.amount.saturating_sub(amount);
        self.ledger.give_back(self.payer, self.quota, less);
        self.amount -= less;
    }

    pub fn amount(&self) -> usize {
        self.amount
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.ledger.give_back(self.payer, self.quota, self.amount);
    }
}
