// Meshes: placed, skinned, patterned, lit and shadowed.

struct Material {
    colour: vec4f,
    glow: vec3f,
    roughness: f32,
    metalness: f32,
    cutoff: f32,
    normal_strength: f32,
    occlusion_strength: f32,
    // A bit for each picture that lies on the second coordinates, in the order of their bindings.
    second_uvs: u32,
}

// Constants of a pipeline, since Mesa's software driver compiles anew for each branch on a uniform.
override has_pictures: bool = true;
override has_relief: bool = false;
override is_unlit: bool = false;
override pattern: u32 = 0u;

@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var colour_picture: texture_2d<f32>;
@group(1) @binding(2) var colour_sampler: sampler;
@group(1) @binding(3) var glow_picture: texture_2d<f32>;
@group(1) @binding(4) var glow_sampler: sampler;
@group(1) @binding(5) var finish_picture: texture_2d<f32>;
@group(1) @binding(6) var finish_sampler: sampler;
@group(1) @binding(7) var normal_picture: texture_2d<f32>;
@group(1) @binding(8) var normal_sampler: sampler;
@group(1) @binding(9) var occlusion_picture: texture_2d<f32>;
@group(1) @binding(10) var occlusion_sampler: sampler;
@group(2) @binding(0) var shadow_maps: texture_depth_2d_array;
@group(2) @binding(1) var shadow_test: sampler_comparison;

const GRASS: u32 = 1u;
const TILES: u32 = 2u;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) colour: vec4f,
    @location(4) bones: vec4u,
    @location(5) weights: vec4f,
    @location(6) x: vec4f,
    @location(7) y: vec4f,
    @location(8) z: vec4f,
    @location(9) tint: vec4f,
    @location(10) first_bone: i32,
    @location(11) second_uv: vec2f,
}

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) normal: vec3f,
    @location(2) uvs: vec4f,
    @location(3) colour: vec4f,
    @location(4) tint: vec3f,
    // On the mesh's own axes, in metres.
    @location(5) own: vec3f,
}

@vertex
fn place(in: Vertex) -> Point {
    var position: vec3f = in.position;
    var normal: vec3f = in.normal;
    if in.first_bone >= 0 {
        let at: vec4i = vec4i(in.bones) + in.first_bone;
        let skin: mat3x4f = bone(at.x) * in.weights.x + bone(at.y) * in.weights.y
            + bone(at.z) * in.weights.z + bone(at.w) * in.weights.w;
        position = vec4f(position, 1.0) * skin;
        normal = vec4f(normal, 0.0) * skin;
    }
    let world: vec3f = vec4f(position, 1.0) * mat3x4f(in.x, in.y, in.z);
    let axes: mat3x3f = transpose(mat3x3f(in.x.xyz, in.y.xyz, in.z.xyz));
    let turned: vec3f = mat3x3f(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1])) * normal;
    let scale: vec3f = vec3f(length(axes[0]), length(axes[1]), length(axes[2]));
    // A mirror turns the cross products inside out.
    let unit: vec3f = turned / max(length(turned), 1e-30) * select(1.0, -1.0, determinant(axes) < 0.0);
    return Point(view.to_screen * vec4f(world, 1.0), world, unit, vec4f(in.uv, in.second_uv), in.colour * in.tint, in.tint.rgb, position * scale);
}

struct Paint {
    colour: vec4f,
    glow: vec3f,
    roughness: f32,
    metalness: f32,
}

fn uv_of(point: Point, picture: u32) -> vec2f {
    return select(point.uvs.xy, point.uvs.zw, ((material.second_uvs >> picture) & 1u) == 1u);
}

fn paint(point: Point) -> Paint {
    var found: Paint = Paint(material.colour * point.colour, material.glow * point.tint, material.roughness, material.metalness);
    if has_pictures {
        let finish: vec4f = textureSample(finish_picture, finish_sampler, uv_of(point, 2u));
        found.colour *= textureSample(colour_picture, colour_sampler, uv_of(point, 0u));
        found.glow *= textureSample(glow_picture, glow_sampler, uv_of(point, 1u)).rgb;
        found.roughness *= finish.g;
        found.metalness *= finish.b;
    }
    let blur: vec3f = fwidth(point.own);
    if pattern == GRASS {
        let over: vec2f = point.world.xz + 5000.0;
        let sharp: vec2f = saturate(1.0 - (blur.x + blur.z) * vec2f(0.5, 5.0));
        let tufts: f32 = (noise(over * 0.6) - 0.5) * 0.26 * sharp.x + (noise(over * 6.0) - 0.5) * 0.24 * sharp.y;
        found.colour *= vec4f(mix(vec3f(0.72, 0.88, 0.9), vec3f(1.4, 1.12, 0.9), noise(over * 0.045)) * (1.0 + tufts), 1.0);
    } else if pattern == TILES {
        // A face has no seams across its own normal, where the point never moves.
        let from_seam: vec3f = abs(fract(point.own / 2.0) - 0.5) * 2.0;
        let seam: vec3f = saturate((0.03 - from_seam) / (blur + 1e-6) + 0.5) * saturate(0.06 / (blur + 1e-6)) * step(vec3f(1e-4), blur);
        found.colour *= vec4f(vec3f(1.0 - 0.4 * max(seam.x, max(seam.y, seam.z))), 1.0);
    }
    return found;
}

// It faces the eye, whichever way the triangle is wound.
fn normal_at(point: Point) -> vec3f {
    let from_eye: vec3f = point.world - view.eye.xyz;
    let across: vec3f = normalize(cross(normalize(dpdx(from_eye)), normalize(dpdy(from_eye))));
    let flat: vec3f = faceForward(across, from_eye, across);
    if dot(point.normal, point.normal) < 1e-6 {
        return flat;
    }
    return normalize(point.normal) * select(1.0, -1.0, dot(point.normal, flat) < 0.0);
}

// The picture's red leans a normal the way that u rises, and its green the way that v falls.
fn bent(point: Point, normal: vec3f) -> vec3f {
    let uv: vec2f = uv_of(point, 3u);
    let lean: vec3f = textureSample(normal_picture, normal_sampler, uv).xyz * 2.0 - 1.0;
    let from_eye: vec3f = point.world - view.eye.xyz;
    let steps: mat2x3f = mat2x3f(dpdx(from_eye), dpdy(from_eye));
    let x: vec2f = dpdx(uv);
    let y: vec2f = dpdy(uv);
    // From behind, the whole of it is turned round.
    let side: f32 = sign(x.x * y.y - x.y * y.x) * select(1.0, -1.0, dot(point.normal, normal) < 0.0);
    let across: vec3f = flattened(steps * vec2f(y.y, -x.y), normal) * side;
    let up: vec3f = flattened(steps * vec2f(y.x, -x.x), normal) * side;
    return normalize((across * lean.x + up * lean.y) * material.normal_strength + normal * max(lean.z, 0.01));
}

// The direction at right angles to `normal` that is nearest to `along`, or zero.
fn flattened(along: vec3f, normal: vec3f) -> vec3f {
    let flat: vec3f = along - normal * dot(along, normal);
    return flat * inverseSqrt(max(dot(flat, flat), 1e-36));
}

fn sunlit(world: vec3f, normal: vec3f) -> f32 {
    let near: vec2f = abs((view.to_shadow[0] * vec4f(world, 1.0)).xy);
    let map: i32 = select(1, 0, max(near.x, near.y) < 0.96);
    let pixel: f32 = view.shadow_pixels[map];
    let at: vec3f = (view.to_shadow[map] * vec4f(world + (normal * 1.8 + view.source.xyz) * pixel, 1.0)).xyz;
    let beyond: f32 = smoothstep(0.85, 1.0, max(abs(at.x), abs(at.y))) * f32(map);
    let uv: vec2f = at.xy * vec2f(0.5, -0.5) + 0.5;
    let step: vec2f = vec2f(0.9, 0.4) * view.shadow_pixels.z;
    let turned: vec2f = vec2f(-step.y, step.x);
    let lit: f32 = textureSampleCompareLevel(shadow_maps, shadow_test, uv + step, map, at.z)
        + textureSampleCompareLevel(shadow_maps, shadow_test, uv - step, map, at.z)
        + textureSampleCompareLevel(shadow_maps, shadow_test, uv + turned, map, at.z)
        + textureSampleCompareLevel(shadow_maps, shadow_test, uv - turned, map, at.z);
    return max(lit / 4.0, max(beyond, f32(at.z > 1.0)));
}

// How much of the light that comes one way a surface sends the other.
fn reflected(found: Paint, normal: vec3f, eyeward: vec3f, lightward: vec3f) -> vec3f {
    let halfway: vec3f = normalize(eyeward + lightward);
    let rough: f32 = max(found.roughness, 0.12);
    let spread: f32 = rough * rough * rough * rough;
    let facing: vec2f = max(vec2f(dot(normal, halfway), dot(halfway, eyeward)), vec2f(0.0));
    let peak: f32 = facing.x * facing.x * (spread - 1.0) + 1.0;
    let highlight: f32 = spread / (peak * peak) / (4.0 * max(facing.y * facing.y, 0.1) * (rough + 0.5));
    let shine: vec3f = mix(vec3f(0.04), found.colour.rgb, found.metalness);
    return (found.colour.rgb * (1.0 - found.metalness) + shine * min(highlight, 40.0)) * max(dot(normal, lightward), 0.0);
}

fn lit(point: Point, found: Paint) -> vec3f {
    let unbent: vec3f = normal_at(point);
    var normal: vec3f = unbent;
    var open: f32 = 1.0;
    if has_relief {
        normal = bent(point, unbent);
        open = mix(1.0, textureSample(occlusion_picture, occlusion_sampler, uv_of(point, 4u)).r, material.occlusion_strength);
    }
    let eyeward: vec3f = normalize(view.eye.xyz - point.world);
    let mirrored: vec3f = reflect(-eyeward, normal);
    let rough: f32 = max(found.roughness, 0.12);
    let shine: vec3f = mix(vec3f(0.04), found.colour.rgb, found.metalness);
    let matt: vec3f = found.colour.rgb * (1.0 - found.metalness);
    let direct: vec3f = reflected(found, normal, eyeward, view.source.xyz) * view.direct.rgb * sunlit(point.world, unbent);
    var left: vec4u = lamps_near(point.world);
    var lamplight: vec3f = vec3f(0.0);
    while any(left != vec4u(0u)) {
        let ray: Ray = ray_from(next_lamp(&left), point.world);
        lamplight += reflected(found, normal, eyeward, ray.towards) * ray.light;
    }
    // A lamp is a point, and would burn out whatever is near it.
    lamplight /= 1.0 + 0.55 * max(lamplight.r, max(lamplight.g, lamplight.b));
    let ambient: vec3f = mix(view.below.rgb * 1.6, view.above.rgb, normal.y * 0.5 + 0.5);
    let around: vec3f = mix(mix(view.below.rgb, air(mirrored), smoothstep(-0.15, 0.05, mirrored.y)), ambient, rough * rough);
    let grazing: f32 = pow(1.0 - saturate(dot(normal, eyeward)), 4.0) * (1.0 - rough) * (1.0 - rough);
    let shaded: vec3f = direct + lamplight + (matt * ambient + mix(shine, vec3f(1.0), grazing) * around) * open;
    let colour: vec3f = select(shaded, found.colour.rgb, is_unlit) + found.glow;
    return mix(air(-eyeward * vec3f(1.0, 0.0, 1.0)), min(colour, vec3f(200.0)), clearness(point.world));
}

@fragment
fn opaque(point: Point) -> @location(0) vec4f {
    return vec4f(lit(point, paint(point)), 1.0);
}

@fragment
fn translucent(point: Point) -> @location(0) vec4f {
    let found: Paint = paint(point);
    return vec4f(lit(point, found), found.colour.a);
}

@fragment
fn cut_out(point: Point) -> @location(0) vec4f {
    let found: Paint = paint(point);
    let colour: vec3f = lit(point, found);
    if found.colour.a < material.cutoff {
        discard;
    }
    return vec4f(colour, 1.0);
}

@fragment
fn cut_shadow(point: Point) {
    if paint(point).colour.a < material.cutoff {
        discard;
    }
}

// It thins out towards its outline, as a body of gas does.
@fragment
fn additive(point: Point) -> @location(0) vec4f {
    let found: Paint = paint(point);
    let facing: f32 = saturate(dot(normal_at(point), normalize(view.eye.xyz - point.world)));
    let light: vec3f = min(found.colour.rgb + found.glow, vec3f(200.0));
    return vec4f(light * found.colour.a * facing * facing * clearness(point.world), 0.0);
}
