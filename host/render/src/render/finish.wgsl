// From the scene in high range to a picture: bloom, and a tone curve.

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var smoothing: sampler;
@group(1) @binding(0) var bloom: texture_2d<f32>;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn cover(@builtin(vertex_index) index: u32) -> Corner {
    let uv: vec2f = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
    return Corner(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv);
}

fn blurred(uv: vec2f) -> vec3f {
    let step: vec2f = 1.0 / vec2f(textureDimensions(source));
    let turned: vec2f = vec2f(-step.x, step.y);
    let sum: vec4f = textureSample(source, smoothing, uv + step) + textureSample(source, smoothing, uv - step)
        + textureSample(source, smoothing, uv + turned) + textureSample(source, smoothing, uv - turned);
    return sum.rgb / 4.0;
}

@fragment
fn glow(corner: Corner) -> @location(0) vec4f {
    let colour: vec3f = clamp(blurred(corner.uv), vec3f(0.0), vec3f(30.0));
    return vec4f(colour * smoothstep(1.4, 3.5, max(colour.r, max(colour.g, colour.b))), 1.0);
}

@fragment
fn blur(corner: Corner) -> @location(0) vec4f {
    return vec4f(blurred(corner.uv), 1.0);
}

@fragment
fn tone(corner: Corner) -> @location(0) vec4f {
    let scene: vec3f = textureLoad(source, vec2i(corner.clip.xy), 0).rgb;
    let off_centre: vec2f = corner.uv - 0.5;
    let light: vec3f = max(scene + textureSample(bloom, smoothing, corner.uv).rgb * 0.13, vec3f(0.0))
        * (1.0 - 0.35 * dot(off_centre, off_centre));
    // What is far brighter than white turns white, whatever its hue.
    let burnt: vec3f = light + max(max(light.r, max(light.g, light.b)) - 3.0, 0.0) * 0.03;
    return vec4f(pow(1.0 - exp(-1.25 * pow(burnt, vec3f(1.28))), vec3f(1.0 / 2.2)), 1.0);
}
