//! A matrix in compressed rows (CSR).

use crate::{Components, LayoutError};

/// A matrix that stores some of its entries. Each row's columns strictly increase.
#[derive(Clone, Debug, PartialEq)]
pub struct Sparse<T> {
    width: usize,
    starts: Vec<usize>,
    columns: Vec<u32>,
    values: Vec<T>,
}

impl<T> Sparse<T> {
    /// A square matrix. Row i holds the entries `starts[i]..starts[i + 1]`.
    pub fn new(starts: Vec<usize>, columns: Vec<u32>, values: Vec<T>) -> Result<Self, LayoutError> {
        Self::with_width(starts.len().saturating_sub(1), starts, columns, values)
    }

    /// As [`Self::new`], for a matrix with `width` columns.
    pub fn with_width(
        width: usize,
        starts: Vec<usize>,
        columns: Vec<u32>,
        values: Vec<T>,
    ) -> Result<Self, LayoutError> {
        let matrix = Self { width, starts, columns, values };
        matrix.check_layout().map(|()| matrix)
    }

    /// As [`Self::with_width`], for arrays that are in order by construction. Only a debug build checks them.
    pub fn from_sorted(width: usize, starts: Vec<usize>, columns: Vec<u32>, values: Vec<T>) -> Self {
        let matrix = Self { width, starts, columns, values };
        debug_assert_eq!(matrix.check_layout(), Ok(()));
        matrix
    }

    /// The matrix whose row i has the `(column, value)` pairs of `row(i)`, which must be in rising order.
    pub fn from_rows<R>([rows, width]: [usize; 2], mut row: impl FnMut(usize) -> R) -> Self
    where
        R: IntoIterator<Item = (usize, T)>,
    {
        let (mut starts, mut columns, mut values) = (vec![0], Vec::new(), Vec::new());
        for i in 0..rows {
            for (j, value) in row(i) {
                columns.push(j as u32);
                values.push(value);
            }
            starts.push(values.len());
        }
        Self::with_width(width, starts, columns, values).expect("each row's columns rise")
    }

    /// The n × n matrix that stores the entries for which `entry(row, column)` gives a value.
    pub fn from_fn(n: usize, mut entry: impl FnMut(usize, usize) -> Option<T>) -> Self {
        Self::from_rows([n, n], |i| (0..n).filter_map(|j| Some((j, entry(i, j)?))).collect::<Vec<_>>())
    }

    /// Fails unless the rows span the entries, and each row's columns rise within the width.
    pub fn check_layout(&self) -> Result<(), LayoutError> {
        let Self { width, starts, columns, values } = self;
        let spans_entries = starts.first() == Some(&0) && starts.last() == Some(&values.len()) && starts.is_sorted();
        let row_is_valid = |i| {
            let (row, _) = self.row(i);
            row.is_sorted_by(|a, b| a < b) && row.last().is_none_or(|&j| (j as usize) < *width)
        };
        let is_valid = spans_entries && columns.len() == values.len() && (0..self.n()).all(row_is_valid);
        if is_valid { Ok(()) } else { Err(LayoutError::Indices) }
    }

    /// The number of rows.
    pub fn n(&self) -> usize {
        self.starts.len() - 1
    }

    /// The numbers of rows and of columns.
    pub fn shape(&self) -> [usize; 2] {
        [self.n(), self.width]
    }

    /// The number of stored entries.
    pub fn nonzeros(&self) -> usize {
        self.values.len()
    }

    /// The columns and values that row i stores.
    #[inline]
    pub fn row(&self, i: usize) -> (&[u32], &[T]) {
        let span = self.starts[i]..self.starts[i + 1];
        (&self.columns[span.clone()], &self.values[span])
    }

    /// Where the entry in row i, column j lies among all stored entries.
    #[inline]
    pub fn position(&self, i: usize, j: usize) -> Option<usize> {
        self.row(i).0.binary_search(&(j as u32)).ok().map(|offset| self.starts[i] + offset)
    }

    /// The entry in row i, column j, if it is stored.
    #[inline]
    pub fn get(&self, i: usize, j: usize) -> Option<&T> {
        self.position(i, j).map(|at| &self.values[at])
    }

    /// Every stored `(row, column, value)`, row by row.
    pub fn entries(&self) -> impl Iterator<Item = (usize, usize, &T)> {
        (0..self.n()).flat_map(move |i| {
            let (columns, values) = self.row(i);
            columns.iter().zip(values).map(move |(&j, value)| (i, j as usize, value))
        })
    }

    /// `(starts, columns, values)`.
    pub fn parts(&self) -> (&[usize], &[u32], &[T]) {
        (&self.starts, &self.columns, &self.values)
    }

    /// As [`Self::parts`], but owned.
    pub fn into_parts(self) -> (Vec<usize>, Vec<u32>, Vec<T>) {
        (self.starts, self.columns, self.values)
    }

    /// The stored values, row by row, to be changed in place.
    pub fn values_mut(&mut self) -> &mut [T] {
        &mut self.values
    }

    /// The same pattern with other values.
    pub fn map<U>(&self, convert: impl FnMut(&T) -> U) -> Sparse<U> {
        let values = self.values.iter().map(convert).collect();
        Sparse { width: self.width, starts: self.starts.clone(), columns: self.columns.clone(), values }
    }

    /// For a square matrix, the components of the undirected graph with an edge for each stored entry.
    pub fn components(&self) -> Components {
        let mut components = Components::new(self.n());
        for i in 0..self.n() {
            if components.count() == 1 {
                break;
            }
            for &j in self.row(i).0 {
                components.join(i, j as usize);
            }
        }
        components
    }
}

impl<T: Clone + Default> Sparse<T> {
    /// All entries, row by row.
    pub fn to_dense(&self) -> Vec<T> {
        let mut dense = vec![T::default(); self.n() * self.width];
        for (i, j, value) in self.entries() {
            dense[i * self.width + j] = value.clone();
        }
        dense
    }
}
