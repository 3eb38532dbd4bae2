//! Numbers and labels that a job is given, in a file or in memory.

use std::borrow::Cow;
use std::path::Path;

use crate::checker::affinity::Source;
use crate::formats::{self, LabelList, Loaded, Matrix, ReadOptions, check_square};
use crate::{Error, Result, Sparse};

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
#[derive(Clone, Copy)]
pub enum Table<'a> {
    /// In any format that [`formats`] reads.
    File(File<'a>),
    /// `values` holds one row after another.
    Dense { values: &'a [f64], rows: usize, columns: usize },
    /// A square matrix.
    Sparse(&'a Sparse<f64>),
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
    pub(super) fn square(&self, reader: fn(&Path, ReadOptions) -> Result<Loaded<Matrix>>) -> Result<Source<'a>> {
        match *self {
            Self::File(file) => Ok(file.read(reader)?.into_source()),
            Self::Dense { values, rows, columns } => check_square(rows, columns).map(|()| Source::Dense(values.into())),
            Self::Sparse(matrix) => Ok(Source::Sparse(Cow::Borrowed(matrix))),
        }
    }

    /// The coordinates of one point after another, and their dimension.
    pub(super) fn points(&self) -> Result<(Cow<'a, [f64]>, usize)> {
        match *self {
            Self::File(file) => file.read(formats::read_points).map(|points| (points.values.into(), points.columns)),
            Self::Dense { values, columns, .. } => Ok((values.into(), columns)),
            Self::Sparse(_) => Err(Error::input("a kernel needs its points in a dense array")),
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
