//! What is asked, what is offered as proof, and why an offer can be rejected.

use std::borrow::Cow;

use dsverify_matrix::Matrix;
use serde::{Deserialize, Serialize};

use crate::Kernel;

/// An exact fraction.
pub type Rational = dashu::rational::RBig;

/// The projection of K/γ onto the non-negative matrices with given sums. `K` is a [`Source`], or dense rationals.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem<K> {
    /// K, before its diagonal is treated. An entry of −∞ forbids its pair.
    pub k: K,
    /// What becomes of the pairs (i, i).
    pub diagonal: Diagonal,
    /// What the missing entries of a sparse K mean.
    pub unstored: Unstored,
    /// γ, which is η in DS-D.
    pub scale: Rational,
    /// a, one for each row.
    pub row_sums: Vec<Rational>,
    /// b, one for each column.
    pub column_sums: Vec<Rational>,
}

/// Where K's floats come from. The list is closed, so that no outside code can misreport K to a checker.
#[derive(Clone, Debug)]
pub enum Source<'a> {
    /// They are stored.
    Matrix(Matrix<'a>),
    /// They are computed from points.
    Kernel(Cow<'a, Kernel>),
}

/// What becomes of the diagonal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Diagonal {
    /// K's diagonal is left as it is.
    #[default]
    Keep,
    /// K's diagonal is set to zero; A's is free.
    Zero,
    /// A's diagonal is forced to zero.
    Forbid,
}

/// What the missing entries of a sparse K mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Unstored {
    /// They are zeros, and the answer may use their pairs.
    #[default]
    Zero,
    /// Their pairs are forbidden.
    Forbid,
}

/// Row duals u and column duals v.
#[derive(Clone, Copy, Debug)]
pub struct Duals<'a> {
    /// One for each row.
    pub u: &'a [Rational],
    /// One for each column.
    pub v: &'a [Rational],
}

/// Rows or columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Side {
    Row,
    Column,
}

/// Why a check proved nothing. Rows and columns count from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it all")]
pub enum Rejection {
    #[error("{0}")]
    Malformed(&'static str),
    #[error("the entry in row {row}, column {column} is not a finite number")]
    NotFinite { row: usize, column: usize },
    #[error("the pair in row {row}, column {column} is forbidden")]
    Forbidden { row: usize, column: usize },
    #[error("{side:?} {index} sums to {found}, not to {required}")]
    Sum { side: Side, index: usize, found: Rational, required: Rational },
    #[error("interrupted")]
    Interrupted,
}

impl Diagonal {
    /// Every treatment.
    pub const ALL: [Self; 3] = [Self::Keep, Self::Zero, Self::Forbid];

    /// The name by which users and files know it.
    pub fn name(self) -> &'static str {
        ["keep", "zero", "forbid"][self as usize]
    }

    /// Whether the answer may be non-zero at this pair.
    pub fn allows(self, row: usize, column: usize) -> bool {
        row != column || self != Self::Forbid
    }
}

impl Source<'_> {
    /// The numbers of rows and of columns, or why there is no such matrix.
    pub fn shape(&self) -> Result<[usize; 2], Rejection> {
        match self {
            Self::Matrix(matrix) if matrix.check_layout().is_ok() => Ok(matrix.shape()),
            Self::Matrix(_) => Err(Rejection::Malformed("K's entries or indices do not fit its shape")),
            Self::Kernel(kernel) => kernel.check().map(|()| [kernel.n(), kernel.column_points().n()]),
        }
    }
}

impl Problem<Source<'_>> {
    /// K_ij with the diagonal treated, or −∞ for a forbidden pair.
    #[inline]
    pub fn entry(&self, i: usize, j: usize) -> f64 {
        let unstored = if self.unstored == Unstored::Zero { 0.0 } else { f64::NEG_INFINITY };
        match &self.k {
            _ if i == j && self.diagonal == Diagonal::Zero => 0.0,
            _ if i == j && self.diagonal == Diagonal::Forbid => f64::NEG_INFINITY,
            Source::Matrix(Matrix::Dense(dense)) => *dense.get(i, j),
            Source::Matrix(Matrix::Sparse(sparse)) => sparse.get(i, j).copied().unwrap_or(unstored),
            Source::Kernel(kernel) => kernel.entry(i, j),
        }
    }
}

impl<K> Problem<K> {
    /// The conditions on the data. The sums need none beyond these: a feasible matrix shows that they are sound.
    pub(crate) fn check(&self, shape: [usize; 2], duals: Duals) -> Result<(), Rejection> {
        require(shape == [self.row_sums.len(), self.column_sums.len()], "each row and column needs one sum")?;
        require(shape == [duals.u.len(), duals.v.len()], "each row and column needs one dual")?;
        require(self.scale > Rational::ZERO, "the scale must be positive")?;
        require(self.row_sums.iter().any(|sum| *sum > Rational::ZERO), "some row's sum must be positive")
    }

    /// Fails unless a matrix with these row and column totals, times `unit`, has the sums a and b.
    pub(crate) fn check_sums<T>(&self, totals: [Vec<T>; 2], unit: &Rational) -> Result<(), Rejection>
    where
        Rational: From<T>,
    {
        let sides = [(Side::Row, &self.row_sums), (Side::Column, &self.column_sums)];
        for (totals, (side, sums)) in totals.into_iter().zip(sides) {
            for (index, (total, required)) in totals.into_iter().zip(sums).enumerate() {
                let found = Rational::from(total) * unit;
                if found != *required {
                    return Err(Rejection::Sum { side, index, found, required: required.clone() });
                }
            }
        }
        Ok(())
    }
}

pub(crate) fn require(holds: bool, otherwise: &'static str) -> Result<(), Rejection> {
    if holds { Ok(()) } else { Err(Rejection::Malformed(otherwise)) }
}
