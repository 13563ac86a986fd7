// Point and spot lights, as `lamps.rs` lays them out.

struct Lamp {
    position: vec3f,
    range: f32,
    light: vec3f,
    cone_fade: f32,
    direction: vec3f,
    cone_edge: f32,
}

struct Lamps {
    all: array<Lamp, 128>,
    tiles: array<vec4u, 576>,
}

const TILE_COUNTS: vec2f = vec2f(32.0, 18.0);

@group(0) @binding(2) var<uniform> lamps: Lamps;

// A bit for each lamp that may shine on a point.
fn lamps_near(world: vec3f) -> vec4u {
    let clip: vec4f = view.to_screen * vec4f(world, 1.0);
    let tile: vec2u = vec2u(clamp((clip.xy / max(clip.w, 1e-6) * 0.5 + 0.5) * TILE_COUNTS, vec2f(0.0), TILE_COUNTS - 1.0));
    return lamps.tiles[tile.y * u32(TILE_COUNTS.x) + tile.x];
}

// Takes one out of a set that is not empty.
fn next_lamp(left: ptr<function, vec4u>) -> Lamp {
    let bits: vec4u = *left;
    let word: u32 = select(select(select(3u, 2u, bits.z != 0u), 1u, bits.y != 0u), 0u, bits.x != 0u);
    *left = select(bits, bits & (bits - 1u), vec4u(0u, 1u, 2u, 3u) == vec4u(word));
    return lamps.all[word * 32u + firstTrailingBit(bits[word])];
}

struct Ray {
    towards: vec3f,
    light: vec3f,
}

fn ray_from(lamp: Lamp, world: vec3f) -> Ray {
    let way: vec3f = lamp.position - world;
    let square: f32 = max(dot(way, way), 1e-8);
    let towards: vec3f = way * inverseSqrt(square);
    let along: f32 = square / (lamp.range * lamp.range);
    let fade: f32 = saturate(1.0 - along * along) * saturate((dot(-towards, lamp.direction) - lamp.cone_edge) * lamp.cone_fade);
    return Ray(towards, lamp.light * fade * fade / (square + 0.1));
}
