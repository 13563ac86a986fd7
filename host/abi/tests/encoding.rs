//! The byte encoding, as `docs/abi.md` gives it.

use towbar_abi::native::{hook_symbol, parse_hook_symbol};
use towbar_abi::{Encode, ErrorKind, FromSlot, decode_exactly};

#[test]
fn nested_values_have_the_documented_bytes() {
    let value = (vec![Some("é".to_owned()), None], -2i16, true);
    let mut bytes = Vec::new();
    value.encode(&mut bytes, &mut ());
    assert_eq!(bytes, [2, 0, 0, 0, 1, 2, 0, 0, 0, 0xc3, 0xa9, 0, 0xfe, 0xff, 1]);
    assert_eq!(decode_exactly(&bytes, &mut ()), Ok(value));
}

#[test]
fn malformed_bytes_are_invalid_arguments() {
    let cases: [&[u8]; 4] =
        [&[0xff; 4], &[1, 0, 0, 0, 1, 0, 0, 0, 0xff], &[0, 0, 0, 0, 7], &[1, 0, 0, 0, 9, 0, 0, 0]];
    for bytes in cases {
        let error = decode_exactly::<Vec<String>, _>(bytes, &mut ()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidArgument, "{bytes:?}");
    }
}

#[test]
fn every_nan_arrives_as_the_same_nan() {
    assert_eq!(f32::from_slot(0xffc0_0123, &mut ()).unwrap().to_bits(), 0x7fc0_0000);
    let wide: f64 = decode_exactly(&[0xff; 8], &mut ()).unwrap();
    assert_eq!(wide.to_bits(), 0x7ff8_0000_0000_0000);
}

#[test]
fn hook_symbols_tell_the_api_from_the_name() {
    assert_eq!(parse_hook_symbol(&hook_symbol("a_b", "c", 15)), Some(("a_b", "c", "0000000f")));
    assert_eq!(parse_hook_symbol(&hook_symbol("a", "b_c", 15)), Some(("a", "b_c", "0000000f")));
}
