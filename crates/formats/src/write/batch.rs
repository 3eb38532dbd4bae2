//! The one way to write files: all of a job's outputs appear whole and together, or none does.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::draft::Draft;
use super::interrupt::Hold;
use super::place::{Place, cannot_write, open_stream};
use super::publish::publish;
use super::sink::{Sink, pour};
use crate::{Error, Monitor, Result};

/// Writes the content of one file.
type Fill<'a> = Box<dyn FnOnce(&mut Sink) -> io::Result<()> + 'a>;

/// The outputs of one job. Nothing is touched before [`Batch::write`].
#[derive(Default)]
#[must_use = "a batch does nothing until it is written"]
pub struct Batch<'a> {
    outputs: Vec<(PathBuf, Fill<'a>)>,
    folders: Vec<PathBuf>,
    stale: Vec<PathBuf>,
}

impl<'a> Batch<'a> {
    /// Adds a file with these bytes or this text.
    pub fn add(&mut self, path: &Path, content: impl AsRef<[u8]> + 'a) {
        self.add_with(path, move |sink| sink.write_all(content.as_ref()));
    }

    /// Adds a file with one line of JSON.
    pub fn add_json(&mut self, path: &Path, value: impl Serialize + 'a) {
        self.add_with(path, move |sink| write_json(sink, &value));
    }

    /// Adds a file whose content `fill` writes.
    pub(super) fn add_with(&mut self, path: &Path, fill: impl FnOnce(&mut Sink) -> io::Result<()> + 'a) {
        self.outputs.push((path.to_owned(), Box::new(fill)));
    }

    /// Has a folder made, with any above it that are missing.
    pub(super) fn create_folder(&mut self, path: &Path) {
        self.folders.push(path.to_owned());
    }

    /// Has a file removed.
    pub(super) fn remove(&mut self, path: PathBuf) {
        self.stale.push(path);
    }

    /// Writes every output. After an error or a cancellation, each file and folder is as it was.
    ///
    /// What goes to a pipe or a device cannot be taken back, so those come first, and their failure spares the files.
    pub fn write(mut self, monitor: &Monitor) -> Result<()> {
        if self.outputs.is_empty() {
            return Ok(());
        }
        let is_stream = |output: &mut (PathBuf, Fill)| matches!(Place::of(&output.0), Ok(Place::Stream));
        for (path, fill) in self.outputs.extract_if(.., is_stream) {
            let stream = open_stream(&path).map_err(cannot_write(&path))?;
            pour(&stream, &path, fill, monitor)?;
        }

        // Only now, since a pipe can block for ever, and an interrupt must end that.
        let _hold = Hold::begin()?;
        let mut created = Vec::new();
        let outcome = self.write_files(&mut created, monitor);
        if outcome.is_err() {
            for folder in created.iter().rev() {
                fs::remove_dir(folder).ok();
            }
        }
        outcome
    }

    fn write_files(self, created: &mut Vec<PathBuf>, monitor: &Monitor) -> Result<()> {
        for folder in &self.folders {
            create_folder(folder, created).map_err(cannot_write(folder))?;
        }
        let mut drafts = Vec::new();
        for (path, fill) in self.outputs {
            drafts.push(Draft::write(path, fill, drafts.len(), monitor)?);
        }
        publish(drafts, &self.stale)
    }
}

/// What [`Batch::add_json`] writes, as bytes.
pub fn json_line(value: &impl Serialize) -> Result<Vec<u8>> {
    let mut line = Vec::new();
    write_json(&mut line, value).map_err(Error::input)?;
    Ok(line)
}

fn write_json(writer: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *writer, value)?;
    writeln!(writer)
}

/// As `fs::create_dir_all`, but it lists the folders that it made.
fn create_folder(path: &Path, created: &mut Vec<PathBuf>) -> io::Result<()> {
    if path.as_os_str().is_empty() || path.is_dir() {
        return Ok(());
    }
    if let Some(parent) = path.parent() {
        create_folder(parent, created)?;
    }
    match fs::create_dir(path) {
        Ok(()) => created.push(path.to_owned()),
        Err(_) if path.is_dir() => (),
        Err(cause) => return Err(cause),
    }
    Ok(())
}
