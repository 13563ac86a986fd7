//! Comparing bytes in wasm, as every search among strings does. Rust's own `memcmp` takes one byte at
//! a time there, which makes an ordered map a fifth slower and takes more fuel.

#![allow(unsafe_code, reason = "the compiler calls this with raw pointers")]

/// # Safety
/// Both must point to `length` bytes.
#[unsafe(no_mangle)]
unsafe extern "C" fn memcmp(one: *const u8, other: *const u8, length: usize) -> i32 {
    let mut at = 0;
    // SAFETY: the caller's promise, and nothing is read past `length`.
    unsafe {
        while length - at >= 8 {
            let word = |bytes: *const u8| bytes.add(at).cast::<u64>().read_unaligned();
            let (own, theirs) = (word(one), word(other));
            if own != theirs {
                let shift = (own ^ theirs).trailing_zeros() & !7;
                return i32::from((own >> shift) as u8) - i32::from((theirs >> shift) as u8);
            }
            at += 8;
        }
        while at < length {
            if *one.add(at) != *other.add(at) {
                return i32::from(*one.add(at)) - i32::from(*other.add(at));
            }
            at += 1;
        }
    }
    0
}
