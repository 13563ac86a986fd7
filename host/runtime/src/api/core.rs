//! The core API, which every game has without writing any of it.

use libm::Libm;
use rand_xoshiro::rand_core::Rng;
use serde_json::Value;
use towbar_abi::{ErrorKind, Map, Result, Side};
use towbar_catalog::{Phrase, Problem, Setting, SettingValue};

use crate::call::SideState;
use crate::idl::{self, CoreApi};
use crate::{Any, Call, FaultKind, Level, Vec4};

/// The SDKs that have no maths library of their own use the host's, which is the Rust SDK's.
macro_rules! from_libm {
    ($($single:ident, $double:ident: $function:ident($($argument:ident),*);)*) => {$(
        fn $single(&mut self, _: &mut Call<'_>, $($argument: f32),*) -> f32 {
            Libm::<f32>::$function($($argument),*)
        }

        fn $double(&mut self, _: &mut Call<'_>, $($argument: f64),*) -> f64 {
            Libm::<f64>::$function($($argument),*)
        }
    )*};
}

macro_rules! from_settings {
    ($($function:ident -> $type:ty: $kind:ident($value:ident) => $result:expr;)*) => {$(
        fn $function(&mut self, call: &mut Call<'_>, name: &str) -> Result<$type> {
            match setting(call, name)? {
                (_, SettingValue::$kind($value)) => Ok($result),
                (setting, _) => Err(ErrorKind::WrongType
                    .because(format!("the setting `{name}` is of type {}", setting.kind.name()))),
            }
        }
    )*};
}

macro_rules! from_arguments {
    ($($function:ident -> $type:ty: $pattern:pat => $result:expr;)*) => {$(
        fn $function(&mut self, call: &mut Call<'_>, name: &str) -> Result<$type> {
            match call.command()?.argument(name)? {
                (_, $pattern) => Ok($result),
                (argument, _) => Err(ErrorKind::WrongType
                    .because(format!("the argument `{name}` is of type {}", argument.kind.name()))),
            }
        }
    )*};
}

fn value_for_phrase(name: &str, value: Any) -> Result<Value> {
    match value {
        Any::Boolean(it) => Ok(it.into()),
        Any::Integer(it) => Ok(it.into()),
        Any::Float(it) if it.is_finite() => Ok(it.into()),
        Any::Text(it) => Ok(it.into()),
        _ => Err(ErrorKind::InvalidArgument
            .because(format!("`{name}` must be a finite number, a boolean or a text"))),
    }
}

fn setting<'a>(call: &'a mut Call<'_>, name: &str) -> Result<(&'a Setting, &'a SettingValue)> {
    // Looking for a similar name takes a while.
    let fuel_each = if call.instance.settings.get(name).is_some() { 4 } else { 2000 };
    call.charge(name.len() as u64 * 4 + call.instance.settings.iter().count() as u64 * fuel_each)?;
    let found = call.instance.settings.find(name);
    let (setting, value) =
        found.map_err(|problem| ErrorKind::NotFound.because(problem.message()))?;
    if setting.is_per_player && !call.side.has_player {
        let why = format!("the setting `{name}` is each player's own, so only the client has it");
        return Err(ErrorKind::WrongSide.because(why));
    }
    Ok((setting, value))
}

fn colour(bytes: [u8; 4]) -> Vec4 {
    let [x, y, z, w] = bytes.map(|byte| f32::from(byte) / 255.0);
    Vec4 { x, y, z, w }
}

impl<G> CoreApi for G {
    from_libm! {
        math_sin, math64_sin: sin(x);
        math_cos, math64_cos: cos(x);
        math_tan, math64_tan: tan(x);
        math_asin, math64_asin: asin(x);
        math_acos, math64_acos: acos(x);
        math_atan, math64_atan: atan(x);
        math_atan2, math64_atan2: atan2(y, x);
        math_tanh, math64_tanh: tanh(x);
        math_exp, math64_exp: exp(x);
        math_exp2, math64_exp2: exp2(x);
        math_pow, math64_pow: pow(x, y);
        math_ln, math64_ln: log(x);
        math_log2, math64_log2: log2(x);
        math_log10, math64_log10: log10(x);
        math_cbrt, math64_cbrt: cbrt(x);
        math_hypot, math64_hypot: hypot(x, y);
    }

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
        call.side.timeline.seconds_at(call.tick())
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

    fn resources_list(&mut self, call: &mut Call<'_>, prefix: &str) -> Result<Vec<String>> {
        let resources = call.resources().clone();
        call.charge(prefix.len() as u64 * 4 + resources.count() as u64 * 20)?;
        let found = resources.list(prefix);
        call.charge(found.len() as u64 * 300)?;
        Ok(found.iter().map(|it| it.path().to_owned()).collect())
    }

    from_settings! {
        settings_boolean -> bool: Bool(value) => *value;
        settings_integer -> i64: Integer(value) => *value;
        settings_float -> f64: Float(value) => *value;
        settings_choice -> String: Choice(value) => value.clone();
        settings_text -> String: Text(value) => value.clone();
        settings_colour -> Vec4: Colour(bytes) => colour(*bytes);
        settings_key -> String: Key(value) => value.clone();
    }

    fn translation_text(&mut self, call: &mut Call<'_>, key: &str) -> Result<String> {
        self.translation_text_with(call, key, Map::default())
    }

    fn translation_text_with(
        &mut self,
        call: &mut Call<'_>,
        key: &str,
        values: Map<String, Any>,
    ) -> Result<String> {
        let invalid = |problem: Problem| ErrorKind::InvalidArgument.because(problem.message());
        call.charge(key.len() as u64 * 4)?;
        let mut phrase = Phrase::new(call.mod_id(), key).map_err(invalid)?;
        for (name, value) in values {
            let bytes = name.len() + if let Any::Text(text) = &value { text.len() } else { 0 };
            call.charge(500 + bytes as u64 * 4)?;
            phrase = phrase.with(&name, value_for_phrase(&name, value)?);
        }
        phrase.to_text().map_err(invalid)
    }

    from_arguments! {
        command_boolean -> bool: SettingValue::Bool(value) => *value;
        command_integer -> i64: SettingValue::Integer(value) => *value;
        command_float -> f64: SettingValue::Float(value) => *value;
        command_colour -> Vec4: SettingValue::Colour(bytes) => colour(*bytes);
        command_text -> String:
            SettingValue::Text(text) | SettingValue::Choice(text) | SettingValue::Key(text)
            => text.clone();
    }

    fn command_sender(&mut self, call: &mut Call<'_>) -> Result<Option<String>> {
        Ok(call.command()?.sender.clone())
    }

    fn command_reply(&mut self, call: &mut Call<'_>, text: &str) -> Result {
        call.reply_to_command(text)
    }

    fn storage_get(&mut self, call: &mut Call<'_>, key: &str) -> Result<Option<String>> {
        Ok(call.storage()?.values().get(key).cloned())
    }

    fn storage_set(&mut self, call: &mut Call<'_>, key: &str, value: &str) -> Result {
        call.store(key, Some(value))
    }

    fn storage_remove(&mut self, call: &mut Call<'_>, key: &str) -> Result {
        call.store(key, None)
    }

    fn storage_keys(&mut self, call: &mut Call<'_>) -> Result<Vec<String>> {
        let keys = Vec::from_iter(call.storage()?.values().keys().cloned());
        call.charge(keys.len() as u64 * 100).map(|()| keys)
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

    fn abi_is_of_class(&mut self, call: &mut Call<'_>, handle: u64, name: &str) -> bool {
        call.side.handles.any_object(handle).is_ok_and(|(kind, _)| kind.0 == name)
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
        let mut stack = std::mem::take(&mut call.instance.told_stack);
        let (refusal, place) = (&call.instance.last_refusal, &call.instance.refused_in);
        if stack.is_empty() && message.ends_with(refusal.as_str()) {
            stack.clone_from(place);
        }
        let SideState { log, tick, failure, .. } = &mut *call.side;
        match failure {
            Some(failure) => *failure = Some(crate::log::shorten(message).into_owned()),
            None => call.instance.log.write_folded(log, *tick, Level::Error, message, stack),
        }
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
