//! Gives the crate `getrandom`, and so `rand`, the game's seeded numbers in place of the system's.

use std::num::NonZeroI32;

/// # Safety
/// `out` must have room for `size` bytes.
#[unsafe(no_mangle)]
unsafe extern "Rust" fn __getrandom_v03_custom(
    out: *mut u8,
    size: usize,
) -> Result<(), NonZeroI32> {
    let bytes = std::iter::repeat_with(crate::random::bits).flat_map(u64::to_le_bytes);
    for (place, byte) in (0..size).zip(bytes) {
        // SAFETY: the caller's promise.
        unsafe { out.add(place).write(byte) };
    }
    Ok(())
}
