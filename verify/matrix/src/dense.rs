//! A matrix that stores every entry.

use std::borrow::Cow;

use crate::LayoutError;

/// All entries, row by row. They are owned or borrowed.
#[derive(Clone, Debug, PartialEq)]
pub struct Dense<'a, T: Clone = f64> {
    /// The number of rows.
    pub rows: usize,
    /// The number of columns.
    pub columns: usize,
    /// The entry in row i, column j is `values[i * columns + j]`.
    pub values: Cow<'a, [T]>,
}

impl<'a, T: Clone> Dense<'a, T> {
    /// Takes the shape on trust. Whoever relies on it calls [`Self::check_layout`].
    pub fn new(rows: usize, columns: usize, values: impl Into<Cow<'a, [T]>>) -> Self {
        Self { rows, columns, values: values.into() }
    }

    /// The square matrix with these entries.
    pub fn square(values: impl Into<Cow<'a, [T]>>) -> Self {
        let values = values.into();
        let side = values.len().isqrt();
        Self::new(side, side, values)
    }

    /// The same entries, borrowed.
    pub fn view(&self) -> Dense<'_, T> {
        Dense::new(self.rows, self.columns, &self.values[..])
    }

    /// Fails unless the entries fill the shape.
    pub fn check_layout(&self) -> Result<(), LayoutError> {
        let (entries, rows, columns) = (self.values.len(), self.rows, self.columns);
        if rows.checked_mul(columns) == Some(entries) {
            Ok(())
        } else {
            Err(LayoutError::Count { entries, rows, columns })
        }
    }

    /// The entries of row i.
    #[inline]
    pub fn row(&self, i: usize) -> &[T] {
        &self.values[i * self.columns..][..self.columns]
    }

    /// The entry in row i, column j.
    #[inline]
    pub fn get(&self, i: usize, j: usize) -> &T {
        &self.values[i * self.columns + j]
    }
}
