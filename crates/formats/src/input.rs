//! The bytes of a file, a pipe or a gzip stream, and their number.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::Path;

use flate2::read::MultiGzDecoder;

use crate::limits::{admit, zeros};
use crate::{Error, Result};

/// A pipe or a gzip stream has no length to check a header against, so it is held in memory, up to this many bytes.
const MAX_STREAMED: u64 = 1_000_000_000;
/// A stream is taken in this many bytes at a time, so that the memory budget is asked as it grows.
const STREAM_STEP: usize = 1 << 24;
const GZIP_MAGIC: &[u8] = b"\x1f\x8b";

pub(super) trait Input: Read + Seek {}

impl<R: Read + Seek> Input for R {}

/// Bytes to be parsed.
pub(super) struct Source {
    pub input: Box<dyn Input>,
    pub length: u64,
    /// In lower case, and without a final `.gz`.
    pub extension: String,
}

impl Source {
    pub fn open(path: &Path) -> Result<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let extension = name.trim_end_matches(".gz").rsplit_once('.').unwrap_or_default().1.to_owned();
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        if metadata.is_file() {
            return Ok(Self { input: Box::new(SharedFile(file)), length: metadata.len(), extension });
        }
        Ok(Self::in_memory(drain(file)?, extension))
    }

    pub fn in_memory(bytes: Vec<u8>, extension: String) -> Self {
        Self { length: bytes.len() as u64, input: Box::new(Cursor::new(bytes)), extension }
    }

    /// What it holds, if it is compressed with gzip, and otherwise itself.
    pub fn unpacked(mut self) -> Result<Self> {
        let mut start = Vec::new();
        (&mut self.input).take(GZIP_MAGIC.len() as u64).read_to_end(&mut start)?;
        self.input.rewind()?;
        if start != GZIP_MAGIC {
            return Ok(self);
        }
        // A first pass keeps nothing, so that a file past the limit is refused without filling the memory.
        let damaged = |cause| Error::Input(format!("the gzip file is cut short or damaged ({cause})"));
        let mut stream = MultiGzDecoder::new(&mut self.input).take(MAX_STREAMED + 1);
        let length = io::copy(&mut stream, &mut io::sink()).map_err(damaged)?;
        if length > MAX_STREAMED {
            return Err(Error::TooLarge("it inflates to more than the limit of 1 GB; unpack it first".into()));
        }
        self.input.rewind()?;
        let mut bytes = zeros(length as usize)?;
        MultiGzDecoder::new(self.input).read_exact(&mut bytes).map_err(damaged)?;
        Ok(Self::in_memory(bytes, self.extension))
    }
}

fn drain(mut pipe: File) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    while (&mut pipe).take(STREAM_STEP as u64).read_to_end(&mut bytes)? > 0 {
        if bytes.len() as u64 > MAX_STREAMED {
            return Err(Error::TooLarge("a pipe may carry at most 1 GB; save the data to a file".into()));
        }
        admit::<u8>(bytes.len() + STREAM_STEP)?;
    }
    Ok(bytes)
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
