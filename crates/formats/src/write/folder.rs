//! A folder of results. The user names the folder, not its files, so only an earlier run's files are replaced.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use serde::de::DeserializeOwned;

use super::batch::Batch;
use super::place::Identity;
use super::precheck::{check_room_in, check_writable};
use crate::{Error, Monitor, Result};

/// A larger file is not one of ours, and is not read to find out.
const MAX_OWN_BYTES: u64 = 1 << 28;

/// A folder that a job writes several files to. Names are paths from the folder, with `/` between their parts.
pub struct ResultFolder {
    path: PathBuf,
    /// The files that an earlier run wrote.
    earlier: BTreeSet<String>,
}

impl ResultFolder {
    /// The folder need not exist. Nothing is changed before [`Self::write`].
    pub fn open(path: &Path) -> Result<Self> {
        let nearest = path.ancestors().find(|place| place.symlink_metadata().is_ok()).unwrap_or(Path::new("."));
        if !nearest.is_dir() {
            return Err(Error::input("this cannot be a folder, as a file is in the way").in_file(path));
        }
        check_room_in(nearest, path)?;
        Ok(Self { path: path.to_owned(), earlier: BTreeSet::new() })
    }

    /// The folder, as it was named.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The text of a file that an earlier run may have written.
    pub fn read(&self, name: &str) -> Option<String> {
        let path = self.path.join(name);
        path.symlink_metadata().ok().filter(|found| found.is_file() && found.len() <= MAX_OWN_BYTES)?;
        Some(String::from_utf8_lossy(&fs::read(path).ok()?).into_owned())
    }

    /// As [`Self::read`], if the file is JSON with the fields of `T`.
    pub fn read_json<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_str(&self.read(name)?).ok()
    }

    /// Takes these files for an earlier run's, which [`Self::write`] replaces or removes.
    ///
    /// The names come from a file that anyone could edit, so one that leaves the folder is ignored. So is a link, which
    /// no run writes.
    pub fn adopt(&mut self, names: impl IntoIterator<Item = String>) {
        let is_inside = |name: &String| Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        let is_file = |name: &String| self.path.join(name).symlink_metadata().is_ok_and(|found| found.is_file());
        self.earlier.extend(names.into_iter().filter(is_inside).filter(is_file));
    }

    /// Leaves `input` alone even if an earlier run wrote it. In that case, returns its name.
    pub fn spare(&mut self, input: &Path) -> Option<String> {
        let input = Identity::of(input);
        self.earlier.extract_if(.., |name| Identity::of(&self.path.join(name)) == input).next()
    }

    /// Fails unless a file of this name can be written, and would replace nothing of the user's.
    pub fn check_free(&self, name: &str) -> Result<()> {
        let path = self.path.join(name);
        if path.symlink_metadata().is_err() {
            return Ok(());
        }
        if !self.earlier.contains(name) {
            let cause = "no earlier run wrote this file, so it is not replaced; move it, or choose another folder";
            return Err(Error::input(cause).in_file(&path));
        }
        check_writable(&path)
    }

    /// Writes the files, each given by its name and content, and removes the rest of the earlier run's. It does all of
    /// that or nothing.
    pub fn write(&self, files: &[(String, impl AsRef<[u8]>)], monitor: &Monitor) -> Result<()> {
        let mut batch = Batch::default();
        let mut stale = self.earlier.clone();
        for (name, content) in files {
            self.check_free(name)?;
            stale.remove(name);
            let path = self.path.join(name);
            batch.create_folder(path.parent().unwrap_or(&self.path));
            batch.add(&path, content);
        }
        for name in stale {
            batch.remove(self.path.join(name));
        }
        batch.write(monitor)
    }
}
