//! Making a [`Sparse`] of entries as files hold them: in any order, and perhaps repeated.

use std::mem::take;

use crate::limits::{admit, reserve, zeros};
use crate::notes::counted;
use crate::number::Number;
use crate::{Error, Matrix, Notes, Result, Sparse};

/// A matrix, with the number of entries that were added to an earlier one in the same place, as SciPy and MATLAB do.
pub(crate) struct Summed<T> {
    pub matrix: Sparse<T>,
    pub repeats: usize,
}

/// Entries in any order.
#[derive(Default)]
pub(crate) struct Triplets<T> {
    pub rows: Vec<u32>,
    pub columns: Vec<u32>,
    pub values: Vec<T>,
}

impl<T> Triplets<T> {
    pub fn with_capacity(count: usize) -> Result<Self> {
        let mut entries = Self { rows: Vec::new(), columns: Vec::new(), values: Vec::new() };
        entries.reserve(count).map(|()| entries)
    }

    pub fn reserve(&mut self, count: usize) -> Result<()> {
        reserve(&mut self.rows, count)?;
        reserve(&mut self.columns, count)?;
        reserve(&mut self.values, count)
    }

    #[inline]
    pub fn push(&mut self, row: u32, column: u32, value: T) {
        self.rows.push(row);
        self.columns.push(column);
        self.values.push(value);
    }
}

pub(crate) fn damaged() -> Error {
    Error::input("the sparse matrix's indices do not fit its shape or its values")
}

/// The number of entries that compressed rows span. MATLAB and SciPy may leave spare room after them.
pub(crate) fn spanned(starts: &[usize], rows: usize, stored: usize) -> Result<usize> {
    let fits = starts.len() == rows + 1 && starts[0] == 0 && starts.is_sorted() && starts[rows] <= stored;
    if fits { Ok(starts[rows]) } else { Err(damaged()) }
}

impl<T: Number> Summed<T> {
    pub fn from_rows(
        [height, width]: [usize; 2],
        mut starts: Vec<usize>,
        mut columns: Vec<u32>,
        mut values: Vec<T>,
    ) -> Result<Self> {
        let listed = spanned(&starts, height, columns.len().min(values.len()))?;
        if !starts.windows(2).all(|span| columns[span[0]..span[1]].is_sorted_by(|a, b| a < b)) {
            sort_and_merge(&mut starts, &mut columns, &mut values);
        }
        let kept = starts[height];
        columns.truncate(kept);
        values.truncate(kept);
        let matrix = Sparse::with_width(width, starts, columns, values).map_err(|_| damaged())?;
        Ok(Self { matrix, repeats: listed - kept })
    }

    pub fn from_columns(shape: [usize; 2], starts: Vec<usize>, rows: Vec<u32>, values: Vec<T>) -> Result<Self> {
        let Self { matrix, repeats } = Self::from_rows([shape[1], shape[0]], starts, rows, values)?;
        admit::<usize>(shape[0])?;
        Ok(Self { matrix: matrix.transposed(), repeats })
    }

    pub fn from_triplets(shape: [usize; 2], Triplets { rows, columns, values }: Triplets<T>) -> Result<Self> {
        if rows.len() != values.len() || columns.len() != values.len() || rows.iter().any(|&i| i as usize >= shape[0]) {
            return Err(damaged());
        }
        // A counting sort. `starts[i + 1]` is row i's next free place, and so ends as the start of row i + 1.
        let mut starts: Vec<usize> = zeros(shape[0] + 1)?;
        rows.iter().for_each(|&i| starts[i as usize + 1] += 1);
        starts.iter_mut().fold(0, |total, count| total + std::mem::replace(count, total));
        let mut sorted_columns = zeros(rows.len())?;
        let mut sorted_values = T::zeros(rows.len())?;
        for ((i, j), value) in rows.into_iter().zip(columns).zip(values) {
            let next = &mut starts[i as usize + 1];
            sorted_columns[*next] = j;
            sorted_values[*next] = value;
            *next += 1;
        }
        Self::from_rows(shape, starts, sorted_columns, sorted_values)
    }

    /// The matrix of booleans, in which true plus true is true.
    pub fn into_logical(mut self) -> Matrix<'static, T> {
        let truths = self.matrix.values_mut().iter_mut().filter(|value| **value != T::default());
        truths.for_each(|value| *value = T::from_integer(1));
        self.matrix.into()
    }

    pub fn noting_repeats(self, notes: &mut Notes) -> Matrix<'static, T> {
        if self.repeats > 0 {
            let repeats = counted(self.repeats, "repeat");
            notes.warnings.push(format!("entries in the same place were added together ({repeats})"));
        }
        self.matrix.into()
    }
}

/// Sorts each row and adds up its repeats, moving the entries forward to close the gaps.
fn sort_and_merge<T: Number>(starts: &mut [usize], columns: &mut [u32], values: &mut [T]) {
    let height = starts.len() - 1;
    let mut row = Vec::new();
    let mut kept = 0;
    for i in 0..height {
        row.extend((starts[i]..starts[i + 1]).map(|at| (columns[at], take(&mut values[at]))));
        row.sort_by_key(|&(j, _)| j);
        starts[i] = kept;
        for (j, value) in row.drain(..) {
            if kept > starts[i] && columns[kept - 1] == j {
                values[kept - 1] += value;
            } else {
                columns[kept] = j;
                values[kept] = value;
                kept += 1;
            }
        }
    }
    starts[height] = kept;
}
