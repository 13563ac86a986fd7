//! The lab's functions. `engines/lab.cpp` is the same game in C++.

use std::collections::BTreeMap;
use std::fmt::Debug;

use towbar::{Any, Call, Callback, ErrorKind, Result, Vec3};

use crate::bindings::lab::*;

pub type Watcher = Callback<(Thing, String), Option<i32>>;

/// The game.
#[derive(Default)]
pub struct Lab {
    /// What its functions have seen.
    pub notes: Vec<String>,
    pub(crate) things: BTreeMap<Thing, String>,
    pub(crate) watchers: Vec<(Thing, Watcher)>,
    pub(crate) kept_visit: Option<Callback<(Thing,), bool>>,
    made: u64,
}

impl Lab {
    /// A new thing. The first has the key 1.
    pub fn make(&mut self, name: &str) -> Thing {
        self.made += 1;
        self.things.insert(Thing(self.made), name.into());
        Thing(self.made)
    }

    /// A mod that made the same mistake both ways would not notice it.
    fn got<T: Debug>(&mut self, value: T) -> T {
        self.notes.push(format!("got {value:?}"));
        value
    }
}

macro_rules! echoes {
    ($($method:ident: $type:ty),*) => {$(
        fn $method(&mut self, _: &mut Call<'_>, value: $type) -> Result<$type> {
            Ok(self.got(value))
        }
    )*};
}

impl LabApi for Lab {
    echoes!(echo_bool: bool, echo_u8: u8, echo_u16: u16, echo_u32: u32, echo_u64: u64);
    echoes!(echo_i8: i8, echo_i16: i16, echo_i32: i32, echo_i64: i64, echo_f32: f32, echo_f64: f64);
    echoes!(echo_gear: Gear, echo_layers: Layers, echo_padded: Padded, echo_tree: Tree);
    echoes!(echo_padded_list: Vec<Padded>, echo_texts: Vec<String>, echo_link: Link);
    echoes!(echo_maybe: Option<Option<u8>>, echo_thing: Option<Thing>);
    echoes!(echo_traits: Traits, echo_scores: Scores, echo_target: Target, echo_tile: Tile);
    echoes!(echo_tech: Tech, echo_any: Any);

    fn echo_text(&mut self, _: &mut Call<'_>, value: &str) -> Result<String> {
        Ok(self.got(value.into()))
    }

    fn echo_data(&mut self, _: &mut Call<'_>, value: &[u8]) -> Result<Vec<u8>> {
        Ok(self.got(value.into()))
    }

    fn echo_sure_i8(&mut self, _: &mut Call<'_>, value: i8) -> i8 {
        self.got(value)
    }

    fn echo_sure_padded(&mut self, _: &mut Call<'_>, value: Padded) -> Padded {
        self.got(value)
    }

    fn echo_sure_texts(&mut self, _: &mut Call<'_>, value: Vec<String>) -> Vec<String> {
        self.got(value)
    }

    fn bench_ramp(&mut self, _: &mut Call<'_>, count: u32) -> Result<Vec<u8>> {
        self.notes.push(format!("ramp {count}"));
        Ok((0..count).map(|at| at as u8).collect())
    }

    fn bench_refuse(&mut self, _: &mut Call<'_>) -> Result<u32> {
        Err(ErrorKind::NotFound.because("not today"))
    }

    fn bench_explode(&mut self, _: &mut Call<'_>) -> Result {
        panic!("boom")
    }

    fn bench_signal(&mut self, call: &mut Call<'_>, number: u32) -> Result {
        call.raise(&hooks::OnSignal { number }).map(drop)
    }

    fn bench_note(&mut self, _: &mut Call<'_>, label: &str, values: Vec<f32>) -> Result {
        let bits: String = values.iter().map(|value| format!(" {}", value.to_bits())).collect();
        self.notes.push(format!("{label}{bits}"));
        Ok(())
    }

    fn bench_greet(
        &mut self,
        _: &mut Call<'_>,
        name: &str,
        times: u32,
        mark: &str,
        at: Vec3,
    ) -> Result<String> {
        Ok(format!("{name} {times} {mark} {}", at.y))
    }

    fn bench_offer(&mut self, _: &mut Call<'_>, done: Option<Callback<(), ()>>) -> Result<bool> {
        Ok(done.is_some())
    }

    fn bench_strike(
        &mut self,
        call: &mut Call<'_>,
        target: Thing,
        amount: i32,
    ) -> Result<Option<i32>> {
        let mut damage = DamageEvent::new(target, amount, Vec::new(), false);
        Ok(call.with_host(|mods| mods.send(self, &mut damage))?.then_some(damage.amount))
    }

    fn bench_client_only(&mut self, _: &mut Call<'_>) -> Result {
        Ok(())
    }

    fn bench_secret(&mut self, _: &mut Call<'_>) -> Result<u32> {
        Ok(7)
    }

    fn bench_old(&mut self, _: &mut Call<'_>) -> Result {
        Ok(())
    }

    fn thing_make(&mut self, _: &mut Call<'_>, name: &str) -> Result<Thing> {
        Ok(self.make(name))
    }

    fn thing_count(&mut self, _: &mut Call<'_>) -> Result<u32> {
        Ok(self.things.len() as u32)
    }

    fn thing_name(&mut self, _: &mut Call<'_>, this: Thing) -> Result<String> {
        Ok(self.things[&this].clone())
    }

    fn thing_set_name(&mut self, _: &mut Call<'_>, this: Thing, value: &str) -> Result {
        self.things.insert(this, value.into());
        Ok(())
    }

    fn thing_destroy(&mut self, call: &mut Call<'_>, this: Thing) -> Result {
        self.things.remove(&this);
        call.retire(this);
        Ok(())
    }

    fn thing_watch(&mut self, _: &mut Call<'_>, this: Thing, watcher: Watcher) -> Result {
        self.watchers.push((this, watcher));
        Ok(())
    }

    fn thing_forget(&mut self, _: &mut Call<'_>) -> Result {
        self.watchers.remove(0);
        Ok(())
    }

    fn thing_each(&mut self, call: &mut Call<'_>, visit: Callback<(Thing,), bool>) -> Result<u32> {
        let mut shown = 0;
        for thing in Vec::from_iter(self.things.keys().copied()) {
            shown += 1;
            if call.with_host(|mods| mods.invoke(self, &visit, (thing,)))? != Some(true) {
                break;
            }
        }
        self.kept_visit = Some(visit);
        Ok(shown)
    }

    fn is_machine(&mut self, this: Thing) -> bool {
        self.things[&this].starts_with("machine")
    }

    fn machine_power(&mut self, _: &mut Call<'_>, this: Machine) -> Result<u32> {
        Ok(self.things[&this.into()].len() as u32)
    }

    fn is_robot(&mut self, this: Machine) -> bool {
        self.things[&this.into()].ends_with("robot")
    }

    fn robot_beep(&mut self, _: &mut Call<'_>, _: Robot) -> Result<String> {
        Ok("beep".into())
    }

    fn token_mint(&mut self, _: &mut Call<'_>, value: u32) -> Result<Token> {
        Ok(Token(value.into()))
    }

    fn token_batch(&mut self, _: &mut Call<'_>, count: u32) -> Result<Vec<Token>> {
        Ok((1..=count.into()).map(Token).collect())
    }

    fn token_total(&mut self, _: &mut Call<'_>, tokens: Vec<Token>) -> Result<u32> {
        Ok(tokens.iter().map(|token| token.0 as u32).sum())
    }

    fn token_value(&mut self, _: &mut Call<'_>, this: Token) -> Result<u32> {
        Ok(this.0 as u32)
    }

    fn coin_strike(&mut self, _: &mut Call<'_>, year: u32) -> Result<Coin> {
        Ok(Coin(year.into()))
    }

    fn coin_year(&mut self, _: &mut Call<'_>, this: Coin) -> Result<u32> {
        Ok(this.0 as u32)
    }

    fn is_coin(&mut self, this: Token) -> bool {
        this.0 > 2000
    }

    fn release_token(&mut self, this: Token) {
        self.notes.push(format!("released token {}", this.0));
    }
}
