//! K as a function of points. [`Kernel::entry`] defines it, rounding included; matrix products only screen.

use std::ops::Range;

use faer::linalg::matmul::matmul;
use faer::{Accum, MatMut, MatRef, Par};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::sums::{sum_of_squares, sum_over};

/// The largest coordinate or weight. It keeps every entry below `MAX_MAGNITUDE`.
const MAX_COORDINATE: f64 = 1e40;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Similarity {
    /// ⟨x, y⟩
    Inner,
    /// |⟨x, y⟩|
    AbsInner,
    /// |⟨x_i, x_j⟩|·(w_i + w_j)/2 off the diagonal, and zero on it. The LSR kernel has this form.
    WeightedAbsInner { weights: Vec<f64> },
    /// exp(−‖x − y‖²/bandwidth)
    Rbf { bandwidth: f64 },
}

/// Points, taken exactly as they are, and a similarity. The result is symmetric to the last bit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Kernel {
    pub similarity: Similarity,
    pub dimension: usize,
    /// One point after another.
    pub points: Vec<f64>,
}

impl Kernel {
    pub fn n(&self) -> usize {
        self.points.len() / self.dimension
    }

    pub fn point(&self, i: usize) -> &[f64] {
        &self.points[i * self.dimension..][..self.dimension]
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        let require = |holds: bool, cause: &str| if holds { Ok(()) } else { Err(Error::Malformed(cause.into())) };
        let is_whole = self.dimension > 0 && self.points.len().is_multiple_of(self.dimension);
        require(is_whole, "the points do not all have the same, positive dimension")?;
        let in_range = self.points.iter().all(|x| x.abs() <= MAX_COORDINATE);
        require(in_range, "coordinates must be finite and at most 1e40 in size")?;
        match &self.similarity {
            Similarity::WeightedAbsInner { weights } => require(
                weights.len() == self.n() && weights.iter().all(|w| (0.0..=MAX_COORDINATE).contains(w)),
                "each point needs one weight between 0 and 1e40",
            ),
            Similarity::Rbf { bandwidth } => {
                require((1e-100..=1e100).contains(bandwidth), "the bandwidth must lie between 1e-100 and 1e100")
            }
            Similarity::Inner | Similarity::AbsInner => Ok(()),
        }
    }

    /// K_ij. The order of operations is fixed and `libm` is portable, so every machine gets the same bits.
    #[inline(always)]
    pub fn entry(&self, i: usize, j: usize) -> f64 {
        let (x, y) = (self.point(i), self.point(j));
        let inner = || sum_over(x, y, |a, b| a * b);
        match &self.similarity {
            Similarity::Inner => inner(),
            Similarity::AbsInner => inner().abs(),
            Similarity::WeightedAbsInner { .. } if i == j => 0.0,
            Similarity::WeightedAbsInner { weights } => inner().abs() * (0.5 * (weights[i] + weights[j])),
            Similarity::Rbf { bandwidth } => libm::exp(-sum_over(x, y, |a, b| (a - b) * (a - b)) / bandwidth),
        }
    }
}

/// Upper bounds on a kernel's entries, a tile at a time.
pub struct Ceilings<'a> {
    kernel: &'a Kernel,
    /// Each point's squared norm, and its share of the rounding margin.
    norms: Vec<f64>,
    margins: Vec<f64>,
}

impl<'a> Ceilings<'a> {
    pub fn new(kernel: &'a Kernel) -> Self {
        let norms: Vec<f64> = (0..kernel.n()).map(|i| sum_of_squares(kernel.point(i))).collect();
        // In any order, a sum of d products errs by at most d·u·‖x‖‖y‖ ≤ d·u·(‖x‖² + ‖y‖²)/2, where u = EPSILON/2.
        // The two ways to a squared distance differ by at most (4d + 12)·u·(‖x‖² + ‖y‖²). The margin is twice that,
        // and its last term covers underflow.
        let relative = (4 * kernel.dimension + 12) as f64 * f64::EPSILON;
        let margins = norms.iter().map(|norm| norm * relative + 1e-290).collect();
        Self { kernel, norms, margins }
    }

    /// Fills `tile` with inner products, row by row.
    pub fn multiply(&self, rows: Range<usize>, columns: Range<usize>, tile: &mut [f64]) {
        let Kernel { points, dimension, .. } = self.kernel;
        let points = MatRef::from_row_major_slice(points, self.kernel.n(), *dimension);
        let (left, right) = (points.subrows(rows.start, rows.len()), points.subrows(columns.start, columns.len()));
        let tile = MatMut::from_row_major_slice_mut(tile, rows.len(), columns.len());
        matmul(tile, Accum::Replace, left, right.transpose(), 1.0, Par::Seq);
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
