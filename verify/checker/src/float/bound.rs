//! From duals to a matrix A, with a proved bound on ‖A − A*‖.
//!
//! Write Z = K − u1ᵀ − 1vᵀ. Rounding makes A differ a little from Z₊/η, so A is exactly Z̃₊/η for a nearby K̃.
//!
//! 1. If B is feasible and is zero wherever A is, the duality gap gives ‖A − A*(K̃)‖ ≤ ‖A − B‖.
//! 2. Projections do not expand distances, so ‖A*(K̃) − A*(K)‖ ≤ ‖K̃ − K‖/η. That is the norm of A − Z/η over the
//!    pairs where A or Z is positive.
//!
//! The bound is the sum of the two. It is linear in the residuals of A's row and column sums.

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::repair::Marginals;
use super::{Dual, Screen, Sides, Strip};
use crate::sums::sum_of_squares;
use crate::{Error, Eta, Sparse};

/// Covers the rounding of the bound's own arithmetic: sums of at most 2·`MAX_SIZE` terms in sequence, all positive.
pub(super) const ROUND_UP: f64 = 1.0 + 1e-6;

/// How far the worst row and column sums are from n, as a share of n. A is built from its duals, so the other
/// KKT conditions (sign, stationarity and complementarity) hold by construction, up to rounding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Residuals {
    pub row_sum: f64,
    pub column_sum: f64,
    pub worst_row: usize,
    pub worst_column: usize,
}

/// A matrix with a proved bound on its distance from the optimum. Only the checker can make one.
#[derive(Clone, Debug)]
pub struct Certified {
    pub(super) matrix: Sparse<f64>,
    /// ‖A‖_F, as rounded.
    pub(super) norm: f64,
    /// At least ‖A − A*‖_F, if a feasible matrix was found on A's support.
    pub(super) absolute_error: Option<f64>,
    dual: Dual,
    residuals: Residuals,
}

impl Certified {
    /// A, with row sums n. It stores only positive entries.
    pub fn matrix(&self) -> &Sparse<f64> {
        &self.matrix
    }

    pub fn into_matrix(self) -> Sparse<f64> {
        self.matrix
    }

    pub fn dual(&self) -> &Dual {
        &self.dual
    }

    pub fn residuals(&self) -> Residuals {
        self.residuals
    }

    /// At least ‖A − A*‖_F/‖A*‖_F. It still holds after A is rescaled to other row sums and written as decimals.
    pub fn error_bound(&self) -> f64 {
        // ‖A*‖ ≥ n, the norm of the constant feasible matrix. And ⟨A, A*⟩ ≥ 0, so ‖A − A*‖² ≤ ‖A‖² + ‖A*‖².
        let n = self.matrix.n() as f64;
        let from_signs = ((self.norm / n).powi(2) + 1.0).sqrt();
        let from_gap = self.absolute_error.map(|error| error / (self.norm / ROUND_UP - error).max(n));
        from_gap.map_or(from_signs, |bound| bound.min(from_signs)) * ROUND_UP
    }
}

/// What one pass over a strip learns before A is allocated.
#[derive(Default)]
struct Census {
    lengths: Vec<usize>,
    /// The sum of the squares of the negligible entries.
    dropped_squared: f64,
    /// Σ (|x_i| + max|y|)²/η² over the listed pairs, for the corrections x and y.
    corrections_squared: f64,
}

impl Screen {
    /// Certifies the duals `floors + correction`, which must not lie below the floors.
    pub fn certify(&self, eta: Eta, correction: Sides, negligible: f64) -> Result<Certified, Error> {
        correction.check(self.floors().rows.len())?;
        if !(correction.sums_are_non_negative() && negligible >= 0.0) {
            return Err(Error::Malformed("the duals lie below their floors, or `negligible` is negative".into()));
        }
        let entries = Entries { correction: &correction, per_eta: 1.0 / eta.get(), negligible };
        let largest = correction.columns.iter().fold(0.0, |largest, y| y.abs().max(largest));
        let census: Vec<Census> = self.strips().par_iter().map(|strip| entries.count(strip, largest)).collect();
        let (matrix, norm) = entries.collect(self.strips(), &census);

        // The slack s errs by 2ε|s|, and x + y, the difference, 1/η and the product by ε/2 each. Where a pair is or
        // seems active, |s| ≤ |x + y| + ηA_ij. So A_ij errs by under 3ε|x + y|/η + 4εA_ij; two more ε cover
        // rescaling and printing. An underflow loses under 1e-150, which the spare ε's of ‖A‖ or ‖A − B‖ cover.
        let corrections = census.iter().map(|strip| strip.corrections_squared).sum::<f64>().sqrt();
        let dropped = census.iter().map(|strip| strip.dropped_squared).sum::<f64>().sqrt();
        let rounding = f64::EPSILON * (3.0 * corrections + 7.0 * norm) + dropped;

        let marginals = Marginals::of(&matrix);
        let residuals = marginals.residuals();
        let repair = marginals.distance_to_feasible(&matrix, norm);
        let absolute_error = repair.map(|repair| (repair + rounding) * ROUND_UP).filter(|error| error.is_finite());
        let dual = Dual { offset: self.floors().clone(), correction, negligible };
        Ok(Certified { matrix, norm, absolute_error, dual, residuals })
    }
}

/// The formula for A on the listed pairs.
struct Entries<'a> {
    correction: &'a Sides,
    per_eta: f64,
    negligible: f64,
}

impl Entries<'_> {
    /// Row i of Z/η, as `(column, value)`.
    #[inline(always)]
    fn row(&self, i: usize, columns: &[u32], slack: &[f64]) -> impl Iterator<Item = (u32, f64)> {
        let (x, y, per_eta) = (self.correction.rows[i], &self.correction.columns[..], self.per_eta);
        columns.iter().zip(slack).map(move |(&j, s)| (j, (s - (x + y[j as usize])) * per_eta))
    }

    fn count(&self, strip: &Strip, largest_column_correction: f64) -> Census {
        let mut census = Census::default();
        for (i, columns, slack) in strip.lines() {
            let (positive, kept) = self.row(i, columns, slack).fold((0, 0), |(positive, kept), (_, a)| {
                (positive + usize::from(a > 0.0), kept + usize::from(a > self.negligible))
            });
            let reach = (self.correction.rows[i].abs() + largest_column_correction) * self.per_eta;
            census.lengths.push(kept);
            if positive > kept {
                let dropped = self.row(i, columns, slack).filter(|&(_, a)| a > 0.0 && a <= self.negligible);
                census.dropped_squared += dropped.map(|(_, a)| a * a).sum::<f64>();
            }
            census.corrections_squared += columns.len() as f64 * reach * reach;
        }
        census
    }

    /// A and its norm.
    fn collect(&self, strips: &[Strip], census: &[Census]) -> (Sparse<f64>, f64) {
        let mut starts = vec![0];
        for length in census.iter().flat_map(|strip| &strip.lengths) {
            starts.push(starts[starts.len() - 1] + length);
        }
        let total = starts[starts.len() - 1];
        let (mut columns, mut values) = (vec![0; total], vec![0.0; total]);
        let (mut free_columns, mut free_values) = (&mut columns[..], &mut values[..]);
        let shares: Vec<_> = strips
            .iter()
            .map(|strip| ..starts[strip.rows.end] - starts[strip.rows.start])
            .filter_map(|share| free_columns.split_off_mut(share).zip(free_values.split_off_mut(share)))
            .collect();
        let fill = |(strip, (columns, values)): (&Strip, (&mut [u32], &mut [f64]))| self.fill(strip, columns, values);
        let squares: Vec<f64> = strips.par_iter().zip(shares).map(fill).collect();
        (Sparse { starts, columns, values }, squares.iter().sum::<f64>().sqrt())
    }

    /// Writes a strip's entries, and returns the sum of their squares.
    fn fill(&self, strip: &Strip, columns: &mut [u32], values: &mut [f64]) -> f64 {
        let (mut next, mut squares) = (0, 0.0);
        for (i, listed, slack) in strip.lines() {
            let start = next;
            for (j, a) in self.row(i, listed, slack) {
                // Writing always and advancing sometimes avoids a branch that cannot be predicted.
                if let (Some(column), Some(value)) = (columns.get_mut(next), values.get_mut(next)) {
                    (*column, *value) = (j, a);
                }
                next += usize::from(a > self.negligible);
            }
            squares += sum_of_squares(&values[start..next]);
        }
        squares
    }
}
