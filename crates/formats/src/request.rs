//! What the caller wants from a file, and what a reader gives back.

use super::number::Number;
use super::sparse::Compressed;
use crate::Dense;
use crate::{Error, Result};

/// A message lists at most this many of an archive's arrays.
const MAX_LISTED: usize = 12;

/// Which parts of a text table are names, not numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Names {
    /// Every cell is a number
    None,
    /// The first row
    Header,
    /// The first column
    Index,
    /// The first row and the first column
    Both,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct ReadOptions<'a> {
    /// Which of an archive's arrays to read.
    pub var: Option<&'a str>,
    /// By default they are recognised.
    pub names: Option<Names>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    /// A square matrix.
    Matrix,
    /// A square matrix whose NaNs are a finding, not bad input.
    Candidate,
    Points,
    /// This many labels.
    Labels(usize),
}

pub(super) struct Request<'a> {
    pub purpose: Purpose,
    pub max_rows: usize,
    pub options: ReadOptions<'a>,
}

pub(super) enum Table<T: Clone + 'static> {
    Dense(Dense<'static, T>),
    Sparse(Compressed<T>),
    /// Only in answer to [`Purpose::Labels`].
    Words(Vec<String>),
}

impl<T: Number> Table<T> {
    pub fn into_dense(self) -> Result<Dense<'static, T>> {
        match self {
            Self::Dense(dense) => Ok(dense),
            Self::Sparse(sparse) => sparse.into_dense(),
            Self::Words(_) => Err(Error::input("it holds words, not numbers")),
        }
    }
}

impl Request<'_> {
    pub fn is_square(&self) -> bool {
        matches!(self.purpose, Purpose::Matrix | Purpose::Candidate)
    }

    /// Readers call this as soon as they know the shape, before they allocate.
    pub fn admit(&self, [rows, columns]: [usize; 2]) -> Result<()> {
        let cause = match self.purpose {
            Purpose::Labels(n) if [rows, columns] == [n, 1] || [rows, columns] == [1, n] => return Ok(()),
            Purpose::Labels(n) if rows.min(columns) <= 1 => {
                format!("there are {} labels for {n} points", rows * columns)
            }
            Purpose::Labels(n) => format!("the array is {rows} × {columns}, but labels are a list of {n}"),
            _ if rows == 0 || columns == 0 => "the matrix is empty".to_owned(),
            Purpose::Matrix if rows != columns => {
                format!("the matrix is {rows} × {columns}, but K must be square; if its rows are points, add --kernel")
            }
            Purpose::Candidate if rows != columns => format!("the matrix is {rows} × {columns}, but must be square"),
            _ => return self.admit_length(rows.max(columns)),
        };
        Err(Error::Input(cause))
    }

    pub fn admit_length(&self, length: usize) -> Result<()> {
        if length <= self.max_rows {
            return Ok(());
        }
        Err(Error::Input(format!("a size of {length} is past the limit of {} rows or columns", self.max_rows)))
    }

    /// The position of the wanted array among an archive's. `shape` gives the shape of the one at a position.
    pub fn choose(&self, names: &[&str], mut shape: impl FnMut(usize) -> Option<[usize; 2]>) -> Result<usize> {
        let quoted: Vec<String> = names.iter().take(MAX_LISTED).map(|name| format!("{name:?}")).collect();
        let listed = quoted.join(", ") + if names.len() > MAX_LISTED { ", …" } else { "" };
        let cause = match (self.options.var, self.purpose, names.len()) {
            (_, _, 0) => "it holds no arrays".to_owned(),
            (Some(var), ..) => match names.iter().position(|&name| name == var) {
                Some(position) => return Ok(position),
                None => format!("it holds no array named {var:?}, only {listed}"),
            },
            (None, _, 1) => return Ok(0),
            (None, Purpose::Labels(n), count) => {
                let mut fitting = (0..count).filter(|&at| shape(at).is_some_and(|shape| self.admit(shape).is_ok()));
                match (fitting.next(), fitting.next()) {
                    (Some(only), None) => return Ok(only),
                    _ => format!("it holds {listed}, and not exactly one of them is a list of {n} labels"),
                }
            }
            (None, Purpose::Candidate, _) => {
                format!("it holds several arrays; pick one of {listed} with --candidate-var")
            }
            (None, ..) => format!("it holds several arrays; pick one of {listed} with --var"),
        };
        Err(Error::Input(cause))
    }
}
