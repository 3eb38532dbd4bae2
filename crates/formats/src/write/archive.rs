//! Writing the zip archive that an .npz file is.

use std::io::{self, Seek, SeekFrom, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

/// An archive that is being written.
pub(super) struct Archive<'a, W: Write + Seek>(ZipWriter<&'a mut Infallible<W>>);

impl<W: Write + Seek> Archive<'_, W> {
    /// Starts an array. Floats barely compress, so none is compressed.
    pub fn member(&mut self, name: &str) -> io::Result<&mut dyn Write> {
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored).large_file(true);
        self.0.start_file(format!("{name}.npy"), options)?;
        Ok(&mut self.0)
    }
}

/// Writes an archive with the members that `fill` adds.
pub(super) fn write<W: Write + Seek>(
    writer: W,
    fill: impl FnOnce(&mut Archive<W>) -> io::Result<()>,
) -> io::Result<()> {
    let mut writer = Infallible { writer, position: 0, length: 0, outcome: Ok(()) };
    {
        let mut archive = Archive(ZipWriter::new(&mut writer));
        fill(&mut archive)?;
        archive.0.finish()?;
    }
    writer.outcome
}

/// Keeps the first error to itself, and discards what follows. A `ZipWriter` that meets an error prints it.
struct Infallible<W> {
    writer: W,
    position: u64,
    length: u64,
    outcome: io::Result<()>,
}

impl<W> Infallible<W> {
    fn attempt(&mut self, step: impl FnOnce(&mut W) -> io::Result<()>) {
        if self.outcome.is_ok() {
            self.outcome = step(&mut self.writer);
        }
    }
}

impl<W: Write> Write for Infallible<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|writer| writer.write_all(bytes));
        self.position += bytes.len() as u64;
        self.length = self.length.max(self.position);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(W::flush);
        Ok(())
    }
}

impl<W: Seek> Seek for Infallible<W> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => position,
            SeekFrom::Current(offset) => self.position.saturating_add_signed(offset),
            SeekFrom::End(offset) => self.length.saturating_add_signed(offset),
        };
        self.attempt(|writer| writer.seek(SeekFrom::Start(position)).map(drop));
        self.position = position;
        Ok(position)
    }
}
