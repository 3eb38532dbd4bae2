//! Conversions between this crate's matrices, and to and from nalgebra's, which are stored column by column.

use std::borrow::Cow;

use nalgebra::DMatrix;

use crate::{Dense, Matrix, Sparse};

impl<'a, T: Clone> From<Dense<'a, T>> for Matrix<'a, T> {
    fn from(matrix: Dense<'a, T>) -> Self {
        Self::Dense(matrix)
    }
}

impl<T: Clone> From<Sparse<T>> for Matrix<'_, T> {
    fn from(matrix: Sparse<T>) -> Self {
        Self::Sparse(Cow::Owned(matrix))
    }
}

impl<'a, T: Clone> From<&'a Sparse<T>> for Matrix<'a, T> {
    fn from(matrix: &'a Sparse<T>) -> Self {
        Self::Sparse(Cow::Borrowed(matrix))
    }
}

impl<'a, T: Clone> From<&'a Matrix<'_, T>> for Matrix<'a, T> {
    fn from(matrix: &'a Matrix<'_, T>) -> Self {
        matrix.view()
    }
}

impl From<&DMatrix<f64>> for Dense<'_> {
    fn from(matrix: &DMatrix<f64>) -> Self {
        Self::new(matrix.nrows(), matrix.ncols(), Vec::from(matrix.transpose().data))
    }
}

impl From<&DMatrix<f64>> for Matrix<'_> {
    fn from(matrix: &DMatrix<f64>) -> Self {
        Self::Dense(matrix.into())
    }
}

impl From<&Matrix<'_>> for DMatrix<f64> {
    fn from(matrix: &Matrix) -> Self {
        let [rows, columns] = matrix.shape();
        let mut converted = Self::zeros(rows, columns);
        matrix.entries().for_each(|(i, j, value)| converted[(i, j)] = value);
        converted
    }
}

impl From<&Sparse<f64>> for DMatrix<f64> {
    fn from(matrix: &Sparse<f64>) -> Self {
        Self::from(&Matrix::from(matrix))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rectangle_keeps_its_rows_through_nalgebra() {
        let theirs = DMatrix::from_row_slice(2, 3, &[1.0, 0.0, 2.0, 0.0, 3.0, 4.0]);
        let ours = Matrix::from(&theirs);
        assert_eq!((ours.shape(), ours.get(0, 2), ours.get(1, 1)), ([2, 3], 2.0, 3.0));
        assert_eq!(DMatrix::from(&ours), theirs);
        assert_eq!(DMatrix::from(&Sparse::from_rows([2, 3], |i| ours.row(i))), theirs);
    }
}
