//! K as a function of points. [`Kernel::entry`] defines it, rounding included.

use dsverify_matrix::{Dense, Matrix};
use serde::{Deserialize, Serialize};

use crate::problem::{Rejection, require};
use crate::sums::sum_over_rows;

/// The largest coordinate or weight. It keeps every entry below 1e150.
const MAX_COORDINATE: f64 = 1e40;

/// How alike two points x and y are.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Similarity {
    /// ⟨x, y⟩
    Inner,
    /// |⟨x, y⟩|
    AbsInner,
    /// |⟨x_i, x_j⟩|·(w_i + w_j)/2 off the diagonal, and zero on it. The LSR kernel has this form.
    WeightedAbsInner {
        /// w, one for each point.
        weights: Vec<f64>,
    },
    /// exp(−‖x − y‖²/h)
    Rbf {
        /// h.
        bandwidth: f64,
    },
}

/// Points, taken exactly as they are, and a similarity. The result is symmetric to the last bit.
#[derive(Clone, Debug, PartialEq)]
pub struct Kernel {
    /// The function of two points.
    pub similarity: Similarity,
    /// One point a row.
    pub points: Matrix<'static>,
}

impl Kernel {
    /// `coordinates` holds one point after another.
    pub fn new(similarity: Similarity, dimension: usize, coordinates: Vec<f64>) -> Self {
        Self { similarity, points: Dense::new(coordinates.len() / dimension.max(1), dimension, coordinates).into() }
    }

    /// The number of points.
    pub fn n(&self) -> usize {
        self.points.n()
    }

    pub(crate) fn check(&self) -> Result<(), Rejection> {
        let is_whole = self.points.check_layout().is_ok() && self.points.shape()[1] > 0;
        require(is_whole, "the points do not all have the same, positive dimension")?;
        let in_range = self.points.stored().iter().all(|x| x.abs() <= MAX_COORDINATE);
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
        match &self.similarity {
            Similarity::Inner => self.inner(i, j),
            Similarity::AbsInner => self.inner(i, j).abs(),
            Similarity::WeightedAbsInner { .. } if i == j => 0.0,
            Similarity::WeightedAbsInner { weights } => self.inner(i, j).abs() * (0.5 * (weights[i] + weights[j])),
            Similarity::Rbf { bandwidth } => libm::exp(-self.squared_distance(i, j) / bandwidth),
        }
    }

    /// ⟨x_i, x_j⟩.
    #[inline(always)]
    pub fn inner(&self, i: usize, j: usize) -> f64 {
        sum_over_rows(&self.points, i, j, |a, b| a * b)
    }

    /// ‖x_i − x_j‖².
    #[inline(always)]
    pub fn squared_distance(&self, i: usize, j: usize) -> f64 {
        sum_over_rows(&self.points, i, j, |a, b| (a - b) * (a - b))
    }
}
