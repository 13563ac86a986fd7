// The sky, with its sun, clouds and far mountains, and the haze that things fade into.

const SUNLIGHT: vec3f = vec3f(2.75, 2.3, 1.75);
const ZENITH: vec3f = vec3f(0.06, 0.2, 0.62);
const HORIZON: vec3f = vec3f(0.56, 0.7, 0.86);
const GLARE: vec3f = vec3f(0.6, 0.32, 0.06);
const FROM_BELOW: vec3f = vec3f(0.16, 0.19, 0.1);

fn air(ray: vec3f) -> vec3f {
    let height: f32 = 1.0 - exp(-4.5 * max(ray.y, 0.0));
    let sunward: f32 = dot(ray, view.sun.xyz) * 0.5 + 0.5;
    return mix(HORIZON, ZENITH, height) + GLARE * sunward * sunward * sunward * (1.0 - 0.75 * height);
}

// How much of what is at a point reaches the eye.
fn clearness(point: vec3f) -> f32 {
    let far: f32 = distance(point, view.eye.xyz) / 1100.0;
    return exp(-far * sqrt(far));
}

// How high a range is in a direction, as the sine of its angle.
fn ridge(bearing: vec2f, waves: f32) -> f32 {
    let broad: f32 = 1.0 - abs(noise(bearing * waves + 40.0) * 2.0 - 1.0);
    let fine: f32 = abs(noise(bearing * waves * 4.3 + 80.0) * 2.0 - 1.0);
    return broad * broad * (1.0 - 0.3 * fine) + 0.04 * noise(bearing * waves * 17.0 + 200.0);
}

struct Backdrop {
    @builtin(position) clip: vec4f,
    @location(0) ray: vec3f,
}

@vertex
fn backdrop(@builtin(vertex_index) index: u32) -> Backdrop {
    let corner: vec2f = vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    return Backdrop(vec4f(corner, 0.0, 1.0), (view.to_ray * vec4f(corner, 1.0, 0.0)).xyz);
}

@fragment
fn sky(in: Backdrop) -> @location(0) vec4f {
    let ray: vec3f = normalize(in.ray);
    let pixel: f32 = length(fwidth(ray));
    var colour: vec3f = air(ray);
    colour += SUNLIGHT * 12.0 * smoothstep(0.99965, 0.99985, dot(ray, view.sun.xyz));
    if ray.y > 0.0 {
        let over: vec2f = ray.xz / (ray.y + 0.14) * 1.3 + 100.0;
        let cloud: f32 = noise(over) * 0.56 + noise(over * 2.7) * 0.27 + noise(over * 7.1) * 0.12 + noise(over * 17.0) * 0.05;
        let lit: vec3f = mix(vec3f(1.2, 1.14, 1.08), vec3f(0.66, 0.72, 0.84), smoothstep(0.62, 0.85, cloud));
        colour = mix(colour, lit, smoothstep(0.54, 0.68, cloud) * smoothstep(0.02, 0.2, ray.y) * 0.9);
    }
    if ray.y > 0.0 && ray.y < 0.17 {
        let bearing: vec2f = normalize(ray.xz);
        let haze: vec3f = air(vec3f(bearing.x, 0.0, bearing.y));
        let far: f32 = 0.03 + 0.13 * ridge(bearing, 3.0);
        let near: f32 = 0.01 + 0.07 * ridge(bearing, 5.0);
        colour = mix(colour, mix(haze, vec3f(0.3, 0.42, 0.66), min(ray.y * 6.0, 0.75)), saturate((far - ray.y) / pixel));
        colour = mix(colour, mix(haze, vec3f(0.2, 0.33, 0.5), min(ray.y * 11.0, 0.75)), saturate((near - ray.y) / pixel));
    }
    return vec4f(colour, 1.0);
}
