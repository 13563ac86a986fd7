//! A mod's memory, for the length of one call to the host.

use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::{ptr, slice};

use super::native::Witness;

/// No system maps the first page, so a native pointer below this is a null one with an offset.
const NULL_PAGE: u64 = 4096;

pub struct Memory<'a> {
    base: usize,
    first: u64,
    end: u64,
    /// That of a native mod, which is to blame if a range that it names is not there.
    witness: Option<&'a Witness>,
    borrow: PhantomData<&'a mut [u8]>,
}

impl<'a> Memory<'a> {
    #[inline]
    pub fn of(bytes: &'a mut [u8]) -> Self {
        // SAFETY: they are borrowed for as long.
        unsafe { Self::linear(bytes.as_mut_ptr(), bytes.len() as u64) }
    }

    /// # Safety
    /// The bytes must stay where they are, and untouched by anything else, while this lives.
    #[inline]
    pub unsafe fn linear(base: *mut u8, length: u64) -> Self {
        Self {
            base: base.expose_provenance(),
            first: 0,
            end: length,
            witness: None,
            borrow: PhantomData,
        }
    }

    /// # Safety
    /// Native code is trusted: every range that it names, other than a null one, must be valid.
    #[inline]
    pub unsafe fn process(witness: Option<&'a Witness>) -> Self {
        Self { base: 0, first: NULL_PAGE, end: isize::MAX as u64, witness, borrow: PhantomData }
    }

    #[inline]
    fn start_of(&self, address: u64, length: u64) -> Option<*mut u8> {
        if address.checked_add(length)? > self.end {
            None
        } else if length == 0 {
            Some(ptr::dangling_mut())
        } else {
            let start: *mut u8 = (address >= self.first)
                .then(|| ptr::with_exposed_provenance_mut(self.base + address as usize))?;
            if let Some(witness) = self.witness {
                let ends = [start, start.wrapping_add(length as usize - 1)];
                witness.during(|| {
                    // SAFETY: the range is valid, or the mod has crashed the game just here.
                    ends.map(|it| unsafe { it.cast::<MaybeUninit<u8>>().read_volatile() })
                });
            }
            Some(start)
        }
    }

    #[inline]
    pub fn get(&self, address: u64, length: u64) -> Option<&[u8]> {
        // SAFETY: the range is inside the memory, and `&self` keeps `get_mut` away from it.
        self.start_of(address, length)
            .map(|start| unsafe { slice::from_raw_parts(start, length as usize) })
    }

    #[inline]
    pub fn get_mut(&mut self, address: u64, length: u64) -> Option<&mut [u8]> {
        // SAFETY: the range is inside the memory, and `&mut self` makes this the only reference.
        self.start_of(address, length)
            .map(|start| unsafe { slice::from_raw_parts_mut(start, length as usize) })
    }
}
