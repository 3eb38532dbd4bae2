//! The new content of a file, kept in that file's folder until it takes its place.
//!
//! On Linux a draft has no name while it is written, so the system removes it however the process ends. Elsewhere, and
//! on file systems without that feature, it is a hidden file that is removed when the draft is dropped.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use super::place::{Place, cannot_write, folder_of};
use super::sink::{Sink, pour};
use crate::{Monitor, Result};

/// A nameless draft must stay open. Any more get names, since a process may be allowed few open files.
const MAX_NAMELESS: usize = 32;

pub(super) struct Draft {
    /// The output as the user named it.
    pub path: PathBuf,
    /// The file behind any links.
    pub target: PathBuf,
    pub content: Content,
}

pub(super) enum Content {
    Nameless(File),
    Hidden(TempPath),
}

impl Draft {
    /// Drafts what `fill` writes. `earlier` is the number of drafts that the batch already has.
    pub fn write(
        path: PathBuf,
        fill: impl FnOnce(&mut Sink) -> io::Result<()>,
        earlier: usize,
        monitor: &Monitor,
    ) -> Result<Self> {
        let Place::File { path: target, permissions } = Place::of(&path).map_err(cannot_write(&path))? else {
            return Err(cannot_write(&path)(io::Error::other("it is no longer a file")));
        };
        let (file, name) = create(folder_of(&target), earlier < MAX_NAMELESS).map_err(cannot_write(&path))?;
        if let Some(permissions) = permissions {
            file.set_permissions(permissions).map_err(cannot_write(&path))?;
        }
        pour(&file, &path, fill, monitor)?;
        Ok(Self { path, target, content: name.map_or(Content::Nameless(file), Content::Hidden) })
    }
}

impl Content {
    /// Gives it a hidden name in `folder`, if it has none. Only a file with a name can replace another.
    pub fn into_hidden(self, folder: &Path) -> io::Result<TempPath> {
        match self {
            Self::Hidden(name) => Ok(name),
            Self::Nameless(file) => Ok(hidden(folder, |name| nameless::link(&file, name))?.into_temp_path()),
        }
    }
}

/// An empty file in `folder`, and its hidden name if it has one. Dropping both leaves nothing.
pub(super) fn create(folder: &Path, prefer_nameless: bool) -> io::Result<(File, Option<TempPath>)> {
    if prefer_nameless && let Ok(file) = nameless::create(folder) {
        return Ok((file, None));
    }
    let (file, name) = hidden(folder, |name| File::create_new(name))?.into_parts();
    Ok((file, Some(name)))
}

/// Lets `make` put something under an unused hidden name.
pub(super) fn hidden<T>(folder: &Path, make: impl FnMut(&Path) -> io::Result<T>) -> io::Result<NamedTempFile<T>> {
    tempfile::Builder::new().prefix(".dsverify-").make_in(folder, make)
}

/// `O_TMPFILE`, as open(2) describes it.
#[cfg(target_os = "linux")]
mod nameless {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};

    use super::{File, Path, PathBuf, io};

    /// That of any new file, before the umask.
    const MODE: Mode = Mode::from_raw_mode(0o666);

    pub fn create(folder: &Path) -> io::Result<File> {
        let file = File::from(open(folder, OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC, MODE)?);
        // Without /proc it could never be given a name.
        descriptor(&file).metadata().map(|_| file)
    }

    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(linkat(CWD, descriptor(file), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }

    fn descriptor(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }
}

#[cfg(not(target_os = "linux"))]
mod nameless {
    use super::{File, Path, io};

    pub fn create(_folder: &Path) -> io::Result<File> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn link(_file: &File, _name: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
