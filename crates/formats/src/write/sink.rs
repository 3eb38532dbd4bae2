//! Writing to an open file in a way that an interrupt can stop.

use std::fs::File;
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::Path;

use super::interrupt::poll;
use super::place::cannot_write;
use crate::{Monitor, Result};

/// Large enough that system calls cost little, and small enough to stay in the processor's cache.
const BUFFER_BYTES: usize = 1 << 18;
/// The most that is written between two looks for an interrupt.
const MAX_WRITE_BYTES: usize = 1 << 24;

/// Where the content of one output goes.
pub(super) type Sink<'a> = BufWriter<Interruptible<'a>>;

/// A file whose writes fail once the job is interrupted.
pub(super) struct Interruptible<'a> {
    file: &'a File,
    monitor: &'a Monitor,
}

/// Lets `fill` write to `file`, which errors call `path`.
pub(super) fn pour(
    file: &File,
    path: &Path,
    fill: impl FnOnce(&mut Sink) -> io::Result<()>,
    monitor: &Monitor,
) -> Result<()> {
    let mut sink = BufWriter::with_capacity(BUFFER_BYTES, Interruptible { file, monitor });
    let outcome = fill(&mut sink).and_then(|()| sink.flush());
    poll(monitor)?;
    outcome.map_err(cannot_write(path))
}

impl Write for Interruptible<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        poll(self.monitor).map_err(io::Error::other)?;
        self.file.write(&bytes[..bytes.len().min(MAX_WRITE_BYTES)])
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Seek for Interruptible<'_> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.file.seek(position)
    }
}
