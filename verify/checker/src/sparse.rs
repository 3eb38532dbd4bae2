use serde::{Deserialize, Serialize};

use crate::{Components, Error};

/// A square matrix in compressed rows. Each row's columns strictly increase.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sparse<T> {
    pub(crate) starts: Vec<usize>,
    pub(crate) columns: Vec<u32>,
    pub(crate) values: Vec<T>,
}

impl<T> Sparse<T> {
    /// Row i holds the entries `starts[i]..starts[i + 1]`.
    pub fn new(starts: Vec<usize>, columns: Vec<u32>, values: Vec<T>) -> Result<Self, Error> {
        let matrix = Self { starts, columns, values };
        matrix.check_layout().map(|()| matrix)
    }

    pub(crate) fn check_layout(&self) -> Result<(), Error> {
        let Self { starts, columns, values } = self;
        let spans_entries = starts.first() == Some(&0) && starts.last() == Some(&values.len());
        let row_is_valid = |i| {
            let (row, _) = self.row(i);
            row.is_sorted_by(|a, b| a < b) && row.last().is_none_or(|&j| (j as usize) < self.n())
        };
        if spans_entries && starts.is_sorted() && columns.len() == values.len() && (0..self.n()).all(row_is_valid) {
            return Ok(());
        }
        Err(Error::Malformed("the sparse matrix's indices are out of order or out of range".into()))
    }

    /// Stores the entries for which `entry(row, column)` gives a value.
    pub fn from_fn(n: usize, mut entry: impl FnMut(usize, usize) -> Option<T>) -> Self {
        let mut matrix = Self { starts: vec![0], columns: Vec::new(), values: Vec::new() };
        for i in 0..n {
            for j in 0..n {
                if let Some(value) = entry(i, j) {
                    matrix.columns.push(j as u32);
                    matrix.values.push(value);
                }
            }
            matrix.starts.push(matrix.values.len());
        }
        matrix
    }

    pub fn n(&self) -> usize {
        self.starts.len() - 1
    }

    /// The number of stored entries.
    pub fn nonzeros(&self) -> usize {
        self.values.len()
    }

    #[inline]
    pub fn row(&self, i: usize) -> (&[u32], &[T]) {
        let span = self.starts[i]..self.starts[i + 1];
        (&self.columns[span.clone()], &self.values[span])
    }

    pub fn get(&self, i: usize, j: usize) -> Option<&T> {
        let (columns, values) = self.row(i);
        columns.binary_search(&(j as u32)).ok().map(|at| &values[at])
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

    pub fn into_parts(self) -> (Vec<usize>, Vec<u32>, Vec<T>) {
        (self.starts, self.columns, self.values)
    }

    pub fn map<U>(&self, convert: impl FnMut(&T) -> U) -> Sparse<U> {
        let values = self.values.iter().map(convert).collect();
        Sparse { starts: self.starts.clone(), columns: self.columns.clone(), values }
    }

    /// The components of the undirected graph with an edge for each stored entry.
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
    /// All n² entries, row by row.
    pub fn to_dense(&self) -> Vec<T> {
        let n = self.n();
        let mut dense = vec![T::default(); n * n];
        for (i, j, value) in self.entries() {
            dense[i * n + j] = value.clone();
        }
        dense
    }
}
