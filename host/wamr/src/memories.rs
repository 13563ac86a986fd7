//! The memories of modules. WAMR by itself copies the whole of one each time that it grows, wherever
//! there is no `mremap`. Here its room doubles, so growing a page at a time takes linear time.

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};

use memmap2::MmapMut;

struct Memory {
    /// All zeros past `size`.
    room: MmapMut,
    size: usize,
}

/// By their addresses.
fn memories() -> MutexGuard<'static, BTreeMap<usize, Memory>> {
    static MEMORIES: Mutex<BTreeMap<usize, Memory>> = Mutex::new(BTreeMap::new());
    MEMORIES.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Memory {
    fn new(size: usize) -> io::Result<Self> {
        Ok(Self { room: MmapMut::map_anon(size)?, size })
    }

    fn grow(
        &mut self,
        size: usize,
        enlarge: fn(&mut Self, usize) -> io::Result<()>,
    ) -> io::Result<()> {
        // WAMR passes 32 bits, in which 4 GiB is 0.
        if size < self.size {
            return Err(io::ErrorKind::OutOfMemory.into());
        }
        if size > self.room.len() {
            enlarge(self, size.max(self.room.len().saturating_mul(2)))
                .or_else(|_| enlarge(self, size))?;
        }
        self.size = size;
        Ok(())
    }

    fn enlarge(&mut self, room: usize) -> io::Result<()> {
        // SAFETY: no file is behind it, and WAMR takes the new address.
        #[cfg(target_os = "linux")]
        if unsafe { self.room.remap(room, memmap2::RemapOptions::new().may_move(true)) }.is_ok() {
            return Ok(());
        }
        self.enlarge_by_copying(room)
    }

    fn enlarge_by_copying(&mut self, room: usize) -> io::Result<()> {
        const PAGE: usize = 4096;
        let mut larger = MmapMut::map_anon(room)?;
        // A page that is not written takes no memory.
        let pages = larger.chunks_mut(PAGE).zip(self.room[..self.size].chunks(PAGE));
        pages.filter(|(_, old)| **old != [0; PAGE]).for_each(|(new, old)| new.copy_from_slice(old));
        self.room = larger;
        Ok(())
    }
}

/// Makes one if `old` is null. Gives null, and leaves `old` as it is, if the system has no room.
pub fn grow(old: *mut c_void, size: usize) -> *mut c_void {
    let known = memories().remove(&old.addr());
    let Some(mut memory) = known.or_else(|| Memory::new(size).ok().filter(|_| size > 0)) else {
        return std::ptr::null_mut();
    };
    let (grown, start) = (memory.grow(size, Memory::enlarge), memory.room.as_mut_ptr());
    memories().insert(start.addr(), memory);
    grown.map_or(std::ptr::null_mut(), |()| start.cast())
}

pub fn free(old: *mut c_void) {
    // A large one takes milliseconds to unmap, which is done once the lock is released.
    let memory = memories().remove(&old.addr());
    drop(memory);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn growing_a_page_at_a_time_copies_less_than_the_whole_once_and_keeps_every_byte() {
        const PAGE: usize = 1 << 16;
        let (mut memory, mut copied) = (Memory::new(PAGE).unwrap(), 0);
        for pages in 1..1024 {
            memory.room[pages * PAGE - 1] = pages as u8;
            let start = memory.room.as_ptr();
            memory.grow((pages + 1) * PAGE, Memory::enlarge_by_copying).unwrap();
            copied += if memory.room.as_ptr() == start { 0 } else { pages };
        }
        assert_eq!(copied, 1023);
        for (page, bytes) in memory.room.chunks(PAGE).enumerate() {
            assert_eq!((bytes[0], bytes[PAGE - 1]), (0, (page + 1) as u8));
        }
        assert!(memory.grow(0, Memory::enlarge).is_err());
    }
}
