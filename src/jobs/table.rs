//! Numbers and labels that a job is given, in a file or in memory.

use std::path::Path;

use crate::formats::{self, LabelList, Loaded, ReadOptions, check_square};
use crate::{Dense, Error, Matrix, Result};

/// A file that is read only once the job has checked its outputs.
#[derive(Clone, Copy)]
pub struct File<'a> {
    /// Where it is.
    pub path: &'a Path,
    /// How to read it.
    pub options: ReadOptions<'a>,
    /// Is told each remark on how the file was read, such as that its first row was taken for names.
    pub note: &'a (dyn Fn(&str) + Sync),
}

impl File<'_> {
    pub(super) fn read<T>(&self, reader: impl FnOnce(&Path, ReadOptions) -> Result<Loaded<T>>) -> Result<T> {
        let Loaded { value, notes } = reader(self.path, self.options)?;
        for note in notes {
            (self.note)(&format!("{}: {note}", self.path.display()));
        }
        Ok(value)
    }
}

/// A matrix, or one point a row. What is in memory is borrowed, not copied.
#[derive(Clone)]
pub enum Table<'a> {
    /// In any format that [`formats`] reads.
    File(File<'a>),
    /// In memory.
    Memory(Matrix<'a>),
}

impl<'a> Table<'a> {
    pub(super) fn path(&self) -> Option<&'a Path> {
        if let Self::File(file) = self { Some(file.path) } else { None }
    }

    /// What a page calls it: its path, or else `symbol`.
    pub(super) fn name(&self, symbol: &str) -> String {
        self.path().map_or_else(|| symbol.to_owned(), |path| path.display().to_string())
    }

    /// Names its file, if it has one, in an error about its content.
    pub(super) fn blame(&self, error: impl Into<Error>) -> Error {
        match self.path() {
            Some(path) => error.into().in_file(path),
            None => error.into(),
        }
    }

    /// As a square matrix. A file is read by `reader`.
    pub(super) fn square(
        &self,
        reader: fn(&Path, ReadOptions) -> Result<Loaded<Matrix<'static>>>,
    ) -> Result<Matrix<'_>> {
        match self {
            Self::File(file) => file.read(reader),
            Self::Memory(matrix) => check_square(matrix.shape()[0], matrix.shape()[1]).map(|()| matrix.view()),
        }
    }

    /// One point a row.
    pub(super) fn points(&self) -> Result<Dense<'_>> {
        match self {
            Self::File(file) => file.read(formats::read_points),
            Self::Memory(Matrix::Dense(points)) => Ok(points.view()),
            Self::Memory(Matrix::Sparse(_)) => Err(Error::input("a kernel needs its points in a dense array")),
        }
    }
}

/// Each point's true cluster.
#[derive(Clone, Copy)]
pub enum Labels<'a> {
    /// From an archive, the one vector of the right length is taken, unless the options name another.
    File(File<'a>),
    /// Numbers or words, as text.
    Words(&'a [String]),
}

impl<'a> Labels<'a> {
    pub(super) fn path(&self) -> Option<&'a Path> {
        if let Self::File(file) = self { Some(file.path) } else { None }
    }

    /// The number of points tells whether a file's first line is a header.
    pub(super) fn read(&self, n: usize) -> Result<LabelList> {
        match self {
            Self::File(file) => file.read(|path, options| formats::read_labels(path, options, n)),
            Self::Words(words) => Ok(LabelList::from_words(words)),
        }
    }
}
