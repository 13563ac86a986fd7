//! The core API, which every game has without writing any of it.

use rand_xoshiro::rand_core::Rng;
use towbar_abi::{ErrorKind, Result, Side};

use crate::clock::TICKS_PER_SECOND;
use crate::idl::{self, CoreApi};
use crate::{Call, FaultKind, Level};

impl<G> CoreApi for G {
    fn log_debug(&mut self, call: &mut Call<'_>, text: &str) {
        call.log(Level::Debug, text);
    }

    fn log_info(&mut self, call: &mut Call<'_>, text: &str) {
        call.log(Level::Info, text);
    }

    fn log_warn(&mut self, call: &mut Call<'_>, text: &str) {
        call.log(Level::Warn, text);
    }

    fn log_error(&mut self, call: &mut Call<'_>, text: &str) {
        call.log(Level::Error, text);
    }

    fn time_tick(&mut self, call: &mut Call<'_>) -> u64 {
        call.tick()
    }

    fn time_seconds(&mut self, call: &mut Call<'_>) -> f64 {
        call.tick() as f64 / f64::from(TICKS_PER_SECOND)
    }

    fn random_bits(&mut self, call: &mut Call<'_>) -> u64 {
        call.instance.random.next_u64()
    }

    // Spelt out here, since a library's way of shaping random bits may change between versions.
    fn random_unit(&mut self, call: &mut Call<'_>) -> f32 {
        (self.random_bits(call) >> 40) as f32 / (1 << 24) as f32
    }

    fn random_below(&mut self, call: &mut Call<'_>, bound: u32) -> Result<u32> {
        if bound == 0 {
            return Err(ErrorKind::InvalidArgument.because("no number is below 0"));
        }
        Ok(((u128::from(self.random_bits(call)) * u128::from(bound)) >> 64) as u32)
    }

    fn resources_exists(&mut self, call: &mut Call<'_>, path: &str) -> bool {
        call.charge(path.len() as u64 * 4).is_ok() && call.side.resources.get(path).is_some()
    }

    fn resources_read(&mut self, call: &mut Call<'_>, path: &str) -> Result<Vec<u8>> {
        call.read_resource(path)
    }

    fn instance_mod_id(&mut self, call: &mut Call<'_>) -> String {
        call.mod_id().to_owned()
    }

    fn instance_side(&mut self, call: &mut Call<'_>) -> idl::Side {
        match call.side() {
            Side::Server => idl::Side::Server,
            Side::Client => idl::Side::Client,
        }
    }

    fn instance_fuel_left(&mut self, call: &mut Call<'_>) -> Option<u64> {
        call.instance.is_metered.then_some(call.instance.fuel.max(0) as u64)
    }

    fn abi_take(&mut self, call: &mut Call<'_>) -> Vec<u8> {
        std::mem::take(&mut call.side.held)
    }

    fn abi_answer(&mut self, call: &mut Call<'_>, encoded: &[u8]) {
        call.side.answer.clear();
        call.side.answer.extend_from_slice(encoded);
    }

    fn abi_error_message(&mut self, call: &mut Call<'_>) -> String {
        call.instance.last_refusal.clone()
    }

    fn abi_hook_failed(&mut self, call: &mut Call<'_>, message: &str) {
        call.log_folded(Level::Error, message);
    }

    fn abi_panic(&mut self, call: &mut Call<'_>, message: &str, file: &str, line: u32) {
        let (message, file) = (crate::log::shorten(message), crate::log::shorten(file));
        let place = if file.is_empty() { String::new() } else { format!(" at {file}:{line}") };
        call.instance.fail(FaultKind::Panic, format!("it panicked{place}: {message}"));
    }

    fn abi_cancel_callback(&mut self, call: &mut Call<'_>, token: u64) {
        call.instance.callbacks.cancel(token);
    }
}
