//! The transpose. That of compressed rows is a counting sort.

use std::ops::Range;

use crate::{Dense, Matrix, Sparse};

impl<T: Clone + Default> Matrix<'_, T> {
    /// The transpose, which is stored as this matrix is.
    pub fn transposed<'new>(&self) -> Matrix<'new, T> {
        match self {
            Self::Dense(dense) => {
                let mut values = Vec::with_capacity(dense.values.len());
                for j in 0..dense.columns {
                    values.extend(dense.values.iter().skip(j).step_by(dense.columns).cloned());
                }
                Dense::new(dense.columns, dense.rows, values).into()
            }
            Self::Sparse(sparse) => sparse.transposed().into(),
        }
    }
}

impl<T: Clone + Default> Sparse<T> {
    /// The transpose.
    pub fn transposed(&self) -> Self {
        let [rows, columns] = self.shape();
        transpose_columns(|| (0..rows).map(|i| self.row(i)), 0..columns)
    }
}

/// The transpose of some of a matrix's columns, so that threads can share the work. Its row 0 is the first of them.
/// `rows` lists the matrix's rows, as [`Sparse::row`] gives them, each time that it is called.
pub fn transpose_columns<'a, T, R>(rows: impl Fn() -> R, wanted: Range<usize>) -> Sparse<T>
where
    T: Clone + Default + 'a,
    R: Iterator<Item = (&'a [u32], &'a [T])>,
{
    let within_wanted = |(columns, values): (&'a [u32], &'a [T])| {
        let position = |column: usize| columns.partition_point(|&j| (j as usize) < column);
        let span = position(wanted.start)..position(wanted.end);
        (&columns[span.clone()], &values[span])
    };

    // `starts[j + 1]` first counts column j's entries. It then becomes that column's next free place, and so ends as
    // the start of column j + 1.
    let mut starts = vec![0; wanted.len() + 1];
    let mut height = 0;
    for (columns, _) in rows().map(within_wanted) {
        columns.iter().for_each(|&j| starts[j as usize - wanted.start + 1] += 1);
        height += 1;
    }
    let total = starts.iter_mut().fold(0, |total, count| total + std::mem::replace(count, total));

    let mut moved_columns = vec![0; total];
    let mut moved_values = vec![T::default(); total];
    for (i, (columns, values)) in (0..).zip(rows().map(within_wanted)) {
        for (&j, value) in columns.iter().zip(values) {
            let next = &mut starts[j as usize - wanted.start + 1];
            moved_columns[*next] = i;
            moved_values[*next] = value.clone();
            *next += 1;
        }
    }
    Sparse::from_sorted(height, starts, moved_columns, moved_values)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rectangle_is_transposed_whole_or_in_part() {
        let matrix = Sparse::with_width(3, vec![0, 2, 4], vec![0, 2, 1, 2], vec![1, 2, 3, 4]).unwrap();
        assert_eq!(matrix.transposed().shape(), [3, 2]);
        assert_eq!(matrix.transposed().to_dense(), [1, 0, 0, 3, 2, 4]);
        assert_eq!(transpose_columns(|| (0..2).map(|i| matrix.row(i)), 1..3).to_dense(), [0, 3, 2, 4]);
    }
}
