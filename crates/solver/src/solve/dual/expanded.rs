//! The distances of sparse points as ‖x‖² + ‖y‖² − 2⟨x, y⟩. Only shared coordinates then cost anything, but the entries
//! differ from the kernel's by rounding.

use std::borrow::Cow;

use rayon::prelude::*;

use crate::checker::affinity::{Kernel, Similarity, Source};
use crate::checker::sums::sum_of_squares;
use crate::checker::{Dense, Matrix, Sparse, Weights};
use crate::{Affinity, Diagonal, Monitor, Result};

/// The problem with such a dense K, if it is a kernel of distances between sparse points.
pub fn near_matrix(affinity: &Affinity, monitor: &Monitor) -> Result<Option<Affinity<'static>>> {
    let Some(kernel) = affinity.as_kernel() else { return Ok(None) };
    let (Matrix::Sparse(points), Matrix::Sparse(targets)) = (&kernel.points, kernel.column_points()) else {
        return Ok(None);
    };
    let bandwidth = match kernel.similarity {
        Similarity::Rbf { bandwidth } => Some(bandwidth),
        Similarity::Sqeuclidean => None,
        _ => return Ok(None),
    };
    let inner = Source::Kernel(Cow::Owned(Kernel { similarity: Similarity::Inner, ..kernel.clone() }));
    let products = Affinity::transport(inner, Diagonal::Keep, Weights::default())?.formed(monitor)?;
    let products = products.as_ref().and_then(Affinity::as_dense).expect("a kernel is formed as a dense K");

    let ([m, n], row_norms, column_norms) = (affinity.shape(), squared_norms(points), squared_norms(targets));
    let mut entries = vec![0.0; m * n];
    entries.par_chunks_mut(n).zip(products.par_chunks(n)).zip(row_norms).try_for_each(|((row, products), norm)| {
        for ((entry, product), other_norm) in row.iter_mut().zip(products).zip(&column_norms) {
            let squared = (norm + other_norm - 2.0 * product).max(0.0);
            *entry = bandwidth.map_or(-squared, |bandwidth| (-squared / bandwidth).exp());
        }
        monitor.poll()
    })?;
    let source = Source::Matrix(Dense::new(m, n, entries).into());
    Ok(Some(match affinity.marginals().weights() {
        Some(weights) => Affinity::transport(source, affinity.diagonal(), weights.clone())?,
        None => Affinity::new(source, affinity.diagonal())?,
    }))
}

fn squared_norms(points: &Sparse<f64>) -> Vec<f64> {
    (0..points.n()).map(|i| sum_of_squares(points.row(i).1)).collect()
}
