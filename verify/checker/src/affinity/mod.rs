//! K, and the only ways in which the checker reads it.

mod kernel;
mod scan;

use std::borrow::Cow;

use rayon::prelude::*;

pub use kernel::{Ceilings, Kernel, Similarity};
pub use scan::{Hits, Scanner, Visitor, WORD, prefetch, unsettled};

use crate::problem::{check_entry, check_size};
use crate::{Diagonal, Error, MAX_MAGNITUDE, Sparse};

/// Where K's entries come from. The list is closed, so that no outside code can misreport K to the checker.
#[derive(Clone, Debug)]
pub enum Source<'a> {
    /// All n² entries, row by row.
    Dense(Cow<'a, [f64]>),
    /// Entries that are not stored are zero, and A may use them.
    Sparse(Cow<'a, Sparse<f64>>),
    Kernel(Cow<'a, Kernel>),
}

/// A square matrix K with the treatment of its diagonal.
#[derive(Clone, Debug)]
pub struct Affinity<'a> {
    n: usize,
    source: Source<'a>,
    diagonal: Diagonal,
}

impl<'a> Affinity<'a> {
    /// Checks the shape. Every scan checks the entries as it reads them; other readers call [`Self::check_entries`].
    pub fn new(source: Source<'a>, diagonal: Diagonal) -> Result<Self, Error> {
        let n = match &source {
            Source::Dense(values) if values.len().isqrt().pow(2) != values.len() => {
                return Err(Error::Malformed(format!("{} entries do not make a square matrix", values.len())));
            }
            Source::Dense(values) => values.len().isqrt(),
            Source::Sparse(matrix) => matrix.check_layout().map(|()| matrix.n())?,
            Source::Kernel(kernel) => kernel.check().map(|()| kernel.n())?,
        };
        check_size(n, diagonal).map(|()| Self { n, source, diagonal })
    }

    pub fn dense(values: impl Into<Cow<'a, [f64]>>, diagonal: Diagonal) -> Result<Self, Error> {
        Self::new(Source::Dense(values.into()), diagonal)
    }

    pub fn sparse(matrix: Sparse<f64>, diagonal: Diagonal) -> Result<Self, Error> {
        Self::new(Source::Sparse(Cow::Owned(matrix)), diagonal)
    }

    pub fn kernel(kernel: Kernel, diagonal: Diagonal) -> Result<Self, Error> {
        Self::new(Source::Kernel(Cow::Owned(kernel)), diagonal)
    }

    /// The same entries, borrowed, with another treatment of the diagonal.
    pub fn with_diagonal(&self, diagonal: Diagonal) -> Result<Affinity<'_>, Error> {
        let source = match &self.source {
            Source::Dense(values) => Source::Dense(Cow::Borrowed(values)),
            Source::Sparse(matrix) => Source::Sparse(Cow::Borrowed(matrix)),
            Source::Kernel(kernel) => Source::Kernel(Cow::Borrowed(kernel)),
        };
        check_size(self.n, diagonal).map(|()| Affinity { n: self.n, source, diagonal })
    }

    pub fn n(&self) -> usize {
        self.n
    }

    pub fn source(&self) -> &Source<'a> {
        &self.source
    }

    pub fn diagonal(&self) -> Diagonal {
        self.diagonal
    }

    /// K_ij. The diagonal reads as zero unless it is kept.
    pub fn entry(&self, i: usize, j: usize) -> f64 {
        match &self.source {
            _ if i == j && self.diagonal != Diagonal::Keep => 0.0,
            Source::Dense(values) => values[i * self.n + j],
            Source::Sparse(matrix) => matrix.get(i, j).copied().unwrap_or(0.0),
            Source::Kernel(kernel) => kernel.entry(i, j),
        }
    }

    /// Every [`Self::entry`], row by row.
    pub fn to_dense(&self) -> Vec<f64> {
        (0..self.n).flat_map(|i| (0..self.n).map(move |j| self.entry(i, j))).collect()
    }

    /// Fails on the first stored entry that is not finite, or is too large.
    pub fn check_entries(&self) -> Result<(), Error> {
        match &self.source {
            Source::Dense(values) => {
                let is_faulty = |row: &[f64]| !row.iter().fold(true, |all, k| all & (k.abs() <= MAX_MAGNITUDE));
                let Some(i) = values.par_chunks(self.n).with_min_len(128).position_first(is_faulty) else {
                    return Ok(());
                };
                values[i * self.n..][..self.n].iter().enumerate().try_for_each(|(j, &k)| check_entry(i, j, k))
            }
            Source::Sparse(matrix) => matrix.entries().try_for_each(|(i, j, &k)| check_entry(i, j, k)),
            Source::Kernel(_) => Ok(()),
        }
    }
}
