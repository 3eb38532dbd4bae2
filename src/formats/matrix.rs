//! Matrices as files hold them.

use std::borrow::Cow;

use crate::Sparse;
use crate::checker::affinity::Source;
use crate::checker::float::Candidate;

/// A rectangular array, row by row.
#[derive(Clone, Debug, PartialEq)]
pub struct Dense<T = f64> {
    pub rows: usize,
    pub columns: usize,
    pub values: Vec<T>,
}

/// A square matrix, stored as its file stored it.
#[derive(Clone, Debug, PartialEq)]
pub enum Matrix {
    Dense(Dense),
    Sparse(Sparse<f64>),
}

impl Matrix {
    pub fn n(&self) -> usize {
        match self {
            Self::Dense(dense) => dense.rows,
            Self::Sparse(sparse) => sparse.n(),
        }
    }

    pub fn as_candidate(&self) -> Candidate<'_> {
        match self {
            Self::Dense(dense) => Candidate::Dense(&dense.values),
            Self::Sparse(sparse) => Candidate::Sparse(sparse),
        }
    }

    pub fn into_source(self) -> Source<'static> {
        match self {
            Self::Dense(dense) => Source::Dense(Cow::Owned(dense.values)),
            Self::Sparse(sparse) => Source::Sparse(Cow::Owned(sparse)),
        }
    }
}
