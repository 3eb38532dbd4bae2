//! Where a path leads: to which file behind its links, or to a stream.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::Error;

/// Linux gives up after this many links too.
const MAX_LINKS: usize = 40;

/// What an output's path names.
pub(super) enum Place {
    /// A regular file that can be replaced, or room for one. `path` has no link in it.
    File { path: PathBuf, permissions: Option<Permissions> },
    /// A pipe, a device or an open descriptor. It is written to, and never replaced.
    Stream,
}

impl Place {
    pub fn of(path: &Path) -> io::Result<Self> {
        let existing = match fs::metadata(path) {
            Ok(found) if found.is_dir() => return Err(io::Error::other("it is a folder")),
            Ok(found) if !found.is_file() => return Ok(Self::Stream),
            Ok(found) => Some(found.permissions()),
            Err(cause) if cause.kind() == ErrorKind::NotFound => None,
            Err(cause) => return Err(cause),
        };
        let path = follow_links(path)?;
        if is_descriptor(&path) {
            return fs::metadata(path).map(|_| Self::Stream);
        }
        if existing.as_ref().is_some_and(Permissions::readonly) {
            return Err(io::Error::other("it is read-only"));
        }
        Ok(Self::File { path, permissions: existing })
    }
}

/// As `fs::canonicalize`, but the file itself need not exist, so a dangling link is followed too.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        // `file_name` overlooks a final slash.
        let is_last = |name: &&std::ffi::OsStr| path.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes());
        let name = path.file_name().filter(is_last).ok_or_else(|| io::Error::other("it names a folder"))?;
        let folder = folder_of(&path).canonicalize().map_err(|_| io::Error::other("its folder does not exist"))?;
        path = folder.join(name);
        if is_descriptor(&path) || !path.is_symlink() {
            return Ok(path);
        }
        path = folder.join(path.read_link()?);
    }
    Err(io::Error::other("its links go round in a circle"))
}

/// Whether this is where `/dev/stdout` and its like lead. The file behind one may be a log that is being added to.
fn is_descriptor(path: &Path) -> bool {
    folder_of(path).ends_with("fd") && (path.starts_with("/proc") || path.starts_with("/dev/fd"))
}

/// Whether `path` leads to a pipe, named or not.
pub(super) fn is_pipe(path: &Path) -> bool {
    cfg_select! {
        unix => fs::metadata(path).is_ok_and(|found| std::os::unix::fs::FileTypeExt::is_fifo(&found.file_type())),
        _ => path.starts_with(r"\\.\pipe"),
    }
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// Opens a [`Place::Stream`], keeping whatever it already holds.
pub(super) fn open_stream(path: &Path) -> io::Result<File> {
    // Opened anew, standard output would have a second position, and what is printed later would overwrite this.
    #[cfg(unix)]
    if Identity::of(path) == Identity::of(Path::new("/dev/stdout")) {
        return std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned().map(File::from);
    }
    File::options().append(true).open(path)
}

/// Equal for all the names of one file, whether or not it exists yet.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Identity {
    #[cfg(unix)]
    Node {
        device: u64,
        inode: u64,
    },
    Path(PathBuf),
}

impl Identity {
    pub fn of(path: &Path) -> Self {
        #[cfg(unix)]
        if let Ok(found) = fs::metadata(path) {
            use std::os::unix::fs::MetadataExt;
            return Self::Node { device: found.dev(), inode: found.ino() };
        }
        Self::Path(path.canonicalize().or_else(|_| follow_links(path)).unwrap_or_else(|_| path.to_owned()))
    }
}

/// Words the system's error about an output.
pub(super) fn cannot_write(path: &Path) -> impl Fn(io::Error) -> Error {
    move |cause| Error::Input(format!("cannot be written: {cause}")).in_file(path)
}
