//! K as a matrix whose entries are all at hand.

use rayon::prelude::*;

use crate::checker::affinity::Source;
use crate::{Affinity, Diagonal, Error, Matrix, Monitor, Result, memory};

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
    monitor.begin("forming K", n);
    let mut values = vec![0.0; n * n];
    values.par_chunks_mut(n).enumerate().try_for_each(|(i, row)| {
        row.iter_mut().enumerate().for_each(|(j, k)| *k = affinity.entry(i, j));
        monitor.advance(1)
    })?;
    Ok(Matrix::square(values))
}
