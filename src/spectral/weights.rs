//! A square matrix whose entries are all at hand, dense or sparse.

use std::borrow::Cow;

use rayon::prelude::*;

use crate::checker::affinity::Source;
use crate::{Affinity, Diagonal, Error, Monitor, Result, Sparse, memory};

/// The side of the tiles in which a dense matrix is compared with its transpose.
const TILE: usize = 32;

#[derive(Clone, Debug)]
pub enum Weights<'a> {
    /// All n² entries, row by row.
    Dense(Cow<'a, [f64]>),
    Sparse(Cow<'a, Sparse<f64>>),
}

impl<'a> From<&'a Sparse<f64>> for Weights<'a> {
    fn from(matrix: &'a Sparse<f64>) -> Self {
        Self::Sparse(Cow::Borrowed(matrix))
    }
}

impl From<Sparse<f64>> for Weights<'_> {
    fn from(matrix: Sparse<f64>) -> Self {
        Self::Sparse(Cow::Owned(matrix))
    }
}

impl<'a> Weights<'a> {
    /// K, with its diagonal treated. A kernel's matrix is formed, and a sparse K stays sparse.
    pub fn of(affinity: &'a Affinity, monitor: &Monitor) -> Result<Self> {
        affinity.check_entries()?;
        let n = affinity.n();
        let is_kept = affinity.diagonal() == Diagonal::Keep;
        match affinity.source() {
            Source::Dense(values) if is_kept => Ok(Self::Dense(Cow::Borrowed(values))),
            Source::Sparse(matrix) if is_kept => Ok(matrix.as_ref().into()),
            Source::Sparse(matrix) => Ok(Weights::from(matrix.as_ref()).map(|i, j, w| if i == j { 0.0 } else { w })),
            Source::Dense(_) | Source::Kernel(_) => {
                let bytes = 8.0 * (n as f64).powi(2);
                if 2.0 * bytes > memory::budget() as f64 {
                    let size = memory::readable(bytes);
                    return Err(Error::Input(format!(
                        "this needs all of K, which for {n} points takes {size} a copy; the l2 projection does not"
                    )));
                }
                monitor.begin("forming K", n);
                let mut values = vec![0.0; n * n];
                values.par_chunks_mut(n).enumerate().try_for_each(|(i, row)| {
                    row.iter_mut().enumerate().for_each(|(j, k)| *k = affinity.entry(i, j));
                    monitor.advance(1)
                })?;
                Ok(Self::Dense(values.into()))
            }
        }
    }

    pub fn n(&self) -> usize {
        match self {
            Self::Dense(values) => values.len().isqrt(),
            Self::Sparse(matrix) => matrix.n(),
        }
    }

    /// The column and value of each non-zero entry of row i.
    pub fn row(&self, i: usize) -> impl Iterator<Item = (usize, f64)> {
        let (columns, values) = match self {
            Self::Dense(values) => (None, &values[i * self.n()..][..self.n()]),
            Self::Sparse(matrix) => (Some(matrix.row(i).0), matrix.row(i).1),
        };
        let column = move |at: usize| columns.map_or(at, |columns| columns[at] as usize);
        values.iter().enumerate().filter(|(_, w)| **w != 0.0).map(move |(at, &w)| (column(at), w))
    }

    /// The row, column and value of each non-zero entry.
    pub fn entries(&self) -> impl Iterator<Item = (usize, usize, f64)> {
        (0..self.n()).flat_map(move |i| self.row(i).map(move |(j, w)| (i, j, w)))
    }

    /// All n² entries, row by row.
    pub fn into_dense(self) -> Vec<f64> {
        match self {
            Self::Dense(values) => values.into_owned(),
            Self::Sparse(matrix) => matrix.to_dense(),
        }
    }

    pub fn row_sums(&self) -> Vec<f64> {
        (0..self.n()).into_par_iter().map(|i| self.row(i).fold(0.0, |sum, (_, w)| sum + w)).collect()
    }

    /// The first negative entry.
    pub fn negative_entry(&self) -> Option<(usize, usize, f64)> {
        self.entries().find(|entry| entry.2 < 0.0)
    }

    /// Replaces each non-zero entry by `change(row, column, value)`.
    pub fn map(&self, change: impl Fn(usize, usize, f64) -> f64 + Sync) -> Weights<'static> {
        let change = &change;
        self.with_rows(self.n(), |i| self.row(i).map(move |(j, w)| (j, change(i, j, w))))
    }

    /// The rows and columns listed, which must be in rising order.
    pub fn restrict(&self, kept: &[usize]) -> Weights<'static> {
        let mut position = vec![None; self.n()];
        kept.iter().enumerate().for_each(|(new, &old)| position[old] = Some(new));
        self.with_rows(kept.len(), |i| self.row(kept[i]).filter_map(|(j, w)| Some((position[j]?, w))))
    }

    /// Another matrix that is stored as this one is. Each row must list its columns in rising order.
    pub fn with_rows<R>(&self, n: usize, row: impl Fn(usize) -> R + Sync) -> Weights<'static>
    where
        R: IntoIterator<Item = (usize, f64)>,
    {
        match self {
            Self::Dense(_) => Weights::dense_from_rows(n, row),
            Self::Sparse(_) => Weights::sparse_from_rows(n, row),
        }
    }

    fn dense_from_rows<R>(n: usize, row: impl Fn(usize) -> R + Sync) -> Self
    where
        R: IntoIterator<Item = (usize, f64)>,
    {
        let mut values = vec![0.0; n * n];
        values.par_chunks_mut(n).enumerate().for_each(|(i, line)| row(i).into_iter().for_each(|(j, w)| line[j] = w));
        Self::Dense(values.into())
    }

    /// Each row must list its columns in rising order. Zeros are dropped.
    pub fn sparse_from_rows<R>(n: usize, mut row: impl FnMut(usize) -> R) -> Self
    where
        R: IntoIterator<Item = (usize, f64)>,
    {
        let (mut starts, mut columns, mut values) = (vec![0], Vec::new(), Vec::new());
        for i in 0..n {
            for (j, w) in row(i).into_iter().filter(|entry| entry.1 != 0.0) {
                columns.push(j as u32);
                values.push(w);
            }
            starts.push(values.len());
        }
        Sparse::new(starts, columns, values).expect("the columns rise").into()
    }

    pub fn is_symmetric(&self) -> bool {
        let n = self.n();
        match self {
            Self::Dense(values) => (0..n.div_ceil(TILE)).into_par_iter().all(|tile| {
                let rows = tile * TILE..n.min((tile + 1) * TILE);
                (0..rows.end).all(|j| rows.clone().all(|i| values[i * n + j] == values[j * n + i]))
            }),
            Self::Sparse(matrix) => {
                (0..n).into_par_iter().all(|i| self.row(i).all(|(j, w)| matrix.get(j, i) == Some(&w)))
            }
        }
    }

    /// (W + Wᵀ)/2.
    pub fn symmetric_part(&self) -> Weights<'static> {
        let n = self.n();
        if let Self::Dense(values) = self {
            return Weights::dense_from_rows(n, |i| {
                (0..n).map(move |j| (j, values[i * n + j].midpoint(values[j * n + i])))
            });
        }
        let mut transposed = vec![Vec::new(); n];
        self.entries().for_each(|(i, j, w)| transposed[j].push((i, w)));
        Weights::sparse_from_rows(n, |i| {
            let mut both = std::mem::take(&mut transposed[i]);
            both.extend(self.row(i));
            both.sort_by_key(|entry| entry.0);
            let mean = |same: &[(usize, f64)]| (same[0].0, same.iter().map(|entry| entry.1).sum::<f64>() / 2.0);
            both.chunk_by(|a, b| a.0 == b.0).map(mean).collect::<Vec<_>>()
        })
    }
}
