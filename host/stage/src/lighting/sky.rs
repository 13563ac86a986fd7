//! The sun and the sky, whose colours follow from how high the sun stands.

use glam::Vec3;
use towbar_world::{EngineComponent, described};

use crate::numbers::linear;

described! {
    /// The sun and the sky of the whole level. Where several objects have one, the newest counts.
    pub struct SkyFields {
        /// The sun's angle above the horizon: 0.5 is day, 0.1 a golden evening, 0 sunset, -0.05 dusk and -0.3 night.
        sun_elevation: f32 = 0.5465 => unit("rad") range(-1.57, 1.57),
        /// Where the sun stands, from -z towards +x.
        sun_bearing: f32 = -1.9926 => unit("rad") range(-1e6, 1e6),
        /// What the light of the sun, or at night of the moon, is multiplied by.
        sun_tint: [f32; 3] = [1.0; 3] => range(0.0, 100.0),
        /// What the colours of the sky and the haze are multiplied by.
        sky_tint: [f32; 3] = [1.0; 3] => range(0.0, 100.0),
        /// What the light in the shade is multiplied by.
        ambient: f32 = 1.0 => range(0.0, 100.0),
        /// From 0, clear, to 1, overcast.
        clouds: f32 = 0.35 => range(0.0, 1.0),
        /// How far one sees through the haze.
        visibility: f32 = 1100.0 => unit("m") range(10.0, 1e5),
    }
}

impl EngineComponent for SkyFields {
    const NAME: &'static str = "sky";
}

/// The sun and the sky in one frame. Its colours are in linear light.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Daylight {
    /// Towards the sun, which may have set.
    pub sun: [f32; 3],
    /// Towards what casts the shadows: the sun, its afterglow or the moon. It is never below the horizon.
    pub source: [f32; 3],
    /// The light from there.
    pub direct: [f32; 3],
    /// The sky overhead.
    pub zenith: [f32; 3],
    /// The sky at the horizon, and the haze.
    pub horizon: [f32; 3],
    /// What the sky gains on the sun's side.
    pub glare: [f32; 3],
    /// The light in the shade, from above and from below.
    pub ambient: [[f32; 3]; 2],
    /// The thin and the thick parts of clouds.
    pub cloud_colours: [[f32; 3]; 2],
    /// From 0, clear, to 1, overcast.
    pub clouds: f32,
    /// From 0 to 1: how low the sun is, so that its glare keeps to the horizon.
    pub twilight: f32,
    /// From 0 to 1: how bright the stars and the moon are.
    pub night: f32,
    /// How far one sees, in metres.
    pub visibility: f32,
}

impl Default for Daylight {
    fn default() -> Self {
        SkyFields::default().daylight()
    }
}

/// Here the afterglow has gone, and the moon begins to take its place.
const DARK: f32 = -0.14;
const MOON_ELEVATION: f32 = 0.45;

/// From any lower, shadows would be longer than their maps.
const LOWEST_SOURCE: f32 = 0.14;

/// For each elevation: the direct light, the zenith, the horizon, the glare, the shade's light from above
/// and below, and the clouds' two colours.
#[rustfmt::skip]
const PALETTES: [(f32, [[f32; 3]; 8]); 6] = [
    (-0.3, [[0.16, 0.22, 0.38], [0.005, 0.01, 0.04], [0.025, 0.04, 0.09], [0.0; 3],
        [0.045, 0.06, 0.125], [0.012, 0.015, 0.022], [0.07, 0.085, 0.14], [0.025, 0.032, 0.06]]),
    (DARK, [[0.0; 3], [0.01, 0.02, 0.08], [0.06, 0.07, 0.17], [0.22, 0.07, 0.03],
        [0.085, 0.1, 0.2], [0.025, 0.026, 0.035], [0.16, 0.11, 0.18], [0.05, 0.05, 0.11]]),
    (-0.05, [[0.34, 0.16, 0.1], [0.02, 0.045, 0.17], [0.16, 0.14, 0.29], [1.05, 0.3, 0.02],
        [0.13, 0.15, 0.28], [0.045, 0.042, 0.048], [0.62, 0.25, 0.22], [0.12, 0.1, 0.2]]),
    (0.02, [[1.6, 0.6, 0.2], [0.035, 0.08, 0.27], [0.33, 0.26, 0.38], [1.35, 0.42, 0.02],
        [0.19, 0.2, 0.34], [0.07, 0.06, 0.05], [1.15, 0.52, 0.3], [0.28, 0.21, 0.33]]),
    (0.12, [[2.8, 1.65, 0.75], [0.05, 0.14, 0.42], [0.55, 0.52, 0.58], [1.1, 0.48, 0.05],
        [0.28, 0.32, 0.47], [0.12, 0.11, 0.07], [1.35, 0.98, 0.7], [0.5, 0.46, 0.56]]),
    (0.45, [[2.75, 2.3, 1.75], [0.06, 0.2, 0.62], [0.56, 0.7, 0.86], [0.6, 0.32, 0.06],
        [0.36, 0.47, 0.68], [0.16, 0.19, 0.1], [1.2, 1.14, 1.08], [0.66, 0.72, 0.84]]),
];

/// How far `value` is on the way from one number to another, from 0 to 1.
fn progress(value: f32, from: f32, to: f32) -> f32 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}

fn towards(elevation: f32, bearing: f32) -> [f32; 3] {
    let ((up, level), (east, north)) = (elevation.sin_cos(), bearing.sin_cos());
    [east * level, up, -north * level]
}

impl SkyFields {
    pub(crate) fn daylight(&self) -> Daylight {
        let &Self { sun_elevation: elevation, sun_bearing: bearing, clouds, visibility, .. } = self;
        let above = PALETTES.partition_point(|it| it.0 < elevation).clamp(1, PALETTES.len() - 1);
        let ((from, low), (to, high)) = (PALETTES[above - 1], PALETTES[above]);
        let [direct, zenith, horizon, glare, from_above, from_below, thin, thick] =
            std::array::from_fn(|it| {
                Vec3::from(low[it]).lerp(high[it].into(), progress(elevation, from, to))
            });
        let [sun_tint, sky_tint] = [self.sun_tint, self.sky_tint].map(linear).map(Vec3::from);
        let clear = 1.0 - 0.8 * progress(clouds, 0.5, 1.0);
        let in_sky = |colour: Vec3| (colour * sky_tint).into();
        Daylight {
            sun: towards(elevation, bearing),
            source: match elevation {
                ..DARK => towards(MOON_ELEVATION, bearing + std::f32::consts::PI),
                _ => towards(elevation.max(LOWEST_SOURCE), bearing),
            },
            direct: (direct * sun_tint * clear).into(),
            zenith: in_sky(zenith),
            horizon: in_sky(horizon),
            glare: in_sky(glare * clear),
            ambient: [from_above, from_below].map(|it| (it * self.ambient).into()),
            cloud_colours: [thin, thick].map(in_sky),
            clouds,
            twilight: progress(elevation, 0.35, 0.0),
            night: progress(elevation, -0.02, -0.25),
            visibility,
        }
    }
}
