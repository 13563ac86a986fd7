//! The bytes of a zip. One on disk is open only while it is read: a player may have more zips
//! than a process may have open files, and Windows cannot move a file that is open.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

/// A clone starts closed, at the first byte.
pub struct ZipSource {
    origin: Origin,
    open: Option<Box<dyn Reader>>,
}

#[derive(Clone)]
enum Origin {
    Disk(Arc<Path>, Stamp),
    Memory(Arc<[u8]>),
}

type Stamp = (u64, Option<SystemTime>);

trait Reader: Read + Seek + Send + Sync {}

impl<T: Read + Seek + Send + Sync> Reader for T {}

impl ZipSource {
    pub fn on_disk(path: &Path) -> io::Result<Self> {
        let (file, stamp) = open_plain_file(path)?;
        let open = Some(Box::new(BufReader::new(file)) as _);
        Ok(Self { origin: Origin::Disk(path.into(), stamp), open })
    }

    pub fn in_memory(bytes: Vec<u8>) -> Self {
        Self { origin: Origin::Memory(bytes.into()), open: None }
    }

    fn reader(&mut self) -> io::Result<&mut Box<dyn Reader>> {
        let reader: Box<dyn Reader> = match (self.open.take(), &self.origin) {
            (Some(reader), _) => reader,
            (None, Origin::Memory(bytes)) => Box::new(Cursor::new(bytes.clone())),
            (None, Origin::Disk(path, stamp)) => match open_plain_file(path)? {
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

/// With its size and time. Opening a pipe or a device could wait for ever.
pub fn open_plain_file(path: &Path) -> io::Result<(File, Stamp)> {
    let facts = path.metadata()?;
    if !facts.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    Ok((File::open(path)?, (facts.len(), facts.modified().ok())))
}
