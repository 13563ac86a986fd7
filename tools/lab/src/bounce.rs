//! Sends random values of random types to a mod, which sends each back twice.

use std::fmt::Debug;
use std::hash::Hash;
use std::path::Path;

use rand_xoshiro::Xoshiro256StarStar as Dice;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use towbar::catalog::Plan;
use towbar::glue::{Crossing, Decode};
use towbar::{Any, Call, Hook, Host, Map, Prepared, Result, Side, TICK_SECONDS};

use bindings::bounce::*;

/// What is generated for the game.
#[allow(missing_docs)]
pub mod bindings {
    include!(concat!(env!("OUT_DIR"), "/bounce/host/rust/mod.rs"));
}

macro_rules! random_variant {
    ($name:ident) => {
        impl Random for $name {
            fn random(dice: &mut Dice) -> Self {
                match dice.next_u32() % 3 {
                    0 => Self::Some(Random::random(dice)),
                    1 => Self::Empty,
                    _ => Self::Other(Random::random(dice)),
                }
            }
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/bounce/engine.rs"));

const VALUES_PER_TYPE: usize = 40;

/// Returns how many values came back. It panics if one has changed.
pub fn bounce_all(path: &Path, native: bool) -> usize {
    let prepared = Prepared::new(&Plan::of_paths([path]).prefer_native(native), api());
    assert_eq!(prepared.mods()[0].skipped(), None);
    let mods = Host::new(Side::Server, &prepared);
    let mut rig = Rig { mods, game: Mirror(String::new()), dice: Dice::seed_from_u64(1), count: 0 };
    rig.mods.start(&mut rig.game);
    bounce_each(&mut rig);
    rig.count
}

/// It keeps what it was last given.
struct Mirror(String);

impl Mirror {
    fn echo<T: Debug>(&mut self, value: T) -> Result<T> {
        self.0 = format!("{value:?}");
        Ok(value)
    }
}

struct Rig {
    mods: Host<Mirror>,
    game: Mirror,
    dice: Dice,
    count: usize,
}

impl Rig {
    fn bounce<T, H>(&mut self, hook: fn(T) -> H)
    where
        T: Random + Debug + for<'c> Decode<Crossing<'c, Mirror>>,
        H: Hook<Answer = T>,
    {
        for _ in 0..VALUES_PER_TYPE {
            let value = T::random(&mut self.dice);
            // As text, a NaN equals itself and -0 is not 0.
            let sent = format!("{value:?}");
            let answer =
                self.mods.ask(&mut self.game, &hook(value)).next().map(|(_, it)| format!("{it:?}"));
            assert_eq!(
                answer.as_ref(),
                Some(&sent),
                "{}: {:?}",
                std::any::type_name::<H>(),
                self.mods.take_log()
            );
            assert_eq!(self.game.0, sent);
            self.mods.tick(&mut self.game, TICK_SECONDS);
            self.count += 1;
        }
    }
}

trait Random {
    fn random(dice: &mut Dice) -> Self;
}

/// Often at an edge of some width.
fn bits(dice: &mut Dice) -> u64 {
    let edge = 1u64 << [0, 7, 15, 31, 63][dice.next_u32() as usize % 5];
    [edge, edge - 1, u64::MAX, dice.next_u64(), dice.next_u64()][dice.next_u32() as usize % 5]
}

macro_rules! from_bits {
    ($($type:ty => $make:expr),*) => {$(
        impl Random for $type {
            fn random(dice: &mut Dice) -> Self {
                $make(bits(dice) as _)
            }
        }
    )*};
}

from_bits!(u8 => u8::from_le, u16 => u16::from_le, u32 => u32::from_le, u64 => u64::from_le);
from_bits!(i8 => i8::from_le, i16 => i16::from_le, i32 => i32::from_le, i64 => i64::from_le);
from_bits!(f32 => f32::from_bits, f64 => f64::from_bits, Choice => Choice, Bits => Bits, Wide => Wide);
from_bits!(bool => |it: u8| it % 2 == 1, Thing => |it: u8| Thing(it.into()));

impl Random for String {
    fn random(dice: &mut Dice) -> Self {
        let length = [0, 1, 5, 300][dice.next_u32() as usize % 4];
        (0..length).map(|_| ['a', '\0', 'é', '日', '🚀'][dice.next_u32() as usize % 5]).collect()
    }
}

impl<T: Random> Random for Vec<T> {
    fn random(dice: &mut Dice) -> Self {
        (0..dice.next_u32() % 4).map(|_| T::random(dice)).collect()
    }
}

impl<T: Random> Random for Option<T> {
    fn random(dice: &mut Dice) -> Self {
        (!dice.next_u32().is_multiple_of(3)).then(|| T::random(dice))
    }
}

impl<T: Random, const N: usize> Random for [T; N] {
    fn random(dice: &mut Dice) -> Self {
        std::array::from_fn(|_| T::random(dice))
    }
}

impl<T: Random> Random for Box<T> {
    fn random(dice: &mut Dice) -> Self {
        T::random(dice).into()
    }
}

impl<K: Random + Eq + Hash, V: Random> Random for Map<K, V> {
    fn random(dice: &mut Dice) -> Self {
        (0..dice.next_u32() % 4).map(|_| (K::random(dice), V::random(dice))).collect()
    }
}

// Each of these holds less than one of its own kind on average, so that it ends.

impl Random for Node {
    fn random(dice: &mut Dice) -> Self {
        let goes_on = dice.next_u32().is_multiple_of(4);
        let (kids, next) =
            if goes_on { (Random::random(dice), Random::random(dice)) } else { Default::default() };
        Self { kids, next, term: Random::random(dice) }
    }
}

impl Random for Term {
    fn random(dice: &mut Dice) -> Self {
        match dice.next_u32() % 5 {
            0 => Self::Pair(Random::random(dice)),
            1 => Self::Named(Random::random(dice)),
            _ => Self::Leaf(Random::random(dice)),
        }
    }
}

impl Random for Any {
    fn random(dice: &mut Dice) -> Self {
        match dice.next_u32() % 9 {
            0 => Self::Nothing,
            1 => Self::Boolean(Random::random(dice)),
            2 => Self::Integer(Random::random(dice)),
            // It may be a key, and all NaNs arrive as one.
            3 => Self::Float(f64::from(i32::random(dice)) / 3.0),
            4 => Self::Text(Random::random(dice)),
            5 => Self::Bytes(Random::random(dice)),
            6 => Self::Object(Thing::random(dice).into()),
            7 => Self::List(Random::random(dice)),
            _ => Self::Map(Random::random(dice)),
        }
    }
}
