//! Upper bounds on a kernel's entries from a matrix product. They only rule pairs out; `Kernel::entry` defines K.

use std::ops::Range;

use faer::linalg::matmul::matmul;
use faer::{Accum, MatMut, MatRef, Par};

use crate::affinity::{Kernel, Similarity};
use crate::{Matrix, Sparse};

/// More than all the products of an inner product can lose by underflow.
const UNDERFLOW: f64 = 1e-290;

/// Upper bounds on a kernel's entries, a tile at a time.
pub struct Ceilings<'a> {
    kernel: &'a Kernel,
    /// Each point's squared norm, and its share of the rounding margin.
    norms: Vec<f64>,
    margins: Vec<f64>,
    /// For sparse points, the points that use each coordinate.
    by_coordinate: Option<Sparse<f64>>,
}

impl<'a> Ceilings<'a> {
    /// Measures the points once.
    pub fn new(kernel: &'a Kernel) -> Self {
        let norms: Vec<f64> = (0..kernel.n()).map(|i| kernel.inner(i, i)).collect();
        let (terms, by_coordinate) = match &kernel.points {
            Matrix::Dense(points) => (points.columns, None),
            Matrix::Sparse(points) => {
                let longest = (0..points.n()).map(|i| points.row(i).0.len()).max().unwrap_or(0);
                (2 * longest, Some(points.transposed()))
            }
        };
        // In any order, a sum of d products errs by at most d·u·‖x‖‖y‖ ≤ d·u·(‖x‖² + ‖y‖²)/2, where u = EPSILON/2.
        // The two ways to a squared distance differ by at most (4d + 12)·u·(‖x‖² + ‖y‖²). The margin is twice that,
        // and its last term covers underflow.
        let relative = (4 * terms + 12) as f64 * f64::EPSILON;
        let margins = norms.iter().map(|norm| norm * relative + UNDERFLOW).collect();
        Self { kernel, norms, margins, by_coordinate }
    }

    /// Fills `tile` with inner products, row by row.
    pub fn multiply(&self, rows: Range<usize>, columns: Range<usize>, tile: &mut [f64]) {
        if let Some(by_coordinate) = &self.by_coordinate {
            for (i, products) in rows.zip(tile.chunks_mut(columns.len())) {
                self.multiply_sparse_row(i, by_coordinate, columns.start, products);
            }
            return;
        }
        let [n, dimension] = self.kernel.points.shape();
        let points = MatRef::from_row_major_slice(self.kernel.points.stored(), n, dimension);
        let (left, right) = (points.subrows(rows.start, rows.len()), points.subrows(columns.start, columns.len()));
        let tile = MatMut::from_row_major_slice_mut(tile, rows.len(), columns.len());
        matmul(tile, Accum::Replace, left, right.transpose(), 1.0, Par::Seq);
    }

    /// Point i's inner products with the points from `first` on. Only points that share a coordinate cost anything.
    fn multiply_sparse_row(&self, i: usize, by_coordinate: &Sparse<f64>, first: usize, products: &mut [f64]) {
        products.fill(0.0);
        for (coordinate, x) in self.kernel.points.row(i) {
            let (others, values) = by_coordinate.row(coordinate);
            let start = others.partition_point(|&j| (j as usize) < first);
            for (&j, y) in others[start..].iter().zip(&values[start..]) {
                let Some(product) = products.get_mut(j as usize - first) else { break };
                *product += x * y;
            }
        }
    }

    /// Replaces row i's inner products by numbers that are at least its entries.
    #[inline(always)]
    pub fn raise(&self, i: usize, columns: Range<usize>, products: &mut [f64]) {
        let (own_margin, own_norm) = (self.margins[i], self.norms[i]);
        let margins = self.margins[columns.clone()].iter().map(|margin| margin + own_margin);
        let pairs = products.iter_mut().zip(margins);
        match &self.kernel.similarity {
            Similarity::Inner => pairs.for_each(|(p, margin)| *p += margin),
            Similarity::AbsInner => pairs.for_each(|(p, margin)| *p = p.abs() + margin),
            Similarity::WeightedAbsInner { weights } => {
                let own_weight = weights[i];
                for ((p, margin), weight) in pairs.zip(&weights[columns]) {
                    *p = (p.abs() + margin) * (0.5 * (own_weight + weight));
                }
            }
            Similarity::Rbf { bandwidth } => {
                let rate = 1.0 / bandwidth;
                for ((p, margin), norm) in pairs.zip(&self.norms[columns]) {
                    *p = above_exp_of_minus(((own_norm + norm - 2.0 * *p) - margin).max(0.0) * rate);
                }
            }
        }
    }
}

/// An upper bound on exp(−x) for x ≥ 0, from e^x = (e^y)^32 ≥ (1 + y + … + y⁴/24)^32 with y = x/32.
/// Rounding, here and in the entry itself, comes to under 1e-12 of the result until it underflows.
#[inline(always)]
fn above_exp_of_minus(x: f64) -> f64 {
    let y = x / 32.0;
    let series = 1.0 + y * (1.0 + y * (0.5 + y * (1.0 / 6.0 + y * (1.0 / 24.0))));
    (1.0 + 1e-9) / (0..5).fold(series, |power, _| power * power).min(1e300)
}
