//! Sparse matrices as files hold them: any shape, any order, and perhaps with repeated entries.

use std::mem::take;

use super::limits::{reserve, zeros};
use super::number::Number;
use crate::Dense;
use crate::{Error, Result, Sparse};

/// Compressed rows whose columns strictly increase.
pub(super) struct Compressed<T> {
    width: usize,
    starts: Vec<usize>,
    columns: Vec<u32>,
    values: Vec<T>,
    /// How many entries were added to an earlier one in the same place, as SciPy and MATLAB do.
    pub repeats: usize,
}

/// Entries in any order.
#[derive(Default)]
pub(super) struct Triplets<T> {
    pub rows: Vec<u32>,
    pub columns: Vec<u32>,
    pub values: Vec<T>,
}

fn damaged() -> Error {
    Error::input("the sparse matrix's indices do not fit its shape or its values")
}

/// Drops the spare room that MATLAB and SciPy may leave after the last entry.
fn fit<T>(starts: &[usize], lines: usize, indices: &mut Vec<u32>, values: &mut Vec<T>) -> Result<()> {
    if starts.len() != lines + 1
        || starts[0] != 0
        || !starts.is_sorted()
        || starts[lines] > indices.len().min(values.len())
    {
        return Err(damaged());
    }
    indices.truncate(starts[lines]);
    values.truncate(starts[lines]);
    Ok(())
}

impl<T: Number> Compressed<T> {
    pub fn from_rows(shape: [usize; 2], starts: Vec<usize>, mut columns: Vec<u32>, mut values: Vec<T>) -> Result<Self> {
        fit(&starts, shape[0], &mut columns, &mut values)?;
        if columns.iter().any(|&j| j as usize >= shape[1]) {
            return Err(damaged());
        }
        let mut matrix = Self { width: shape[1], starts, columns, values, repeats: 0 };
        if !matrix.starts.windows(2).all(|span| matrix.columns[span[0]..span[1]].is_sorted_by(|a, b| a < b)) {
            matrix.sort_and_merge();
        }
        Ok(matrix)
    }

    pub fn from_columns(shape: [usize; 2], starts: Vec<usize>, mut rows: Vec<u32>, mut values: Vec<T>) -> Result<Self> {
        fit(&starts, shape[1], &mut rows, &mut values)?;
        let mut columns = Vec::new();
        reserve(&mut columns, rows.len())?;
        (0..).zip(&starts[1..]).for_each(|(j, &end)| columns.resize(end, j));
        Self::from_triplets(shape, Triplets { rows, columns, values })
    }

    pub fn from_triplets(shape: [usize; 2], Triplets { rows, columns, values }: Triplets<T>) -> Result<Self> {
        if rows.len() != values.len() || columns.len() != values.len() || rows.iter().any(|&i| i as usize >= shape[0]) {
            return Err(damaged());
        }
        // A counting sort. `starts[i + 1]` is row i's next free place, and so ends as the start of row i + 1.
        let mut starts: Vec<usize> = zeros(shape[0] + 1)?;
        rows.iter().for_each(|&i| starts[i as usize + 1] += 1);
        starts.iter_mut().fold(0, |total, count| total + std::mem::replace(count, total));
        let (mut sorted_columns, mut sorted_values) = (zeros(rows.len())?, T::zeros(rows.len())?);
        for ((i, j), value) in rows.into_iter().zip(columns).zip(values) {
            let next = &mut starts[i as usize + 1];
            (sorted_columns[*next], sorted_values[*next]) = (j, value);
            *next += 1;
        }
        Self::from_rows(shape, starts, sorted_columns, sorted_values)
    }

    fn sort_and_merge(&mut self) {
        let (mut row, mut kept) = (Vec::new(), 0);
        for i in 0..self.starts.len() - 1 {
            let span = self.starts[i]..self.starts[i + 1];
            row.extend(span.map(|at| (self.columns[at], take(&mut self.values[at]))));
            row.sort_by_key(|&(j, _)| j);
            self.starts[i] = kept;
            for (j, value) in row.drain(..) {
                if kept > self.starts[i] && self.columns[kept - 1] == j {
                    self.values[kept - 1] += value;
                } else {
                    (self.columns[kept], self.values[kept]) = (j, value);
                    kept += 1;
                }
            }
        }
        self.repeats = self.values.len() - kept;
        self.starts.pop();
        self.starts.push(kept);
        self.columns.truncate(kept);
        self.values.truncate(kept);
    }

    pub fn noting_repeats(self, notes: &mut Vec<String>) -> Self {
        if self.repeats > 0 {
            notes.push(format!("entries in the same place were added together ({} repeats)", self.repeats));
        }
        self
    }

    pub fn into_square(self) -> Result<Sparse<T>> {
        Ok(Sparse::new(self.starts, self.columns, self.values)?)
    }

    pub fn into_dense(mut self) -> Result<Dense<'static, T>> {
        let (rows, columns) = (self.starts.len() - 1, self.width);
        let mut values = T::zeros(rows.saturating_mul(columns))?;
        for (i, span) in self.starts.windows(2).enumerate() {
            (span[0]..span[1])
                .for_each(|at| values[i * columns + self.columns[at] as usize] = take(&mut self.values[at]));
        }
        Ok(Dense::new(rows, columns, values))
    }
}
