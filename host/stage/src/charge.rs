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

    pub fn amount(&self) -> usize {
        self.amount
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.ledger.give_back(self.payer, self.quota, self.amount);
    }
}
