//! How a terrain looks: grass, rock and far woods, in squares that a renderer can leave out.

use glam::{Vec2, Vec3};
use towbar_stage::{Figure, Vertex};

use crate::terrain::{CELLS, Terrain, noise, random};

const SQUARE_CELLS: usize = 20;

/// In linear light.
const GRASS: Vec3 = Vec3::new(0.147, 0.296, 0.061);
const HEATH: Vec3 = Vec3::new(0.3, 0.33, 0.08);
const ROCK: Vec3 = Vec3::new(0.27, 0.24, 0.21);
const NEEDLES: [Vec3; 2] = [Vec3::new(0.018, 0.085, 0.04), Vec3::new(0.06, 0.17, 0.035)];

/// Flat triangles, each of one colour.
#[derive(Default)]
struct Facets(Vec<Vertex>);

impl Facets {
    fn add(&mut self, corners: [Vec3; 3], colour: impl Fn(Vec3) -> Vec3) {
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize_or(Vec3::Y);
        let colour = colour(normal).extend(1.0).into();
        self.0.extend(
            corners.map(|corner| Vertex { colour, ..Vertex::new(corner.into(), normal.into()) }),
        );
    }

    fn add_pine(&mut self, foot: Vec3, chance: f32) {
        let (height, colour) =
            (7.0 + 8.0 * chance, NEEDLES[0].lerp(NEEDLES[1], (chance * 7.0).fract()));
        for (base, top, radius) in [(0.0, 0.7, 0.28), (0.42, 1.0, 0.19)] {
            let rim = |side: u8| {
                let out =
                    Vec2::from_angle((f32::from(side) + chance) * std::f32::consts::TAU / 5.0)
                        * radius;
                foot + Vec3::new(out.y, base, out.x) * height
            };
            (0..5).for_each(|side| {
                self.add([rim(side), rim(side + 1), foot + Vec3::Y * top * height], |_| colour)
            });
        }
    }
}

pub fn squares(terrain: &Terrain, size: Vec2) -> Vec<Figure> {
    let heights = terrain.heights();
    let corner = |x: usize, z: usize| {
        let over = (Vec2::new(x as f32, z as f32) / CELLS as f32 - 0.5) * size;
        Vec3::new(over.x, heights[z * (CELLS + 1) + x], over.y)
    };
    let cells = |first: usize| first..first + SQUARE_CELLS;
    let square = |left: usize, back: usize| {
        let mut facets = Facets::default();
        for (x, z) in cells(back).flat_map(|z| cells(left).map(move |x| (x, z))) {
            let [a, b, c, d] =
                [corner(x, z), corner(x, z + 1), corner(x + 1, z), corner(x + 1, z + 1)];
            let turf = GRASS.lerp(HEATH, (a.y / terrain.height.max(1.0) * 1.3).min(1.0));
            let ground = |normal: Vec3| turf.lerp(ROCK, ((0.86 - normal.y) * 9.0).clamp(0.0, 1.0));
            [[a, b, c], [c, b, d]].into_iter().for_each(|corners| facets.add(corners, ground));
            let [chance, across] =
                [1, 2].map(|salt| random(terrain.seed.wrapping_add(salt), x as i32, z as i32));
            let wood = noise(terrain.seed, Vec2::new(x as f32, z as f32) / 9.0);
            if (0.02..0.6).contains(&(a.y / terrain.height)) && across < (wood - 0.35) * 1.6 {
                facets.add_pine(a.lerp(b.lerp(c, chance), across.min(1.0)), chance);
            }
        }
        let indices = (0..facets.0.len() as u32).collect();
        Figure::new(facets.0, indices)
    };
    let firsts = || (0..CELLS).step_by(SQUARE_CELLS);
    firsts().flat_map(|back| firsts().map(move |left| square(left, back))).collect()
}
