//! The matrix K of DS-D.

use std::borrow::Cow;

use dsverify_reference::Problem;
pub use dsverify_reference::{Kernel, Similarity, Source};
use rayon::prelude::*;

use crate::limits::{check_entry, check_size, check_square};
use crate::{Diagonal, Error, Eta, MAX_MAGNITUDE, MAX_SIZE, Matrix, Rational, Sparse};

/// A square matrix K with the treatment of its diagonal. A may use the pairs that a sparse K does not store.
#[derive(Clone, Debug)]
pub struct Affinity<'a> {
    n: usize,
    source: Source<'a>,
    diagonal: Diagonal,
}

impl<'a> Affinity<'a> {
    /// Checks the shape. Every scan checks the entries as it reads them; other readers call [`Self::check_entries`].
    pub fn new(source: Source<'a>, diagonal: Diagonal) -> Result<Self, Error> {
        if let Source::Matrix(Matrix::Dense(dense)) = &source {
            check_square(dense)?;
        }
        let [n, columns] = source.shape()?;
        if let Source::Kernel(kernel) = &source
            && kernel.points.shape()[1] > MAX_SIZE
        {
            return Err(Error::Malformed(format!("the points have more than the limit of {MAX_SIZE} coordinates")));
        }
        if n != columns {
            return Err(Error::Malformed(format!("the matrix is {n} × {columns}, but K must be square")));
        }
        check_size(n, diagonal).map(|()| Self { n, source, diagonal })
    }

    /// K from any matrix: dense, sparse, or nalgebra's `&DMatrix`.
    pub fn matrix(matrix: impl Into<Matrix<'a>>, diagonal: Diagonal) -> Result<Self, Error> {
        Self::new(Source::Matrix(matrix.into()), diagonal)
    }

    /// K from all n² entries, row by row.
    pub fn dense(values: impl Into<Cow<'a, [f64]>>, diagonal: Diagonal) -> Result<Self, Error> {
        Self::matrix(Matrix::square(values), diagonal)
    }

    /// K from compressed rows.
    pub fn sparse(matrix: Sparse<f64>, diagonal: Diagonal) -> Result<Self, Error> {
        Self::matrix(matrix, diagonal)
    }

    /// K from points. Its entries are computed when they are needed.
    pub fn kernel(kernel: Kernel, diagonal: Diagonal) -> Result<Self, Error> {
        Self::new(Source::Kernel(Cow::Owned(kernel)), diagonal)
    }

    /// The same entries, borrowed, with another treatment of the diagonal.
    pub fn with_diagonal(&self, diagonal: Diagonal) -> Result<Affinity<'_>, Error> {
        check_size(self.n, diagonal).map(|()| Affinity { n: self.n, source: self.borrowed_source(), diagonal })
    }

    /// DS-D(K, η) as a case of the general problem.
    pub fn problem(&self, eta: Eta) -> Problem<Source<'_>> {
        let eta = Rational::try_from(eta.get()).expect("eta is finite");
        Problem::doubly_stochastic(self.borrowed_source(), self.n, eta, self.diagonal)
    }

    fn borrowed_source(&self) -> Source<'_> {
        match &self.source {
            Source::Matrix(matrix) => Source::Matrix(matrix.view()),
            Source::Kernel(kernel) => Source::Kernel(Cow::Borrowed(kernel)),
        }
    }

    /// The number of rows, and of columns.
    pub fn n(&self) -> usize {
        self.n
    }

    /// The entries, before the diagonal is treated.
    pub fn source(&self) -> &Source<'a> {
        &self.source
    }

    /// The entries row by row, before the diagonal is treated, if all are stored.
    pub fn as_dense(&self) -> Option<&[f64]> {
        if let Source::Matrix(Matrix::Dense(dense)) = &self.source { Some(&dense.values) } else { None }
    }

    /// The stored entries, before the diagonal is treated, if K is sparse.
    pub fn as_sparse(&self) -> Option<&Sparse<f64>> {
        if let Source::Matrix(Matrix::Sparse(sparse)) = &self.source { Some(sparse) } else { None }
    }

    /// The points and their similarity, if K comes from a kernel.
    pub fn as_kernel(&self) -> Option<&Kernel> {
        if let Source::Kernel(kernel) = &self.source { Some(kernel) } else { None }
    }

    /// The treatment of the diagonal.
    pub fn diagonal(&self) -> Diagonal {
        self.diagonal
    }

    /// K_ij. The diagonal reads as zero unless it is kept.
    #[inline]
    pub fn entry(&self, i: usize, j: usize) -> f64 {
        match &self.source {
            _ if i == j && self.diagonal != Diagonal::Keep => 0.0,
            Source::Matrix(matrix) => matrix.get(i, j),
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
            Source::Matrix(Matrix::Dense(dense)) => {
                // A fold without an early exit vectorises.
                let is_faulty = |row: &[f64]| !row.iter().fold(true, |all, k| all & (k.abs() <= MAX_MAGNITUDE));
                let Some(i) = dense.values.par_chunks(self.n).with_min_len(128).position_first(is_faulty) else {
                    return Ok(());
                };
                dense.row(i).iter().enumerate().try_for_each(|(j, &k)| check_entry(i, j, k))
            }
            Source::Matrix(Matrix::Sparse(sparse)) => sparse.entries().try_for_each(|(i, j, &k)| check_entry(i, j, k)),
            Source::Kernel(_) => Ok(()),
        }
    }
}
