//! The folder that a report goes to. A report replaces or removes only files that an earlier report lists as its own.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::files::{FIGURES, JSON, PAGE, README, WITNESSES};
use super::{FORMAT, Report};
use crate::formats::{check_writable, write_text};
use crate::{Error, Result};

/// Where a partial report goes when the folder asked for holds a full one.
const PARTIAL: &str = "partial";

pub struct Folder {
    path: PathBuf,
    /// The files of the report that is there now.
    earlier: Vec<String>,
}

/// What matters here of an earlier `report.json`.
#[derive(Deserialize)]
struct Earlier {
    format: u32,
    only: Vec<String>,
    files: Vec<String>,
}

impl Folder {
    /// Call it before the run, so that a bad folder fails early. It changes nothing.
    pub fn open(path: &Path, is_partial: bool) -> Result<Self> {
        if path.ancestors().find(|place| place.exists()).is_some_and(|place| !place.is_dir()) {
            return Err(Error::input("this cannot be a folder, as a file is in the way").in_file(path));
        }
        let earlier = fs::read(path.join(JSON)).ok().and_then(|bytes| serde_json::from_slice::<Earlier>(&bytes).ok());
        let earlier = match earlier.filter(|earlier| earlier.format == FORMAT) {
            Some(earlier) if is_partial && earlier.only.is_empty() => return Self::open(&path.join(PARTIAL), true),
            Some(earlier) => earlier.files,
            None => Vec::new(),
        };
        let folder = Self { path: path.to_owned(), earlier };
        [JSON, PAGE, README].into_iter().try_for_each(|name| folder.check_free(name)).map(|()| folder)
    }

    /// It differs from the path asked for if a partial report would have replaced a full one.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn page(&self) -> PathBuf {
        self.path.join(PAGE)
    }

    /// Writes nothing unless every file can be rendered and has a free place.
    pub fn write(&self, report: &Report) -> Result<()> {
        let files = report.render()?;
        files.iter().try_for_each(|(name, _)| self.check_free(name))?;
        for (name, _) in &files {
            let folder = self.path.join(Path::new(name).parent().unwrap_or(Path::new("")));
            fs::create_dir_all(&folder).map_err(|error| Error::from(error).in_file(&folder))?;
        }
        self.remove_stale(&report.files)?;
        // `report.json` goes first, so a run that is cut short leaves no file that the next would take for the user's.
        files.iter().try_for_each(|(name, text)| write_text(&self.path.join(name), text))
    }

    fn check_free(&self, name: &str) -> Result<()> {
        let path = self.path.join(name);
        if path.symlink_metadata().is_ok() && !self.earlier.iter().any(|earlier| earlier == name) {
            let cause = "no earlier report wrote this file, so it is not replaced; move it, or choose another --out";
            return Err(Error::input(cause).in_file(&path));
        }
        if path.parent().is_some_and(Path::is_dir) { check_writable(&path) } else { Ok(()) }
    }

    /// Goes by the folders' entries rather than by the listed paths, which could point anywhere.
    fn remove_stale(&self, current: &[String]) -> Result<()> {
        for folder in [WITNESSES, FIGURES] {
            for entry in fs::read_dir(self.path.join(folder)).into_iter().flatten().flatten() {
                let name = format!("{folder}/{}", entry.file_name().display());
                if self.earlier.contains(&name) && !current.contains(&name) {
                    fs::remove_file(entry.path()).map_err(|error| Error::from(error).in_file(&entry.path()))?;
                }
            }
        }
        Ok(())
    }
}
