//! The file of `--trace`.

use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use towbar::{Span, TraceWriter};

pub struct TraceFile {
    path: PathBuf,
    writer: TraceWriter<BufWriter<File>>,
}

fn failure(path: &Path) -> impl FnOnce() -> String {
    move || format!("cannot write {}", path.display())
}

impl TraceFile {
    pub fn create(path: &Path) -> Result<Self> {
        let writer = File::create(path).map(BufWriter::new).and_then(TraceWriter::new);
        Ok(Self { writer: writer.with_context(failure(path))?, path: path.into() })
    }

    pub fn write(&mut self, spans: &[Span]) -> Result<()> {
        self.writer.write(spans).with_context(failure(&self.path))
    }

    pub fn finish(self) -> Result<()> {
        self.writer.finish().with_context(failure(&self.path))
    }
}
