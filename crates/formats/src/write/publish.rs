//! Moving finished drafts into place. The old files are kept aside until the last one is in, so it can be undone.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::draft::{Draft, hidden};
use super::place::{Identity, cannot_write, folder_of};
use crate::Result;

/// Removes the `stale` files and puts each draft in its place, or does neither.
pub(super) fn publish(drafts: Vec<Draft>, stale: &[PathBuf]) -> Result<()> {
    let mut changes = Changes::default();
    let outcome = changes.make(drafts, stale);
    if outcome.is_err() {
        changes.undo();
    }
    outcome
}

/// What has been done so far. Dropping it deletes the old files.
#[derive(Default)]
struct Changes {
    /// Each path that was changed, with the file that it held, if any.
    earlier: Vec<(PathBuf, Option<TempPath>)>,
    published: HashSet<Identity>,
}

impl Changes {
    fn make(&mut self, drafts: Vec<Draft>, stale: &[PathBuf]) -> Result<()> {
        for path in stale {
            self.set_aside(path).map_err(cannot_write(path))?;
        }
        let count = drafts.len();
        for (number, draft) in (1..).zip(drafts) {
            let path = draft.path.clone();
            self.put_in_place(draft, number == count).map_err(cannot_write(&path))?;
        }
        Ok(())
    }

    fn put_in_place(&mut self, Draft { target, content, .. }: Draft, is_last: bool) -> io::Result<()> {
        // On a file system that ignores case, two names show that they are one only now.
        if self.published.contains(&Identity::of(&target)) {
            return Err(io::Error::other("another output is the same file"));
        }
        let new = content.into_hidden(folder_of(&target))?;
        // Nothing can fail after the last, so that one replaces its file in a single step.
        if !is_last {
            self.set_aside(&target)?;
        }
        new.persist(&target)?;
        self.published.insert(Identity::of(&target));
        Ok(())
    }

    fn set_aside(&mut self, path: &Path) -> io::Result<()> {
        let aside = hidden(folder_of(path), |name| File::create_new(name))?.into_temp_path();
        let old = match fs::rename(path, &aside) {
            Ok(()) => Some(aside),
            Err(cause) if cause.kind() == ErrorKind::NotFound => None,
            Err(cause) => return Err(cause),
        };
        self.earlier.push((path.to_owned(), old));
        Ok(())
    }

    fn undo(self) {
        for (path, old) in self.earlier.into_iter().rev() {
            match old {
                // An old file that cannot be put back is better left hidden than deleted.
                Some(old) => old.persist(path).unwrap_or_else(|mut failed| failed.path.disable_cleanup(true)),
                None => fs::remove_file(path).unwrap_or(()),
            }
        }
    }
}
