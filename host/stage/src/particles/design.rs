//! What an emitter gives off: the component `emitter`, and the same as a mod's record.

use towbar::Result;
use towbar_world::{Angles, EngineComponent, described};

use crate::idl::{ParticleLook, Particles};
use crate::numbers::{each_within, invalid, light, within};

const LOOKS: usize = 8;

described! {
    /// What a particle looks like at one moment of its life.
    pub struct Look {
        /// Its width.
        size: f32 = 0.5 => unit("m") range(0.0, 1000.0),
        /// Red, green and blue in sRGB. Past 1 it has a halo.
        colour: [f32; 3] = [1.0; 3] => range(0.0, 100.0),
        /// From 0 to 1.
        opacity: f32 = 1.0 => range(0.0, 1.0),
    }
}

described! {
    /// A source of particles, such as smoke, sparks or rain.
    pub struct EmitterFields {
        /// How many it gives off in a second.
        rate: f32 = 20.0 => range(0.0, 1e6),
        /// How many it gives off at once, as it appears.
        burst: i64 = 0 => range(0.0, 1e6),
        /// How long each lasts at most.
        lifetime: f32 = 2.0 => unit("s") range(0.01, 60.0),
        /// How fast each starts at most.
        speed: f32 = 2.0 => unit("m/s") range(0.0, 1000.0),
        /// How much less its lifetime, its speed and its size may each be.
        variation: f32 = 0.3 => range(0.0, 1.0),
        /// How far from the emitter's +y it may fly. At 3.14 it flies any way.
        spread: f32 = 0.3 => unit("rad") range(0.0, 3.15),
        /// The size of the box around the emitter in which they start.
        area: [f32; 3] = [0.0; 3] => unit("m") range(0.0, 1e4),
        /// On the world's axes, such as gravity or wind.
        acceleration: [f32; 3] = [0.0; 3] => unit("m/s²") range(-1000.0, 1000.0),
        /// How quickly the air slows it. At 1 it loses about two thirds of its speed in a second.
        drag: f32 = 0.0 => range(0.0, 100.0),
        /// How fast it may turn either way.
        spin: f32 = 0.0 => unit("rad/s") range(0.0, 100.0),
        /// Evenly spread from its birth to its end.
        looks: Vec<Look> = vec![Look::default(), Look { opacity: 0.0, ..Look::default() }] => at_most(LOOKS),
        /// Whether it adds its own light, as a spark does. Otherwise it hides what is behind it, as smoke does.
        glows: bool = false,
        /// The resource path of a PNG or JPEG file. If it is empty, each is a soft dot.
        texture: String = String::new(),
        /// Where the emitter is, on the object's axes.
        offset: [f32; 3] = [0.0; 3] => unit("m") range(-1e5, 1e5),
        /// Its turn on them.
        rotation: Angles = Angles::default() => unit("rad"),
    }
}

impl EngineComponent for EmitterFields {
    const NAME: &'static str = "emitter";

    fn check(&self) -> Result<(), String> {
        if self.looks.is_empty() {
            Err("an emitter needs at least one of `looks`".into())
        } else {
            Ok(())
        }
    }
}

pub fn rate(given: f32) -> Result<f32> {
    within("an emitter's `rate`", given, 0.0, 1e6)
}

impl EmitterFields {
    pub(crate) fn checked(given: &Particles) -> Result<Self> {
        if !(1..=LOOKS).contains(&given.looks.len()) {
            let count = given.looks.len();
            return Err(invalid(format!("particles have 1 to {LOOKS} `looks`, not {count}")));
        }
        let look = |it: &ParticleLook| {
            Ok(Look {
                size: within("a particle's `size`", it.size, 0.0, 1000.0)?,
                colour: light(it.colour.to_array())?,
                opacity: within("a particle's `opacity`", it.opacity, 0.0, 1.0)?,
            })
        };
        let acceleration = given.acceleration.to_array();
        Ok(Self {
            rate: rate(given.rate)?,
            lifetime: within("a particle's `lifetime`", given.lifetime, 0.01, 60.0)?,
            speed: within("a particle's `speed`", given.speed, 0.0, 1000.0)?,
            variation: within("`variation`", given.variation, 0.0, 1.0)?,
            spread: within("`spread`, in radians,", given.spread, 0.0, 3.15)?,
            area: each_within("each part of `area`", given.area.to_array(), 0.0, 1e4)?,
            acceleration: each_within(
                "each part of `acceleration`",
                acceleration,
                -1000.0,
                1000.0,
            )?,
            drag: within("`drag`", given.drag, 0.0, 100.0)?,
            spin: within("`spin`", given.spin, 0.0, 100.0)?,
            looks: given.looks.iter().map(look).collect::<Result<_>>()?,
            glows: given.glows,
            ..Self::default()
        })
    }

    pub(crate) fn record(&self) -> Particles {
        let &Self { rate, lifetime, speed, variation, spread, drag, spin, glows, .. } = self;
        let look =
            |&Look { size, colour, opacity }| ParticleLook { size, colour: colour.into(), opacity };
        let (area, acceleration) = (self.area.into(), self.acceleration.into());
        let looks = self.looks.iter().map(look).collect();
        Particles {
            rate,
            lifetime,
            speed,
            variation,
            spread,
            area,
            acceleration,
            drag,
            spin,
            looks,
            glows,
        }
    }
}
