// The sky, with its sun, clouds and far mountains, and the haze that things fade into.

fn air(ray: vec3f) -> vec3f {
    let height: f32 = 1.0 - exp(-4.5 * max(ray.y, 0.0));
    let sunward: f32 = dot(ray, view.sun.xyz) * 0.5 + 0.5;
    let low: f32 = (1.0 - height) * (1.0 - 0.6 * height) * sunward;
    let glare: f32 = sunward * sunward * sunward * mix(1.0 - 0.75 * height, low, view.twilight);
    return mix(view.horizon.rgb, view.zenith.rgb, height) + view.glare.rgb * glare;
}

// How much of what is at a point reaches the eye.
fn clearness(point: vec3f) -> f32 {
    let far: f32 = distance(point, view.eye.xyz) / view.visibility;
    return exp(-far * sqrt(far));
}

// How high a range is in a direction, as the sine of its angle.
fn ridge(bearing: vec2f, waves: f32) -> f32 {
    let broad: f32 = 1.0 - abs(noise(bearing * waves + 40.0) * 2.0 - 1.0);
    let fine: f32 = abs(noise(bearing * waves * 4.3 + 80.0) * 2.0 - 1.0);
    return broad * broad * (1.0 - 0.3 * fine) + 0.04 * noise(bearing * waves * 17.0 + 200.0);
}

fn stars(ray: vec3f) -> f32 {
    let point: vec2f = ray.xz / (1.0 + abs(ray.y)) * 110.0;
    let cell: vec2i = vec2i(floor(point));
    let middle: vec2f = vec2f(random(cell + 300), random(cell + 700)) * 0.5 + 0.25;
    return smoothstep(0.97, 1.0, random(cell)) * (1.0 - smoothstep(0.04, 0.2, distance(fract(point), middle)));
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
    colour += view.direct.rgb * 12.0 * smoothstep(0.99965, 0.99985, dot(ray, view.sun.xyz)) * step(0.0, ray.y);
    let moon: f32 = smoothstep(0.9996, 0.9997, dot(ray, view.source.xyz)) * step(dot(view.source.xz, view.sun.xz), 0.0);
    colour += vec3f(0.9, 0.95, 1.1) * view.night * (stars(ray) * smoothstep(0.05, 0.4, ray.y) + moon * 2.5);
    if ray.y > 0.0 {
        let over: vec2f = ray.xz / (ray.y + 0.14) * 1.3 + 100.0;
        let cloud: f32 = noise(over) * 0.56 + noise(over * 2.7) * 0.27 + noise(over * 7.1) * 0.12 + noise(over * 17.0) * 0.05;
        let thickness: f32 = cloud + (view.clouds - 0.35) * select(1.2, 0.7, view.clouds > 0.35);
        let lit: vec3f = mix(view.thin_cloud.rgb, view.thick_cloud.rgb, smoothstep(0.62, 0.85, thickness));
        colour = mix(colour, lit, smoothstep(0.54, 0.68, thickness) * smoothstep(0.02, 0.2, ray.y) * 0.9);
    }
    if ray.y > 0.0 && ray.y < 0.17 {
        let bearing: vec2f = normalize(ray.xz);
        let haze: vec3f = air(vec3f(bearing.x, 0.0, bearing.y));
        let far: f32 = 0.03 + 0.13 * ridge(bearing, 3.0);
        let near: f32 = 0.01 + 0.07 * ridge(bearing, 5.0);
        colour = mix(colour, mix(haze, view.horizon.rgb * vec3f(0.536, 0.6, 0.767), min(ray.y * 6.0, 0.75)), saturate((far - ray.y) / pixel));
        colour = mix(colour, mix(haze, view.horizon.rgb * vec3f(0.357, 0.471, 0.581), min(ray.y * 11.0, 0.75)), saturate((near - ray.y) / pixel));
    }
    return vec4f(colour, 1.0);
}
