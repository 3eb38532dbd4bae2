//! K as a function of points. [`Kernel::entry`] defines it, rounding included.

use serde::{Deserialize, Serialize};

use crate::problem::{Rejection, require};
use crate::sums::sum_over;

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
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Kernel {
    /// The function of two points.
    pub similarity: Similarity,
    /// The number of coordinates of a point.
    pub dimension: usize,
    /// One point after another.
    pub points: Vec<f64>,
}

impl Kernel {
    /// The number of points.
    pub fn n(&self) -> usize {
        self.points.len() / self.dimension
    }

    /// The coordinates of point i.
    #[inline]
    pub fn point(&self, i: usize) -> &[f64] {
        &self.points[i * self.dimension..][..self.dimension]
    }

    pub(crate) fn check(&self) -> Result<(), Rejection> {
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
