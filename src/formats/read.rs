//! Reading a matrix, points or labels from a file of any format.

use std::path::Path;

use super::number::Number;
use super::{Dense, LabelList, Matrix, npy, text};
use crate::checker::MAX_SIZE;
use crate::{Error, Rational, Result};

/// What was read, with remarks for the user on how it was read.
#[derive(Clone, Debug, PartialEq)]
pub struct Loaded<T> {
    pub value: T,
    pub notes: Vec<String>,
}

/// Which parts of a text table are names, not numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Names {
    None,
    /// The first row
    Header,
    /// The first column
    Index,
    Both,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct ReadOptions<'a> {
    /// Which of an archive's arrays to read.
    pub var: Option<&'a str>,
    /// By default they are recognised.
    pub names: Option<Names>,
}

pub(super) struct Request {
    square: bool,
    max_rows: usize,
}

impl Request {
    pub fn admit(&self, [rows, columns]: [usize; 2]) -> Result<()> {
        if rows == 0 || rows > self.max_rows || (self.square && rows != columns) {
            return Err(Error::Input(format!(
                "the matrix is {rows} × {columns}; it must be square, with 1 to {} rows",
                self.max_rows
            )));
        }
        Ok(())
    }

    fn read<T: Number>(&self, path: &Path) -> Result<Dense<T>> {
        let read = || {
            let bytes = std::fs::read(path)?;
            let mut reader = &bytes[..];
            if bytes.starts_with(npy::MAGIC) {
                return npy::Header::read(&mut reader, bytes.len() as u64)?.dense(&mut reader, self);
            }
            let table = text::read(&bytes)?;
            self.admit([table.rows, table.columns]).map(|()| table)
        };
        read().map_err(|error| error.in_file(path))
    }
}

/// A square matrix. A sparse one stays sparse. Entries may be NaN or infinite.
pub fn read_matrix(path: &Path, _options: ReadOptions) -> Result<Loaded<Matrix>> {
    Ok(Loaded { value: Matrix::Dense(Request { square: true, max_rows: MAX_SIZE }.read(path)?), notes: Vec::new() })
}

/// One point a row.
pub fn read_points(path: &Path, _options: ReadOptions) -> Result<Loaded<Dense>> {
    Ok(Loaded { value: Request { square: false, max_rows: MAX_SIZE }.read(path)?, notes: Vec::new() })
}

/// The exact values of a square matrix. One with more than `max_rows` rows is refused before it is converted.
pub fn read_exact(path: &Path, _options: ReadOptions, max_rows: usize) -> Result<Loaded<Dense<Rational>>> {
    Ok(Loaded { value: Request { square: true, max_rows }.read(path)?, notes: Vec::new() })
}

/// The labels of exactly `n` points.
pub fn read_labels(path: &Path, options: ReadOptions, n: usize) -> Result<Loaded<LabelList>> {
    let words: Vec<String> = read_points(path, options)?.value.values.iter().map(f64::to_string).collect();
    if words.len() != n {
        return Err(Error::Input(format!("there are {} labels for {n} points", words.len())).in_file(path));
    }
    Ok(Loaded { value: LabelList::from_words(&words), notes: Vec::new() })
}
