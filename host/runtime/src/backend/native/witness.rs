//! Notes in a file that a native mod's code is running, so that a crash in it can be told later.
//! The file is mapped, so a note is one store to memory, which outlives the process.

use std::path::Path;

use memmap2::{MmapOptions, MmapRaw};
use towbar_catalog::{CrashMarker, ModFiles};

/// With nothing in it, there is no home, or none that can be written to.
pub struct Witness(Option<(MmapRaw, CrashMarker)>);

impl Witness {
    pub fn new(place: Option<(&Path, &ModFiles)>) -> Self {
        let marker =
            place.and_then(|(home, files)| CrashMarker::create(home, files.manifest()).ok());
        Self(marker.and_then(|it| Some((MmapOptions::new().len(1).map_raw(it.file()).ok()?, it))))
    }

    #[inline]
    pub fn during<T>(&self, native_code: impl FnOnce() -> T) -> T {
        self.note(CrashMarker::INSIDE);
        let result = native_code();
        self.note(CrashMarker::OUTSIDE);
        result
    }

    /// The game may exit or crash in its own code, which is not the calling mod's doing.
    #[inline]
    pub fn apart<T>(&self, call_to_host: impl FnOnce() -> T) -> T {
        self.note(CrashMarker::OUTSIDE);
        let result = call_to_host();
        self.note(CrashMarker::INSIDE);
        result
    }

    #[inline]
    fn note(&self, byte: u8) {
        if let Some((map, _)) = &self.0 {
            // SAFETY: the byte is mapped, and the marker's lock keeps other processes off the file.
            unsafe { map.as_mut_ptr().write_volatile(byte) };
        }
    }
}
