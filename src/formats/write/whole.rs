//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use tempfile::NamedTempFile;

use crate::{Error, Result};

const BUFFER: usize = 1 << 18;

/// Writes beside `path`, then renames. If `fill` fails, whatever was at `path` is untouched.
pub fn write_whole(path: &Path, fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>) -> Result<()> {
    let pour = |file: &File| {
        let mut writer = BufWriter::with_capacity(BUFFER, file);
        fill(&mut writer).and_then(|()| writer.flush())
    };
    let written = draft(path).and_then(|draft| match draft {
        Some((draft, target)) => pour(draft.as_file()).and_then(|()| Ok(draft.persist(target).map(drop)?)),
        None => pour(&File::create(path)?),
    });
    written.map_err(|cause| cannot_write(path, &cause))
}

pub fn write_text(path: &Path, text: &str) -> Result<()> {
    write_whole(path, |writer| writer.write_all(text.as_bytes()))
}

/// One line of JSON.
pub fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    write_whole(path, |writer| {
        serde_json::to_writer(&mut *writer, value)?;
        writeln!(writer)
    })
}

/// Fails now, before long work, if [`write_whole`] could not write here. It leaves nothing behind.
pub fn check_writable(path: &Path) -> Result<()> {
    draft(path).map(drop).map_err(|cause| cannot_write(path, &cause))
}

/// Makes a folder for results, and any above it.
pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|cause| cannot_write(path, &cause))
}

/// A temporary file and the place it will take, behind any link. Devices and pipes cannot be replaced, and get none.
fn draft(path: &Path) -> io::Result<Option<(NamedTempFile, PathBuf)>> {
    let existing = fs::metadata(path).ok();
    let target = match &existing {
        Some(found) if found.is_dir() => return Err(io::Error::other("it is a folder")),
        Some(found) if !found.is_file() => return Ok(None),
        Some(found) if found.permissions().readonly() => return Err(io::Error::other("it is read-only")),
        Some(_) => path.canonicalize()?,
        None => std::path::absolute(path)?,
    };
    let folder = target.parent().filter(|folder| folder.is_dir());
    let folder = folder.ok_or_else(|| io::Error::other("its folder does not exist"))?;
    let draft = tempfile::Builder::new().prefix(".dsverify-").make_in(folder, |name| File::create_new(name))?;
    if let Some(found) = existing {
        draft.as_file().set_permissions(found.permissions())?;
    }
    Ok(Some((draft, target)))
}

fn cannot_write(path: &Path, cause: &io::Error) -> Error {
    Error::Input(format!("cannot be written: {cause}")).in_file(path)
}
