//! The bytes of a file or a pipe, and their number.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::Path;

use crate::{Error, Result};

/// A pipe has no length to check a header against, so it is held in memory, up to this many bytes.
const MAX_PIPED: u64 = 1_000_000_000;

pub(super) trait Input: Read + Seek {}

impl<R: Read + Seek> Input for R {}

pub(super) fn open(path: &Path) -> Result<(Box<dyn Input>, u64)> {
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    if metadata.is_file() {
        return Ok((Box::new(SharedFile(file)), metadata.len()));
    }
    let mut bytes = Vec::new();
    match file.take(MAX_PIPED + 1).read_to_end(&mut bytes)? as u64 {
        length @ 0..=MAX_PIPED => Ok((Box::new(Cursor::new(bytes)), length)),
        _ => Err(Error::input("a pipe may carry at most 1 GB; save the data to a file")),
    }
}

/// A file whose long reads are shared among the threads, since one core cannot copy as fast as memory allows.
struct SharedFile(File);

impl Read for SharedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }

    #[cfg(unix)]
    fn read_exact(&mut self, buffer: &mut [u8]) -> io::Result<()> {
        use std::os::unix::fs::FileExt;

        use rayon::prelude::*;

        const SHARE: usize = 1 << 22;
        let start = self.0.seek(SeekFrom::Current(buffer.len() as i64))? - buffer.len() as u64;
        let shares = buffer.par_chunks_mut(SHARE).enumerate();
        shares.try_for_each(|(index, share)| self.0.read_exact_at(share, start + (index * SHARE) as u64))
    }
}

impl Seek for SharedFile {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.0.seek(position)
    }
}
