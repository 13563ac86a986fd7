// Particles and halos: squares that face the eye.

@group(1) @binding(0) var particle_picture: texture_2d<f32>;
@group(1) @binding(1) var particle_sampler: sampler;

struct Particle {
    @location(0) position: vec3f,
    @location(1) size: f32,
    @location(2) colour: vec4f,
    @location(3) angle: f32,
    @location(4) glow: f32,
}

struct Speck {
    @builtin(position) clip: vec4f,
    @location(0) corner: vec2f,
    // Multiplied by its opacity. One that glows hides nothing.
    @location(1) colour: vec4f,
}

@vertex
fn particle_corner(@builtin(vertex_index) index: u32, in: Particle) -> Speck {
    let corner: vec2f = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;
    let turned: vec2f = mat2x2f(cos(in.angle), sin(in.angle), -sin(in.angle), cos(in.angle)) * corner * in.size / 2.0;
    let world: vec3f = in.position + normalize(view.to_ray[0].xyz) * turned.x + normalize(view.to_ray[1].xyz) * turned.y;
    var light: vec3f = view.above.rgb + view.direct.rgb * 0.35;
    var left: vec4u = select(lamps_near(in.position), vec4u(0u), in.glow > 0.0);
    while any(left != vec4u(0u)) {
        light += min(ray_from(next_lamp(&left), in.position).light * 0.3, vec3f(1.5));
    }
    // One that passes through the eye would fill the screen.
    let opacity: f32 = in.colour.a * clearness(in.position) * saturate(distance(in.position, view.eye.xyz) / max(in.size, 0.01) - 0.5);
    let colour: vec3f = min(in.colour.rgb * mix(light, vec3f(1.0), in.glow), vec3f(200.0));
    return Speck(view.to_screen * vec4f(world, 1.0), corner, vec4f(colour, 1.0 - in.glow) * opacity);
}

@fragment
fn speck(in: Speck) -> @location(0) vec4f {
    if has_pictures {
        let texel: vec4f = textureSample(particle_picture, particle_sampler, in.corner * vec2f(0.5, -0.5) + 0.5);
        return in.colour * vec4f(texel.rgb, 1.0) * texel.a;
    }
    let inside: f32 = saturate(1.0 - dot(in.corner, in.corner));
    return in.colour * inside * inside * inside;
}
