//! The processor's floating-point mode, which belongs to a thread. Engines often set it to flush
//! tiny numbers to zero, and wasm, physics and every other machine count on them being kept.

use std::marker::PhantomData;

/// Gives this thread IEEE 754 arithmetic until it is dropped: rounding to nearest, subnormal
/// numbers kept, and no traps. Towbar does so itself around mods and the phases of a world.
/// Hold one around work of your own whose results must repeat.
///
/// ```
/// let _floats = towbar::StandardFloats::enter();
/// assert!(std::hint::black_box(f32::MIN_POSITIVE) / 2.0 > 0.0);
/// ```
#[must_use = "the mode lasts only while this does"]
pub struct StandardFloats {
    /// The thread's own mode, if that is another.
    earlier: Option<mode::Bits>,
    stays_on_its_thread: PhantomData<*const ()>,
}

impl StandardFloats {
    /// On a thread that has the standard mode already, this only reads a register.
    #[inline(always)]
    pub fn enter() -> Self {
        let earlier = Some(mode::get()).filter(|bits| bits & mode::MASK != mode::STANDARD);
        earlier.inspect(|bits| mode::set(bits & !mode::MASK | mode::STANDARD));
        Self { earlier, stays_on_its_thread: PhantomData }
    }

    #[inline(always)]
    pub(crate) fn was_standard(&self) -> bool {
        self.earlier.is_none()
    }

    /// Flushes tiny numbers to zero on this thread from now on, as an engine may. It is for tests.
    #[doc(hidden)]
    pub fn flush_to_zero() {
        mode::set(mode::get() | mode::FLUSH);
    }
}

impl Drop for StandardFloats {
    #[inline(always)]
    fn drop(&mut self) {
        self.earlier.into_iter().for_each(mode::set);
    }
}

#[cfg(target_arch = "x86_64")]
mod mode {
    use std::arch::asm;

    pub type Bits = u32;
    /// All of MXCSR but the flags of what has happened.
    pub const MASK: Bits = 0xffc0;
    pub const STANDARD: Bits = 0x1f80;
    pub const FLUSH: Bits = 0x8040;

    #[inline(always)]
    pub fn get() -> Bits {
        let mut bits = 0;
        // SAFETY: it writes four bytes to a local of that size.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut bits, options(nostack, preserves_flags)) };
        bits
    }

    #[cold]
    pub fn set(bits: Bits) {
        // SAFETY: the reserved bits are as they were read.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const bits, options(nostack)) };
    }
}

#[cfg(target_arch = "aarch64")]
mod mode {
    use std::arch::asm;

    pub type Bits = u64;
    /// FPCR's flushing, default NaN, rounding and traps.
    pub const MASK: Bits = 0x03c8_9f07;
    pub const STANDARD: Bits = 0;
    pub const FLUSH: Bits = 1 << 24;

    #[inline(always)]
    pub fn get() -> Bits {
        let bits;
        // SAFETY: any program may read this register.
        unsafe { asm!("mrs {}, fpcr", out(reg) bits, options(nostack, preserves_flags)) };
        bits
    }

    #[cold]
    pub fn set(bits: Bits) {
        // SAFETY: any program may write it, and the reserved bits are as they were read.
        unsafe { asm!("msr fpcr, {}", in(reg) bits, options(nostack)) };
    }
}

/// Other processors are left as they are.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
mod mode {
    pub type Bits = u8;
    pub const MASK: Bits = 1;
    pub const STANDARD: Bits = 0;
    pub const FLUSH: Bits = 0;

    pub fn get() -> Bits {
        STANDARD
    }

    pub fn set(_: Bits) {}
}
