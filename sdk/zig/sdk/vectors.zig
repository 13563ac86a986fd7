//! Vectors, which give the same bits in wasm and in a native library, on every machine.

/// A point or a direction in a plane.
pub const Vec2 = extern struct {
    x: f32 = 0,
    y: f32 = 0,

    pub fn init(x: f32, y: f32) Vec2 {
        return .{ .x = x, .y = y };
    }

    pub fn add(a: Vec2, b: Vec2) Vec2 {
        return .init(a.x + b.x, a.y + b.y);
    }

    pub fn sub(a: Vec2, b: Vec2) Vec2 {
        return .init(a.x - b.x, a.y - b.y);
    }

    pub fn scale(a: Vec2, by: f32) Vec2 {
        return .init(a.x * by, a.y * by);
    }

    pub fn dot(a: Vec2, b: Vec2) f32 {
        return a.x * b.x + a.y * b.y;
    }

    pub fn length(a: Vec2) f32 {
        return @sqrt(a.dot(a));
    }

    /// The same direction, with a length of 1. The vector must not be zero.
    pub fn normalize(a: Vec2) Vec2 {
        return a.scale(1 / a.length());
    }

    pub fn lerp(from: Vec2, to: Vec2, part: f32) Vec2 {
        return from.scale(1 - part).add(to.scale(part));
    }
};

/// A point or a direction in space.
pub const Vec3 = extern struct {
    x: f32 = 0,
    y: f32 = 0,
    z: f32 = 0,

    pub const unit_x: Vec3 = .{ .x = 1 };
    pub const unit_y: Vec3 = .{ .y = 1 };
    pub const unit_z: Vec3 = .{ .z = 1 };

    pub fn init(x: f32, y: f32, z: f32) Vec3 {
        return .{ .x = x, .y = y, .z = z };
    }

    pub fn add(a: Vec3, b: Vec3) Vec3 {
        return .init(a.x + b.x, a.y + b.y, a.z + b.z);
    }

    pub fn sub(a: Vec3, b: Vec3) Vec3 {
        return .init(a.x - b.x, a.y - b.y, a.z - b.z);
    }

    pub fn scale(a: Vec3, by: f32) Vec3 {
        return .init(a.x * by, a.y * by, a.z * by);
    }

    pub fn dot(a: Vec3, b: Vec3) f32 {
        return a.x * b.x + a.y * b.y + a.z * b.z;
    }

    pub fn cross(a: Vec3, b: Vec3) Vec3 {
        return .init(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
    }

    pub fn length(a: Vec3) f32 {
        return @sqrt(a.dot(a));
    }

    /// The same direction, with a length of 1. The vector must not be zero.
    pub fn normalize(a: Vec3) Vec3 {
        return a.scale(1 / a.length());
    }

    pub fn lerp(from: Vec3, to: Vec3, part: f32) Vec3 {
        return from.scale(1 - part).add(to.scale(part));
    }
};

/// Four numbers, such as a column of a matrix.
pub const Vec4 = extern struct {
    x: f32 = 0,
    y: f32 = 0,
    z: f32 = 0,
    w: f32 = 0,

    pub fn init(x: f32, y: f32, z: f32, w: f32) Vec4 {
        return .{ .x = x, .y = y, .z = z, .w = w };
    }

    pub fn add(a: Vec4, b: Vec4) Vec4 {
        return .init(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
    }

    pub fn sub(a: Vec4, b: Vec4) Vec4 {
        return .init(a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w);
    }

    pub fn scale(a: Vec4, by: f32) Vec4 {
        return .init(a.x * by, a.y * by, a.z * by, a.w * by);
    }

    pub fn dot(a: Vec4, b: Vec4) f32 {
        return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
    }

    pub fn length(a: Vec4) f32 {
        return @sqrt(a.dot(a));
    }

    /// The same direction, with a length of 1. The vector must not be zero.
    pub fn normalize(a: Vec4) Vec4 {
        return a.scale(1 / a.length());
    }

    pub fn lerp(from: Vec4, to: Vec4, part: f32) Vec4 {
        return from.scale(1 - part).add(to.scale(part));
    }
};
