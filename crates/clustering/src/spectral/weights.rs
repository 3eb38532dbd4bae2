//! K as a matrix whose entries are all at hand.

use rayon::prelude::*;

use super::product::vectorised;
use crate::checker::affinity::{Kernel, Similarity, Source};
use crate::{Affinity, Diagonal, Error, Matrix, Monitor, Result, Sparse, memory};

/// A kernel is formed this many rows at a time, whose points stay in the cache while the others pass.
const STRIP_ROWS: usize = 32;

/// K, with its diagonal treated. A kernel's matrix is formed, and a sparse K stays sparse.
pub fn weights_of<'a>(affinity: &'a Affinity, monitor: &Monitor) -> Result<Matrix<'a>> {
    affinity.check_entries()?;
    match affinity.source() {
        Source::Matrix(matrix) if affinity.diagonal() == Diagonal::Keep => Ok(matrix.view()),
        Source::Matrix(sparse @ Matrix::Sparse(_)) => Ok(sparse.map(|i, j, weight| if i == j { 0.0 } else { weight })),
        _ => form(affinity, monitor),
    }
}

fn form(affinity: &Affinity, monitor: &Monitor) -> Result<Matrix<'static>> {
    let n = affinity.n();
    let bytes = size_of::<f64>() as f64 * (n as f64).powi(2);
    // Whatever is done with it makes a second copy.
    if 2.0 * bytes > memory::budget() as f64 {
        let size = memory::readable(bytes);
        return Err(Error::TooLarge(format!(
            "this needs all of K, which for {n} points takes {size} a copy; the l2 projection does not"
        )));
    }
    let mut values = match affinity.source() {
        Source::Kernel(kernel) => entries_of(kernel, monitor)?,
        Source::Matrix(matrix) => matrix.view().into_dense(),
    };
    (0..n).for_each(|i| values[i * n + i] = affinity.entry(i, i));
    Ok(Matrix::square(values))
}

/// Every [`Kernel::entry`], row by row.
pub(crate) fn entries_of(kernel: &Kernel, monitor: &Monitor) -> Result<Vec<f64>> {
    let n = kernel.n();
    monitor.begin("forming K", n);
    let mut values = vec![0.0; n * n];
    if let (Matrix::Sparse(points), Similarity::Inner | Similarity::AbsInner) = (&kernel.points, &kernel.similarity) {
        write_sparse_products(points, &mut values, monitor)?;
        if kernel.similarity == Similarity::AbsInner {
            values.iter_mut().for_each(|entry| *entry = entry.abs());
        }
        return Ok(values);
    }
    values.par_chunks_mut(STRIP_ROWS * n).enumerate().try_for_each(|(strip, values)| {
        let rows = strip * STRIP_ROWS..strip * STRIP_ROWS + values.len() / n;
        vectorised(
            #[inline(always)]
            || {
                for j in 0..rows.end {
                    for i in rows.clone() {
                        values[(i - rows.start) * n + j] = kernel.entry(i, j);
                    }
                }
            },
        );
        monitor.advance(rows.len())
    })?;
    // A kernel is symmetric to the last bit, so the rest is mirrored.
    for first in (0..n).step_by(STRIP_ROWS) {
        for j in 0..first {
            (first..n.min(first + STRIP_ROWS)).for_each(|i| values[j * n + i] = values[i * n + j]);
        }
    }
    Ok(values)
}

/// XXᵀ. Each entry adds its non-zero terms in the order of their columns, as [`Kernel::inner`] does, so it has its bits.
fn write_sparse_products(points: &Sparse<f64>, values: &mut [f64], monitor: &Monitor) -> Result<()> {
    let by_column = points.transposed();
    values.par_chunks_mut(points.n()).enumerate().try_for_each(|(i, row)| {
        let (columns, coordinates) = points.row(i);
        for (&column, x) in columns.iter().zip(coordinates) {
            let (others, ys) = by_column.row(column as usize);
            others.iter().zip(ys).for_each(|(&j, y)| row[j as usize] += x * y);
        }
        Ok(monitor.advance(1)?)
    })
}
