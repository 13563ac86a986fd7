//! Every kind of value, at its extremes.

use towbar::prelude::*;

use crate::check;

pub fn all(anchor: Thing) -> Result<()> {
    scalars()?;
    sequences()?;
    records(anchor)?;
    maths()
}

fn scalars() -> Result<()> {
    check("bool", echo::bool(true)? && !echo::bool(false)?);
    check("u8", echo::u8(u8::MAX)? == u8::MAX);
    check("u16", echo::u16(u16::MAX)? == u16::MAX);
    check("u32", echo::u32(u32::MAX)? == u32::MAX);
    check("u64", echo::u64(HUGE)? == u64::MAX && echo::u64(0)? == 0);
    check("i8", echo::i8(i8::MIN)? == i8::MIN && echo::sure_i8(i8::MIN) == i8::MIN);
    check("i16", echo::i16(i16::MIN)? == i16::MIN && echo::i16(i16::MAX)? == i16::MAX);
    check("i32", echo::i32(i32::MIN)? == i32::MIN && echo::i32(ANSWER)? == -42);
    check("i64", echo::i64(TINY)? == i64::MIN && echo::i64(i64::MAX)? == i64::MAX);
    check("f32", echo::f32(f32::MAX)? == f32::MAX && echo::f32(THIRD)? == 1.0 / 3.0);
    check("f64", echo::f64(5e-324)? == 5e-324 && echo::f64(-0.0)?.is_sign_negative());
    check("nan", echo::f32(f32::from_bits(0xffc0_0123))?.to_bits() == 0x7fc0_0000);
    check("enum", echo::gear(Gear::Reverse)? == Gear::Reverse && echo::gear(Gear(99))?.0 == 99);
    check("flags", echo::layers(Layers::TOP | Layers::GROUND)?.0 == 0x8000_0001 && READY);
    Ok(())
}

fn sequences() -> Result<()> {
    check("text", echo::text("")?.is_empty() && echo::text(GREETING)? == "héllo \"you\"\n");
    check("wide text", echo::text("日本\0🚀")? == "日本\0🚀");
    check("bytes", echo::data(&[])?.is_empty() && echo::data(&[0, 255])? == [0, 255]);
    check("texts", echo::texts(&["", "é"])? == ["", "é"] && echo::sure_texts(&[]).is_empty());
    for value in [None, Some(None), Some(Some(255))] {
        check("options", echo::maybe(value)? == value);
    }
    for count in [256, 257, 1 << 20] {
        let ramp = bench::ramp(count)?;
        let counts_up = (0..ramp.len()).step_by(64).all(|at| ramp[at] == at as u8);
        check(
            "ramp",
            ramp.len() == count as usize && counts_up && ramp.last() == Some(&((count - 1) as u8)),
        );
    }
    Ok(())
}

fn records(anchor: Thing) -> Result<()> {
    let padded = Padded { small: 255, large: -1e300, gear: Gear::Drive, on: true };
    check("flat", echo::padded(padded)? == padded && echo::sure_padded(padded) == padded);
    check("flat list", echo::padded_list(&[padded, padded])? == [padded, padded]);
    let tree = Tree {
        name: "oak".into(),
        at: Vec3::new(1.0, 2.0, 3.0),
        leaves: vec![padded],
        note: Some("é".into()),
        rows: vec![vec![], vec![i16::MIN, 2]],
    };
    check("tree", echo::tree(&tree)? == tree);
    for to in [None, Some(anchor)] {
        let link = Link { from: anchor, to, weight: -1 };
        check("link", echo::link(link)? == link && echo::thing(to)? == to);
    }
    #[allow(deprecated)]
    bench::old()
}

fn maths() -> Result<()> {
    let (one, other) = (Vec3::new(1.1, 2.2, 3.3), Vec3::new(-4.7, 5.9, 0.61));
    let turn = Quat::from_axis_angle(one.normalize(), 0.7) * Quat::from_axis_angle(Vec3::Y, -2.1);
    let matrix = Mat4::from_scale_rotation_translation(one, turn, other);
    let vectors = [
        ("cross", one.cross(other) * one.dot(other)),
        ("lerp", one.lerp(other, 0.3) * one.length()),
        ("rotate", turn * other),
        ("inverse", turn.inverse() * other),
        ("transform", (matrix * matrix).transform_point3(other)),
        ("slerp", turn.slerp(Quat::IDENTITY, 0.3) * other),
        ("undo", matrix.inverse().transform_point3(one)),
    ];
    vectors.iter().try_for_each(|(label, vector)| bench::note(label, &vector.to_array()))
}
