//! Seeded choices, and random types of the IDL.

use rand_xoshiro::Xoshiro256StarStar;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

pub const PRIMITIVES: [&str; 11] =
    ["bool", "u8", "u16", "u32", "u64", "i8", "i16", "i32", "i64", "f32", "f64"];

#[derive(Clone)]
pub enum Type {
    Primitive(&'static str),
    Text,
    Bytes,
    List(Box<Type>),
    Option(Box<Type>),
    Array(Box<Type>, usize),
    Map(Box<[Type; 2]>),
    Data { name: String, is_flat: bool },
    Handle(String),
}

impl Type {
    pub fn idl(&self) -> String {
        match self {
            Self::Primitive(name) => (*name).into(),
            Self::Text => "string".into(),
            Self::Bytes => "bytes".into(),
            Self::List(item) => format!("list<{}>", item.idl()),
            Self::Option(inner) => format!("option<{}>", inner.idl()),
            Self::Array(item, count) => format!("array<{}, {count}>", item.idl()),
            Self::Map(both) => format!("map<{}, {}>", both[0].idl(), both[1].idl()),
            Self::Data { name, .. } | Self::Handle(name) => name.clone(),
        }
    }

    pub fn is_flat(&self) -> bool {
        match self {
            Self::Primitive(_) | Self::Handle(_) => true,
            Self::Option(inner) => matches!(**inner, Self::Handle(_)),
            Self::Array(item, _) => item.is_flat(),
            Self::Data { is_flat, .. } => *is_flat,
            _ => false,
        }
    }
}

pub struct Dice(Xoshiro256StarStar);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256StarStar::seed_from_u64(seed))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (self.0.next_u64() % bound as u64) as usize
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    /// A type that is made of the IDL's own and of `declared`.
    pub fn ty(&mut self, declared: &[Type]) -> Type {
        match self.below(14) {
            12 => Type::Array(Box::new(self.ty(declared)), 1 + self.below(3)),
            13 => {
                let key = self.pick(&[
                    Type::Text,
                    Type::Bytes,
                    Type::Primitive("i8"),
                    Type::Primitive("u64"),
                ]);
                Type::Map(Box::new([key, self.ty(declared)]))
            }
            0 => Type::Text,
            1 => Type::Bytes,
            2 | 3 => Type::List(Box::new(self.ty(declared))),
            4 | 5 => Type::Option(Box::new(self.ty(declared))),
            6..9 if !declared.is_empty() => self.pick(declared),
            _ => Type::Primitive(self.pick(&PRIMITIVES)),
        }
    }
}
