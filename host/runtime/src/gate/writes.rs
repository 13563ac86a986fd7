//! Which parts of its memory a script has written. A compiler gives even the smallest script a
//! stack of 1 MiB, and the system backs only what is written, so only that should count or be saved.
//!
//! The gate divides the memory that a script starts with into at most 64 pages, and sets a bit of
//! a global before each store. A store that begins in a marked page may end in the next one.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use wasmparser::{MemArg, Operator, ValType};

/// The smallest page of any system.
const LEAST_PAGE_BYTES: u64 = 4096;

/// Later pages always count as written.
const PAGES: u64 = u64::BITS as u64;

/// The widest store.
const STORE_BYTES: u64 = 8;

/// A page that is not written still takes addresses, so it counts as its size over this.
const UNWRITTEN_SHARE: u64 = 16;

#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct WrittenPages {
    /// A bit for each page.
    pub marks: u64,
    /// The size of a page, as a power of two.
    pub(super) shift: u32,
}

impl WrittenPages {
    pub const ALL: Self = Self { marks: u64::MAX, shift: u32::BITS };

    pub(super) fn none_of(initial_bytes: u64) -> Self {
        let page_bytes = initial_bytes.div_ceil(PAGES).max(LEAST_PAGE_BYTES).next_power_of_two();
        Self { marks: 0, shift: page_bytes.ilog2() }
    }

    /// Marks the pages of a range, as far as it lies outside the [spans](Self::spans).
    pub fn mark(&mut self, address: u64, length: usize) {
        let end = address.saturating_add(length as u64).div_ceil(1 << self.shift);
        for page in address >> self.shift..end.min(PAGES) {
            self.marks |= 1 << page & !self.reached();
        }
    }

    #[inline]
    fn reached(self) -> u64 {
        self.marks | self.marks << 1
    }

    /// All else in a memory of this size is zeros.
    pub fn spans(self, size: usize) -> impl Iterator<Item = Range<usize>> + Clone {
        let start = move |page: u64| (page << self.shift).min(size as u64) as usize;
        let reached = (0..PAGES).filter(move |page| self.reached() >> page & 1 == 1);
        let spans = reached.map(move |page| start(page)..start(page + 1));
        spans.chain(std::iter::once(start(PAGES)..size)).filter(|span| !span.is_empty())
    }

    /// What a memory of this size counts as.
    #[inline]
    pub fn bytes_in_use(self, size: u64) -> u64 {
        let past_the_end = u64::MAX.checked_shl((size >> self.shift) as u32).unwrap_or(0);
        let unwritten = u64::from((self.reached() | past_the_end).count_zeros()) << self.shift;
        size - unwritten + unwritten / UNWRITTEN_SHARE
    }
}

/// An instruction that writes to the memory.
pub enum Write {
    /// With the type of its value, and the marks for an address in the first page.
    Store(ValType, u64),
    /// Its operands are an address, one other, and a length.
    Bulk,
}

impl Write {
    pub fn of(operator: &Operator<'_>, WrittenPages { shift, .. }: WrittenPages) -> Option<Self> {
        use Operator::*;
        let (ty, MemArg { offset, .. }) = match *operator {
            I32Store { memarg } | I32Store8 { memarg } | I32Store16 { memarg } => {
                (ValType::I32, memarg)
            }
            I64Store { memarg }
            | I64Store8 { memarg }
            | I64Store16 { memarg }
            | I64Store32 { memarg } => (ValType::I64, memarg),
            F32Store { memarg } => (ValType::F32, memarg),
            F64Store { memarg } => (ValType::F64, memarg),
            MemoryCopy { .. } | MemoryFill { .. } | MemoryInit { .. } => return Some(Self::Bulk),
            _ => return None,
        };
        let is_near_an_end = offset % (1 << shift) + STORE_BYTES > 1 << shift;
        let marks: u64 = if is_near_an_end { 0b11 } else { 0b1 };
        Some(Self::Store(ty, marks.rotate_left((offset >> shift) as u32)))
    }
}
