//! All of a problem but its scale: K, the pairs that the answer may use, and the sums that it must have.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use dashu::integer::UBig;
use dsverify_reference::Problem;
pub use dsverify_reference::{Kernel, Similarity, Source, Unstored};
use rayon::prelude::*;

use crate::float::{KernelIndex, entries_of};
use crate::limits::{check_entry, check_shape, check_size, check_square};
use crate::{
    Dense, Diagonal, Error, Eta, MAX_MAGNITUDE, MAX_SIZE, Marginals, Matrix, Monitor, Rational, Sparse, Weights,
};

/// The matrix K, with the treatment of its diagonal and the answer's sums. An entry of −∞ forbids its pair.
///
/// In DS-D, K is square and every sum is n. A transport problem has any shape and any [`Weights`], and K is minus
/// its cost. Its regulariser takes the place of η.
#[derive(Clone, Debug)]
pub struct Affinity<'a> {
    source: Source<'a>,
    /// −1 if a dense matrix of costs is stored, which saves a copy, and otherwise 1.
    sign: f64,
    diagonal: Diagonal,
    unstored: Unstored,
    marginals: Marginals,
    /// The pairs of a feasible matrix, once one has been checked.
    feasible_pairs: OnceLock<Arc<Sparse<()>>>,
    index: Arc<KernelIndex>,
}

impl<'a> Affinity<'a> {
    /// K of DS-D. Checks the shape. Every scan checks the entries as it reads them; other readers call
    /// [`Self::check_entries`].
    pub fn new(source: Source<'a>, diagonal: Diagonal) -> Result<Self, Error> {
        if let Source::Matrix(Matrix::Dense(dense)) = &source {
            check_square(dense)?;
        }
        let [n, columns] = shape_of(&source)?;
        if n != columns {
            return Err(Error::Malformed(format!("the matrix is {n} × {columns}, but K must be square")));
        }
        check_size(n, diagonal)?;
        Ok(Self::unchecked(source, diagonal, Marginals::doubly_stochastic(n)))
    }

    /// K of a transport problem.
    pub fn transport(source: Source<'a>, diagonal: Diagonal, weights: Weights) -> Result<Self, Error> {
        let shape = shape_of(&source)?;
        check_shape(shape, diagonal)?;
        Ok(Self::unchecked(source, diagonal, Marginals::weighted(shape, weights)?))
    }

    /// The transport problem with these costs, of which +∞ forbids its pair.
    pub fn of_costs(costs: impl Into<Matrix<'a>>, diagonal: Diagonal, weights: Weights) -> Result<Self, Error> {
        let (stored, sign) = match costs.into() {
            Matrix::Sparse(sparse) => (sparse.map(|cost| -cost).into(), 1.0),
            dense => (dense, -1.0),
        };
        Ok(Self { sign, ..Self::transport(Source::Matrix(stored), diagonal, weights)? })
    }

    fn unchecked(source: Source<'a>, diagonal: Diagonal, marginals: Marginals) -> Self {
        let (feasible_pairs, index) = Default::default();
        Self { source, sign: 1.0, diagonal, unstored: Unstored::Zero, marginals, feasible_pairs, index }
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

    /// Says what the missing entries of a sparse K mean. By default they are zeros.
    pub fn with_unstored(self, unstored: Unstored) -> Self {
        let unstored = if self.as_sparse().is_some() { unstored } else { Unstored::Zero };
        Self { unstored, feasible_pairs: OnceLock::new(), ..self }
    }

    /// The same entries, borrowed, with another treatment of the diagonal.
    pub fn with_diagonal(&self, diagonal: Diagonal) -> Result<Affinity<'_>, Error> {
        check_shape(self.shape(), diagonal)?;
        Ok(Affinity { diagonal, ..self.borrowed() })
    }

    /// The same entries, borrowed, with other sums. Without weights they are those of DS-D.
    pub fn with_weights(&self, weights: Option<Weights>) -> Result<Affinity<'_>, Error> {
        let marginals = match weights {
            Some(weights) => Marginals::weighted(self.shape(), weights)?,
            None => Affinity::new(self.borrowed().source, self.diagonal)?.marginals,
        };
        Ok(Affinity { marginals, ..self.borrowed() })
    }

    /// The same problem with a kernel's entries stored, at eight bytes a pair. There is none if K is no kernel.
    pub fn formed(&self, monitor: &Monitor) -> Result<Option<Affinity<'static>>, Error> {
        let Some(kernel) = self.as_kernel() else { return Ok(None) };
        let source = Source::Matrix(Dense::new(self.n(), self.shape()[1], entries_of(kernel, monitor)?).into());
        Ok(Some(Affinity::unchecked(source, self.diagonal, self.marginals.clone())))
    }

    fn borrowed(&self) -> Affinity<'_> {
        let source = match &self.source {
            Source::Matrix(matrix) => Source::Matrix(matrix.view()),
            Source::Kernel(kernel) => Source::Kernel(Cow::Borrowed(kernel)),
        };
        let (marginals, index) = (self.marginals.clone(), self.index.clone());
        Affinity { source, marginals, index, feasible_pairs: OnceLock::new(), ..*self }
    }

    /// The problem at the scale η, as the reference checker takes it.
    pub fn problem(&self, eta: Eta) -> Problem<Source<'_>> {
        let k = match self.as_dense().filter(|_| self.sign < 0.0) {
            Some(costs) => {
                let entries: Vec<f64> = costs.iter().map(|cost| -cost).collect();
                Source::Matrix(Dense::new(self.n(), self.shape()[1], entries).into())
            }
            None => self.borrowed().source,
        };
        let scale = Rational::try_from(eta.get()).expect("eta is finite");
        let [row_sums, column_sums] = self.marginals.exact();
        Problem { k, diagonal: self.diagonal, unstored: self.unstored, scale, row_sums, column_sums }
    }

    /// The number of rows. In DS-D it is that of the columns too.
    #[inline]
    pub fn n(&self) -> usize {
        self.shape()[0]
    }

    /// The numbers of rows and of columns.
    #[inline]
    pub fn shape(&self) -> [usize; 2] {
        self.marginals.shape()
    }

    /// The sums that the answer must have.
    pub fn marginals(&self) -> &Marginals {
        &self.marginals
    }

    /// Whether the sums are weights, and not those of DS-D.
    pub fn is_transport(&self) -> bool {
        self.marginals.weights().is_some()
    }

    /// The entries as they are stored: before the diagonal is treated, and to be multiplied by [`Self::sign`].
    pub fn source(&self) -> &Source<'a> {
        &self.source
    }

    /// −1 if the stored entries are dense costs, and otherwise 1.
    #[inline]
    pub fn sign(&self) -> f64 {
        self.sign
    }

    /// The entries of [`Self::source`] row by row, if all are stored.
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

    pub(crate) fn index(&self) -> &KernelIndex {
        &self.index
    }

    /// The treatment of the diagonal.
    pub fn diagonal(&self) -> Diagonal {
        self.diagonal
    }

    /// What the missing entries of a sparse K mean.
    pub fn unstored(&self) -> Unstored {
        self.unstored
    }

    /// K_ij. The diagonal reads as zero unless it is kept, and any other forbidden pair as −∞.
    #[inline]
    pub fn entry(&self, i: usize, j: usize) -> f64 {
        match &self.source {
            _ if i == j && self.diagonal != Diagonal::Keep => 0.0,
            Source::Matrix(Matrix::Dense(dense)) => self.sign * dense.get(i, j),
            Source::Matrix(Matrix::Sparse(sparse)) => match sparse.get(i, j) {
                None if self.unstored == Unstored::Forbid => f64::NEG_INFINITY,
                stored => stored.copied().unwrap_or(0.0),
            },
            Source::Kernel(kernel) => kernel.entry(i, j),
        }
    }

    /// Whether the answer may be non-zero at this pair.
    #[inline]
    pub fn allows(&self, i: usize, j: usize) -> bool {
        self.diagonal.allows(i, j) && (self.as_kernel().is_some() || self.entry(i, j) != f64::NEG_INFINITY)
    }

    /// Every [`Self::entry`], row by row.
    pub fn to_dense(&self) -> Vec<f64> {
        (0..self.n()).flat_map(|i| (0..self.shape()[1]).map(move |j| self.entry(i, j))).collect()
    }

    /// Fails on the first stored entry that is not finite, or is too large.
    pub fn check_entries(&self) -> Result<(), Error> {
        self.first_fault(|k| k.abs() <= MAX_MAGNITUDE).map_or(Ok(()), |(row, column, k)| {
            check_entry(row, column, k, self.sign).and(Err(Error::Masked { row, column }))
        })
    }

    /// As [`Self::check_entries`], but an entry may forbid its pair.
    pub fn check_entries_or_masks(&self) -> Result<(), Error> {
        let fault = self.first_fault(|k| (k.abs() <= MAX_MAGNITUDE) | (k == f64::NEG_INFINITY));
        fault.map_or(Ok(()), |(i, j, k)| check_entry(i, j, k, if self.is_transport() { -1.0 } else { 1.0 }))
    }

    fn first_fault(&self, is_valid: impl Fn(f64) -> bool + Sync) -> Option<(usize, usize, f64)> {
        match &self.source {
            Source::Matrix(Matrix::Dense(dense)) => {
                // A fold without an early exit vectorises.
                let is_faulty = |row: &[f64]| !row.iter().fold(true, |all, k| all & is_valid(self.sign * k));
                let i = dense.values.par_chunks(dense.columns).with_min_len(128).position_first(is_faulty)?;
                (0..).zip(dense.row(i)).map(|(j, k)| (i, j, self.sign * k)).find(|entry| !is_valid(entry.2))
            }
            Source::Matrix(Matrix::Sparse(sparse)) => {
                sparse.entries().map(|(i, j, &k)| (i, j, k)).find(|entry| !is_valid(entry.2))
            }
            Source::Kernel(_) => None,
        }
    }

    /// Checks that a matrix, in whole numbers of [`Marginals::unit`], is feasible. If so, the problem has an optimum,
    /// and this is remembered. No bound is proved without one.
    pub fn accept_feasible(&self, counts: &Sparse<UBig>) -> bool {
        if counts.shape() != self.shape() || counts.check_layout().is_err() {
            return false;
        }
        let mut totals = vec![UBig::ZERO; self.marginals.nodes()];
        for (i, j, count) in counts.entries() {
            totals[i] += count;
            totals[self.n() + j] += count;
        }
        let is_feasible = totals.iter().enumerate().all(|(node, total)| total == self.marginals.count(node))
            && counts.entries().fold(true, |all, (i, j, _)| all & self.allows(i, j));
        if is_feasible {
            self.feasible_pairs.get_or_init(|| Arc::new(counts.map(|_| ())));
        }
        is_feasible
    }

    /// The pairs of the matrix that [`Self::accept_feasible`] accepted.
    pub fn feasible_pairs(&self) -> Option<&Sparse<()>> {
        self.feasible_pairs.get().map(Arc::as_ref)
    }
}

fn shape_of(source: &Source) -> Result<[usize; 2], Error> {
    match source {
        Source::Kernel(kernel) if kernel.points.shape()[1] > MAX_SIZE => {
            Err(Error::Malformed(format!("the points have more than the limit of {MAX_SIZE} coordinates")))
        }
        _ => Ok(source.shape()?),
    }
}
