//! The folder that a report goes to. A report replaces or removes only files that an earlier report lists as its own.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::files::{FIGURES, JSON, PAGE, README, WITNESSES};
use super::{FORMAT, Report};
use crate::formats::ResultFolder;
use crate::{Monitor, Result};

/// Where a partial report goes when the folder asked for holds a full one.
const PARTIAL: &str = "partial";
/// The files of every report.
const ALWAYS: [&str; 3] = [JSON, PAGE, README];

/// Where a report is written.
pub struct Folder(ResultFolder);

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
        let mut folder = ResultFolder::open(path)?;
        match folder.read_json::<Earlier>(JSON).filter(|earlier| earlier.format == FORMAT) {
            Some(earlier) if is_partial && earlier.only.is_empty() => return Self::open(&path.join(PARTIAL), true),
            Some(earlier) => folder.adopt(earlier.files.into_iter().filter(|name| is_in_a_report(name))),
            None => (),
        }
        ALWAYS.iter().try_for_each(|name| folder.check_free(name))?;
        Ok(Self(folder))
    }

    /// It differs from the path asked for if a partial report would have replaced a full one.
    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// The page that a reader starts from.
    pub fn page(&self) -> PathBuf {
        self.path().join(PAGE)
    }

    /// Writes every file of the report, or none.
    pub fn write(&self, report: &Report, monitor: &Monitor) -> Result<()> {
        self.0.write(&report.render()?, monitor)
    }
}

/// Whether a report can have a file of this name.
fn is_in_a_report(name: &str) -> bool {
    ALWAYS.contains(&name) || name.rsplit_once('/').is_some_and(|(folder, _)| [WITNESSES, FIGURES].contains(&folder))
}
