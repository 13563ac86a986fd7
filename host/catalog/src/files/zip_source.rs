//! The bytes of a zip. One in a home is open only while it is read: a player may have more zips
//! than a process may have open files, and Windows cannot move a file that is open.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};

use super::location::{Location, Stamp};

/// How many zips stay open, well within what any system allows a process.
const HELD_FILES: usize = if cfg!(unix) { 64 } else { 0 };

static HELD: AtomicUsize = AtomicUsize::new(0);

/// A clone starts closed, at the first byte.
pub struct ZipSource {
    origin: Origin,
    open: Option<Box<dyn Reader>>,
}

#[derive(Clone)]
enum Origin {
    /// With its path within that location.
    Disk(Arc<Location>, Arc<str>, Stamp),
    Held(Arc<Held>),
    Memory(Arc<[u8]>),
}

/// A build replaces an author's pack and keeps no copy, so only the open file has the old one.
struct Held(Mutex<File>);

/// One reader's place in a file that several share.
struct HeldReader(Arc<Held>, u64);

trait Reader: Read + Seek + Send + Sync {}

impl<T: Read + Seek + Send + Sync> Reader for T {}

impl ZipSource {
    pub fn on_disk(location: Arc<Location>, within: &str) -> io::Result<Self> {
        let (file, stamp) = location.open(within)?;
        let take_one = |held: usize| (held < HELD_FILES).then_some(held + 1);
        if !location.is_in_a_home() && HELD.fetch_update(Relaxed, Relaxed, take_one).is_ok() {
            return Ok(Self { origin: Origin::Held(Arc::new(Held(file.into()))), open: None });
        }
        let open = Some(Box::new(BufReader::new(file)) as _);
        Ok(Self { origin: Origin::Disk(location, within.into(), stamp), open })
    }

    pub fn in_memory(bytes: Vec<u8>) -> Self {
        Self { origin: Origin::Memory(bytes.into()), open: None }
    }

    /// One with no name, which goes when it is closed.
    pub fn temporary(file: File) -> Self {
        HELD.fetch_add(1, Relaxed);
        Self { origin: Origin::Held(Arc::new(Held(file.into()))), open: None }
    }

    fn reader(&mut self) -> io::Result<&mut Box<dyn Reader>> {
        let reader: Box<dyn Reader> = match (self.open.take(), &self.origin) {
            (Some(reader), _) => reader,
            (None, Origin::Memory(bytes)) => Box::new(Cursor::new(bytes.clone())),
            (None, Origin::Held(held)) => Box::new(BufReader::new(HeldReader(held.clone(), 0))),
            (None, Origin::Disk(location, within, stamp)) => match location.open(within)? {
                (file, now) if now == *stamp => Box::new(BufReader::new(file)),
                _ => return Err(io::Error::other("it has been replaced since it was opened")),
            },
        };
        Ok(self.open.insert(reader))
    }
}

impl Clone for ZipSource {
    fn clone(&self) -> Self {
        Self { origin: self.origin.clone(), open: None }
    }
}

impl Read for ZipSource {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader()?.read(buffer)
    }
}

impl Seek for ZipSource {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.reader()?.seek(to)
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        self.reader()?.stream_position()
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        HELD.fetch_sub(1, Relaxed);
    }
}

impl HeldReader {
    fn in_place<T>(&mut self, work: impl FnOnce(&mut File) -> io::Result<T>) -> io::Result<T> {
        let mut file = self.0.0.lock().unwrap_or_else(PoisonError::into_inner);
        let result = file.seek(SeekFrom::Start(self.1)).and_then(|_| work(&mut file))?;
        self.1 = file.stream_position()?;
        Ok(result)
    }
}

impl Read for HeldReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.in_place(|file| file.read(buffer))
    }
}

impl Seek for HeldReader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.in_place(|file| file.seek(to))
    }
}
