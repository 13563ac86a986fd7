//! A jetpack for the Scout. It burns while the player holds `vehicle.mod`.

const std = @import("std");
const towbar = @import("towbar");

const Vec3 = towbar.math.Vec3;
const world = towbar.world;

/// How far the thrust rises or falls in a tick.
const ramp: f32 = 0.03;
/// The push of each thruster at full thrust, in newtons.
const force: f32 = 10_000;
const thrusters = [_]Vec3{ .init(-1.8, 1, 0), .init(1.8, 1, 0) };
/// The twist against tilt and against spin, in newton metres for each radian.
const levelling: f32 = 6_000;
const steadying: f32 = 2_500;
/// How far full throttle leans it forward, and the push against each metre a second of sideslip.
const lean: f32 = 0.7;
const keel: f32 = 1_800;

const Jetpack = struct {
    thrust: f32 = 0,
    /// What the client last told its player.
    shown_as_lit: bool = false,

    pub const replicated = .{.thrust};

    pub fn preTick(self: *Jetpack, object: world.Object, _: f32) !void {
        const change = if (try object.holds("vehicle.mod")) ramp else -ramp;
        self.thrust = std.math.clamp(self.thrust + change, 0, 1);
        if (self.thrust == 0) return;
        const body = try object.cast(world.Body);
        const place = try object.transform();
        const up = place.rotation.rotate(.unit_y);
        for (thrusters) |thruster| {
            const at = place.position.add(place.rotation.rotate(thruster));
            try body.addForce(up.scale(self.thrust * force), at);
        }
        var right = place.rotation.rotate(.unit_x);
        right.y = 0;
        const slip = (try body.velocity()).dot(right);
        try body.addForce(right.scale(slip * -keel * self.thrust), place.position);
        const throttle = try object.axis("vehicle.back", "vehicle.forward");
        const wanted = Vec3.unit_y.add(Vec3.unit_y.cross(right).scale(throttle * lean));
        const spin = try body.angularVelocity();
        const correction = up.cross(wanted).scale(levelling).sub(spin.scale(steadying));
        try body.addTorque(correction.scale(self.thrust));
    }

    pub fn clientTick(self: *Jetpack, object: world.Object, _: f32) !void {
        const is_lit = self.thrust > 0;
        if (is_lit == self.shown_as_lit) return;
        self.shown_as_lit = is_lit;
        const name = try object.name(towbar.scratch());
        std.log.info("{s}'s jetpack is {s}", .{ name, if (is_lit) "lit" else "out" });
    }
};

pub fn start() !void {
    try towbar.register(Jetpack, "jetpack");
}
