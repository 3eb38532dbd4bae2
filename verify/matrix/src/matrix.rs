//! A matrix that is dense or sparse, and what can be done with either.

use std::borrow::Cow;

use rayon::prelude::*;

use crate::{Dense, LayoutError, Sparse};

/// The side of the tiles in which a dense matrix is compared with its transpose. Two tiles fit in the nearest cache.
const TILE: usize = 32;

/// A dense or a sparse matrix, owned or borrowed. An entry that is not stored is zero.
#[derive(Clone, Debug, PartialEq)]
pub enum Matrix<'a, T: Clone = f64> {
    /// Every entry is stored.
    Dense(Dense<'a, T>),
    /// Some entries are stored.
    Sparse(Cow<'a, Sparse<T>>),
}

impl<'a, T: Clone> Matrix<'a, T> {
    /// The dense, square matrix with these entries, row by row.
    pub fn square(values: impl Into<Cow<'a, [T]>>) -> Self {
        Self::Dense(Dense::square(values))
    }

    /// The same entries, borrowed.
    pub fn view(&self) -> Matrix<'_, T> {
        match self {
            Self::Dense(dense) => dense.view().into(),
            Self::Sparse(sparse) => sparse.as_ref().into(),
        }
    }

    /// Fails unless the arrays make a matrix of this shape.
    pub fn check_layout(&self) -> Result<(), LayoutError> {
        match self {
            Self::Dense(dense) => dense.check_layout(),
            Self::Sparse(sparse) => sparse.check_layout(),
        }
    }

    /// The numbers of rows and of columns.
    pub fn shape(&self) -> [usize; 2] {
        match self {
            Self::Dense(dense) => [dense.rows, dense.columns],
            Self::Sparse(sparse) => sparse.shape(),
        }
    }

    /// The number of rows.
    pub fn n(&self) -> usize {
        self.shape()[0]
    }

    /// The values that are stored, row by row.
    pub fn stored(&self) -> &[T] {
        match self {
            Self::Dense(dense) => &dense.values,
            Self::Sparse(sparse) => sparse.parts().2,
        }
    }

    /// The bytes that the values and their columns take.
    pub fn bytes(&self) -> usize {
        let index = if let Self::Sparse(_) = self { size_of::<u32>() } else { 0 };
        self.stored().len() * (size_of::<T>() + index)
    }

    /// The same entries, copied if they were borrowed.
    pub fn into_owned(self) -> Matrix<'static, T> {
        match self {
            Self::Dense(dense) => Dense::new(dense.rows, dense.columns, dense.values.into_owned()).into(),
            Self::Sparse(sparse) => sparse.into_owned().into(),
        }
    }
}

impl<T: Clone + Default> Matrix<'_, T> {
    /// The entry in row i, column j.
    #[inline]
    pub fn get(&self, i: usize, j: usize) -> T {
        match self {
            Self::Dense(dense) => dense.get(i, j).clone(),
            Self::Sparse(sparse) => sparse.get(i, j).cloned().unwrap_or_default(),
        }
    }

    /// All entries, row by row.
    pub fn into_dense(self) -> Vec<T> {
        match self {
            Self::Dense(dense) => dense.values.into_owned(),
            Self::Sparse(sparse) => sparse.to_dense(),
        }
    }
}

impl Matrix<'_> {
    /// The column and value of each non-zero entry of row i.
    pub fn row(&self, i: usize) -> impl Iterator<Item = (usize, f64)> {
        let (columns, values) = match self {
            Self::Dense(dense) => (None, dense.row(i)),
            Self::Sparse(sparse) => (Some(sparse.row(i).0), sparse.row(i).1),
        };
        let column = move |at: usize| columns.map_or(at, |columns| columns[at] as usize);
        values.iter().enumerate().filter(|(_, value)| **value != 0.0).map(move |(at, &value)| (column(at), value))
    }

    /// The row, column and value of each non-zero entry.
    pub fn entries(&self) -> impl Iterator<Item = (usize, usize, f64)> {
        (0..self.n()).flat_map(move |i| self.row(i).map(move |(j, value)| (i, j, value)))
    }

    /// The sum of each row.
    pub fn row_sums(&self) -> Vec<f64> {
        (0..self.n()).into_par_iter().map(|i| self.row(i).fold(0.0, |sum, (_, value)| sum + value)).collect()
    }

    /// The first negative entry.
    pub fn negative_entry(&self) -> Option<(usize, usize, f64)> {
        self.entries().find(|entry| entry.2 < 0.0)
    }

    /// Replaces each non-zero entry by `change(row, column, value)`.
    pub fn map(&self, change: impl Fn(usize, usize, f64) -> f64 + Sync) -> Matrix<'static> {
        let change = &change;
        self.with_rows(self.shape(), |i| self.row(i).map(move |(j, value)| (j, change(i, j, value))))
    }

    /// The rows and columns listed, which must be in rising order, of a square matrix.
    pub fn restrict(&self, kept: &[usize]) -> Matrix<'static> {
        let mut position = vec![None; self.n()];
        kept.iter().enumerate().for_each(|(new, &old)| position[old] = Some(new));
        self.with_rows([kept.len(); 2], |i| self.row(kept[i]).filter_map(|(j, value)| Some((position[j]?, value))))
    }

    /// Another matrix that is stored as this one is. Each row must list its columns in rising order.
    pub fn with_rows<R>(&self, shape: [usize; 2], row: impl Fn(usize) -> R + Sync) -> Matrix<'static>
    where
        R: IntoIterator<Item = (usize, f64)>,
    {
        if let Self::Sparse(_) = self {
            return Matrix::sparse_from_rows(shape, row);
        }
        let [rows, columns] = shape;
        let mut values = vec![0.0; rows * columns];
        let fill = |(i, line): (usize, &mut [f64])| row(i).into_iter().for_each(|(j, value)| line[j] = value);
        values.par_chunks_mut(columns.max(1)).enumerate().for_each(fill);
        Dense::new(rows, columns, values).into()
    }

    /// Each row must list its columns in rising order. Zeros are dropped.
    pub fn sparse_from_rows<R>(shape: [usize; 2], mut row: impl FnMut(usize) -> R) -> Self
    where
        R: IntoIterator<Item = (usize, f64)>,
    {
        Sparse::from_rows(shape, |i| row(i).into_iter().filter(|entry| entry.1 != 0.0)).into()
    }

    /// Whether the matrix equals its transpose exactly.
    pub fn is_symmetric(&self) -> bool {
        let [n, width] = self.shape();
        match self {
            _ if n != width => false,
            Self::Dense(dense) => (0..n.div_ceil(TILE)).into_par_iter().all(|tile| {
                let rows = tile * TILE..n.min((tile + 1) * TILE);
                let values = &dense.values[..];
                (0..rows.end).all(|j| rows.clone().all(|i| values[i * n + j] == values[j * n + i]))
            }),
            Self::Sparse(sparse) => {
                // If each entry above the diagonal has its image, and there are as many below, those are all.
                let is_mirrored = |i: usize| self.row(i).all(|(j, value)| j < i || sparse.get(j, i) == Some(&value));
                let surplus = |i: usize| self.row(i).map(|(j, _)| j.cmp(&i) as i64).sum::<i64>();
                (0..n).into_par_iter().all(is_mirrored) && (0..n).into_par_iter().map(surplus).sum::<i64>() == 0
            }
        }
    }

    /// (M + Mᵀ)/2, for a square matrix.
    pub fn symmetric_part(&self) -> Matrix<'static> {
        let n = self.n();
        let transposed: Matrix = match self {
            Self::Dense(dense) => {
                let values = &dense.values[..];
                let mean = |i: usize, j: usize| values[i * n + j].midpoint(values[j * n + i]);
                return self.with_rows([n, n], |i| (0..n).map(move |j| (j, mean(i, j))));
            }
            Self::Sparse(sparse) => sparse.transposed().into(),
        };
        Matrix::sparse_from_rows([n, n], |i| {
            let mut both: Vec<(usize, f64)> = transposed.row(i).chain(self.row(i)).collect();
            both.sort_by_key(|entry| entry.0);
            let mean = |same: &[(usize, f64)]| (same[0].0, same.iter().map(|entry| entry.1).sum::<f64>() / 2.0);
            both.chunk_by(|a, b| a.0 == b.0).map(mean).collect::<Vec<_>>()
        })
    }
}
