// What every shader of the scene shares, and debug lines.

struct Globals {
    to_screen: mat4x4f,
    to_ray: mat4x4f,
    to_shadow: array<mat4x4f, 2>,
    eye: vec4f,
    source: vec4f,
    shadow_pixels: vec4f,
    sun: vec4f,
    direct: vec4f,
    zenith: vec4f,
    horizon: vec4f,
    glare: vec4f,
    above: vec4f,
    below: vec4f,
    thin_cloud: vec4f,
    thick_cloud: vec4f,
    clouds: f32,
    twilight: f32,
    night: f32,
    visibility: f32,
}

@group(0) @binding(0) var<uniform> view: Globals;
@group(0) @binding(1) var bones: texture_2d<f32>;

const PI: f32 = 3.14159265;

// The top three rows of a matrix, so that a point goes on its left.
fn bone(index: i32) -> mat3x4f {
    let at: vec2i = vec2i(index % 256 * 3, index / 256);
    return mat3x4f(
        textureLoad(bones, at, 0),
        textureLoad(bones, at + vec2i(1, 0), 0),
        textureLoad(bones, at + vec2i(2, 0), 0),
    );
}

// In whole numbers, so that every card gives the same.
fn random(cell: vec2i) -> f32 {
    let mixed: u32 = (u32(cell.x) * 0x85ebca6bu) ^ (u32(cell.y) * 0xc2b2ae35u);
    return f32(((mixed ^ (mixed >> 15u)) * 0x2c1b3c6du) >> 8u) / 16777216.0;
}

fn noise(point: vec2f) -> f32 {
    let cell: vec2i = vec2i(floor(point));
    let along: vec2f = smoothstep(vec2f(0.0), vec2f(1.0), fract(point));
    return mix(
        mix(random(cell), random(cell + vec2i(1, 0)), along.x),
        mix(random(cell + vec2i(0, 1)), random(cell + vec2i(1, 1)), along.x),
        along.y,
    );
}

struct LineEnd {
    @builtin(position) clip: vec4f,
    @location(0) colour: vec4f,
}

@vertex
fn line_end(@location(0) position: vec3f, @location(1) colour: vec4f) -> LineEnd {
    return LineEnd(view.to_screen * vec4f(position, 1.0), vec4f(pow(colour.rgb, vec3f(2.2)), colour.a));
}

@fragment
fn line(end: LineEnd) -> @location(0) vec4f {
    return end.colour;
}
