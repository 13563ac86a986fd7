//! Many operations of the SDK's maths, folded into one number per kind.

use towbar::prelude::*;

fn digest(name: &str, of: impl Fn(f32) -> Vec<f32>) {
    let values = (1..200).flat_map(|step| of(step as f32 * 0.173 - 11.0));
    let bits = values.map(|value| if value.is_nan() { 0 } else { value.to_bits() });
    let digest = bits.fold(0u64, |sum, bits| sum.wrapping_mul(31).wrapping_add(bits.into()));
    info!("{name}: {digest:016x}");
}

/// Other languages take these from the host, and must get what a Rust mod works out by itself.
macro_rules! compare_with_host {
    ($($function:ident($($argument:literal),*)),*) => {$(
        assert_eq!(math::$function($($argument),*), towbar::idl::math::$function($($argument),*));
        assert_eq!(
            math::double::$function($($argument),*),
            towbar::idl::math64::$function($($argument),*)
        );
    )*};
}

pub fn run() {
    use math::*;
    compare_with_host!(sin(7.1), cos(7.1), tan(7.1), asin(0.3), acos(0.3), atan(7.1), tanh(0.3));
    compare_with_host!(exp(7.1), exp2(7.1), ln(7.1), log2(7.1), log10(7.1), cbrt(7.1));
    compare_with_host!(atan2(0.3, 7.1), pow(0.3, 7.1), hypot(0.3, 7.1));
    digest("trigonometry", |x| vec![sin(x), cos(x), tan(x), atan2(x, 0.7), asin(x / 30.0)]);
    digest("powers", |x| vec![exp(x), ln(x), pow(x.abs(), 1.3), cbrt(x), tanh(x), hypot(x, 2.0)]);
    digest("vectors", |x| {
        let (one, other) = (Vec3::new(x, 1.5, -x * 0.3), Vec3::new(0.2, x, 4.0));
        let crossed = one.cross(other).normalize();
        vec![crossed.x, crossed.z, one.length(), one.dot(other), one.angle_between(other)]
    });
    digest("rotations", |x| {
        let turn = Quat::from_euler(EulerRot::XYZ, x, x * 0.5, 1.0);
        let between = turn.slerp(Quat::from_axis_angle(Vec3::Y, x), 0.3);
        [(between * turn * Vec3::new(1.0, 2.0, 3.0)).to_array(), between.xyz().to_array()].concat()
    });
    digest("matrices", |x| {
        let turn = Quat::from_rotation_z(x);
        let matrix = Mat4::from_scale_rotation_translation(Vec3::splat(1.5), turn, Vec3::X * x);
        (matrix.inverse() * matrix.transpose()).to_cols_array().into()
    });
}
