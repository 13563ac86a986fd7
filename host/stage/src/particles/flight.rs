//! One emitter's particles. Each is kept as it was born, and its place follows from its age, so a
//! frame that nobody draws costs only its births.

use std::collections::VecDeque;
use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};

use super::design::EmitterFields;
use crate::numbers::{Place, linear};

/// A square that faces the eye, laid out for an instance buffer.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Particle {
    /// Its middle, in the world.
    pub position: [f32; 3],
    /// Its width, in metres.
    pub size: f32,
    /// In linear light, with its opacity.
    pub colour: [f32; 4],
    /// Its turn on the screen, in radians.
    pub angle: f32,
    /// 1 if it adds its own light, and 0 if the sky lights it and it hides what is behind it.
    pub glow: f32,
}

struct Birth {
    time: f64,
    origin: Vec3,
    velocity: Vec3,
    seed: u32,
}

/// Numbers from 0 to 1 that follow from a seed.
struct Dice(u32);

impl Dice {
    fn roll(&mut self) -> f32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9);
        let mixed = (self.0 ^ (self.0 >> 16)).wrapping_mul(0x85eb_ca6b);
        let mixed = (mixed ^ (mixed >> 13)).wrapping_mul(0xc2b2_ae35);
        ((mixed ^ (mixed >> 16)) >> 8) as f32 / 16_777_216.0
    }
}

pub struct Flight {
    /// Oldest first.
    births: VecDeque<Birth>,
    last_seed: u32,
}

impl Flight {
    pub fn new(seed: u32) -> Self {
        Self { births: VecDeque::new(), last_seed: seed.wrapping_mul(0x0100_0193) }
    }

    pub fn count(&self) -> usize {
        self.births.len()
    }

    pub fn forget_before(&mut self, time: f64) {
        self.births.drain(..self.births.partition_point(|it| it.time <= time));
        if self.births.len() < self.births.capacity() / 4 {
            self.births.shrink_to(self.births.len() * 2);
        }
    }

    pub fn give_off(&mut self, design: &EmitterFields, from: &Place, time: f64) {
        self.last_seed = self.last_seed.wrapping_add(1);
        let mut dice = Dice(self.last_seed);
        let within = Vec3::from([(); 3].map(|()| dice.roll() - 0.5)) * Vec3::from(design.area);
        let up = 1.0 - dice.roll() * (1.0 - design.spread.cos());
        let ((x, z), out) = ((dice.roll() * TAU).sin_cos(), (1.0 - up * up).max(0.0).sqrt());
        let speed = design.speed * (1.0 - design.variation * dice.roll());
        self.births.push_back(Birth {
            time: self.births.back().map_or(time, |last| last.time.max(time)),
            origin: from.position + from.rotation * within,
            velocity: from.rotation * Vec3::new(x * out, up, z * out) * speed,
            seed: dice.0,
        });
    }

    pub fn particles(&self, design: &EmitterFields, now: f64) -> impl Iterator<Item = Particle> {
        let looks = Vec::from_iter(
            design
                .looks
                .iter()
                .map(|it| (it.size, Vec3::from(linear(it.colour)).extend(it.opacity))),
        );
        let &EmitterFields { lifetime, variation, drag, spin, glows, acceleration, .. } = design;
        self.births.iter().filter_map(move |birth| {
            let (mut dice, age) = (Dice(birth.seed), (now - birth.time) as f32);
            let lived = age / (lifetime * (1.0 - variation * dice.roll()));
            let along = Some(lived).filter(|it| *it < 1.0)? * looks.len().checked_sub(1)? as f32;
            let [from, to] = [0, 1].map(|next| looks[(along as usize + next).min(looks.len() - 1)]);
            let coasted = if drag > 0.01 { -(-drag * age).exp_m1() / drag } else { age };
            let pushed = if drag > 0.01 { (age - coasted) / drag } else { age * age / 2.0 };
            let moved = birth.velocity * coasted + Vec3::from(acceleration) * pushed;
            Some(Particle {
                position: (birth.origin + moved).into(),
                size: (from.0 + (to.0 - from.0) * along.fract()) * (1.0 - variation * dice.roll()),
                colour: Vec4::lerp(from.1, to.1, along.fract()).into(),
                angle: spin * (dice.roll() * 2.0 - 1.0) * (age + 100.0),
                glow: glows.into(),
            })
        })
    }
}
