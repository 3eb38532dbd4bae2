//! Why an answer is wrong. Each diagnosis states a fact about the numbers, and is given only if that fact holds.

mod fit;
mod other_problem;
mod scaling;

use std::fmt;

use serde::Serialize;

use super::distance::{Distance, measure};
use super::rows::Rows;
use super::solved::SolvedProblem;
use crate::checker::sums::sum_of_squares;
use crate::plot::short;
use crate::{Monitor, Result, RowSum};

/// A fault is named if it accounts for this share of the distance.
const MATERIAL_SHARE: f64 = 0.01;
/// Another problem explains an answer if its optimum is this much nearer,
const NEARER: f64 = 0.05;
/// and is within this distance.
const NEAR: f64 = 0.01;
/// Sums that miss by less than this share of the distance count as right, so a tight tolerance hides no larger fault.
const NEGLIGIBLE_MISS_SHARE: f64 = 1e-3;
/// Sums that miss by more than this never count as right, however loose the tolerance.
const MAX_FEASIBLE_MISS: f64 = 1e-4;

/// A way of being wrong.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Fault {
    /// An entry is NaN or infinite.
    NotFinite,
    /// It is right in another convention for row sums.
    OtherRowSum {
        /// That convention.
        row_sum: RowSum,
    },
    /// It is the optimum's transpose.
    Transposed,
    /// It treats the diagonal in another way.
    OtherDiagonal,
    /// It is right for another η.
    OtherEta {
        /// The η that the candidate does solve.
        eta: f64,
    },
    /// It is a Sinkhorn scaling, which projects in another divergence.
    ScalingNotProjection,
    /// Its negative entries matter.
    NegativeEntries,
    /// Its row or column sums are off.
    Unconverged,
    /// Its sums are right, but it is not the nearest such matrix.
    FeasibleNotOptimal,
}

impl Fault {
    /// Its `kind` in JSON.
    pub fn kind(self) -> String {
        serde_json::json!(self)["kind"].as_str().unwrap_or_default().to_owned()
    }
}

/// A fault that an answer has.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Diagnosis {
    /// Which fault.
    #[serde(flatten)]
    pub fault: Fault,
    /// The evidence, in a sentence.
    pub message: String,
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.fault.kind(), self.message)
    }
}

/// A wrong answer with finite entries, and what it is judged against.
struct Suspect<'a> {
    solved: &'a SolvedProblem<'a>,
    rows: Rows<'a>,
    /// From the optimum, at least.
    distance: f64,
    /// ‖A*‖_F.
    norm: f64,
    /// The largest distance that passes.
    tolerance: f64,
    monitor: &'a Monitor,
}

/// The most telling diagnosis comes first.
pub(super) fn diagnose(
    solved: &SolvedProblem,
    rows: Rows,
    distance: Distance,
    tolerance: f64,
    monitor: &Monitor,
) -> Result<Vec<Diagnosis>> {
    let mut not_finite = Rows { scale: 1.0, ..rows }.entries().filter(|entry| !entry.2.is_finite());
    if let Some((i, j, value)) = not_finite.next() {
        let count = 1 + not_finite.count();
        let message = format!("{count} of the entries are not finite; the first, at row {i}, column {j}, is {value}");
        return Ok(vec![Diagnosis { fault: Fault::NotFinite, message }]);
    }
    let norm = sum_of_squares(solved.optimum.matrix().parts().2).sqrt();
    let suspect = Suspect { solved, rows, distance: distance.low, norm, tolerance, monitor };
    let mut found: Vec<Diagnosis> = suspect.other_row_sum().or_else(|| suspect.transposed()).into_iter().collect();
    if found.is_empty() {
        found = suspect.other_problem()?;
    }
    if !found.is_empty() {
        return Ok(found);
    }
    let sums = suspect.sums();
    found.extend(suspect.scaling(&sums)?);
    found.extend(suspect.forbidden_diagonal());
    found.extend(suspect.negative_entries());
    let feasibility = suspect.feasibility(&sums);
    if found.is_empty() || feasibility.fault == Fault::Unconverged {
        found.push(feasibility);
    }
    Ok(found)
}

impl Suspect<'_> {
    /// Whether something at this distance from the candidate is what the candidate meant to be.
    fn is_explained_at(&self, distance: f64) -> bool {
        distance <= (self.distance * NEARER).min(NEAR.max(self.tolerance))
    }

    /// Whether an error with this sum of squares fails the check alone, or is a fair share of the whole.
    fn is_material(&self, squares: f64) -> bool {
        squares.sqrt() / self.norm > self.tolerance.min(self.distance * MATERIAL_SHARE)
    }

    fn other_row_sum(&self) -> Option<Diagnosis> {
        let Rows { candidate, n, .. } = self.rows;
        let row_sum = super::rows::convention(candidate, n)?;
        let distance = measure(&self.solved.optimum, Rows::new(candidate, n, row_sum));
        let message = format!("its rows sum to {row_sum}, and in that convention its distance is {distance}");
        self.is_explained_at(distance.high).then_some(Diagnosis { fault: Fault::OtherRowSum { row_sum }, message })
    }

    fn transposed(&self) -> Option<Diagnosis> {
        let optimum = &self.solved.optimum;
        let distance = self.rows.squares_from_transpose(optimum.matrix()).sqrt() / self.norm + optimum.error_bound();
        let message = format!(
            "this is the transpose of the optimum (within {}); look for a mix-up of row-major and column-major order",
            short(distance)
        );
        self.is_explained_at(distance).then_some(Diagnosis { fault: Fault::Transposed, message })
    }

    fn forbidden_diagonal(&self) -> Option<Diagnosis> {
        let squares = (0..self.rows.n).map(|i| self.rows.get(i, i).powi(2)).sum();
        let is_used = !self.solved.affinity.diagonal().allows(0, 0) && self.is_material(squares);
        let message = "the diagonal is forbidden, but the candidate's is not zero".to_owned();
        is_used.then_some(Diagnosis { fault: Fault::OtherDiagonal, message })
    }

    fn negative_entries(&self) -> Option<Diagnosis> {
        let negative = || self.rows.entries().filter(|entry| entry.2 < 0.0);
        let (i, j, least) = negative().min_by(|a, b| a.2.total_cmp(&b.2))?;
        let (count, squares) = negative().fold((0, 0.0), |(count, squares), (_, _, x)| (count + 1, squares + x * x));
        let least = short(least / self.rows.scale);
        let message = format!("{count} of the entries are negative, down to {least} at row {i}, column {j}");
        self.is_material(squares).then_some(Diagnosis { fault: Fault::NegativeEntries, message })
    }

    /// Of the rows, then of the columns.
    fn sums(&self) -> Vec<f64> {
        let n = self.rows.n;
        let mut sums = vec![0.0; 2 * n];
        for (i, j, value) in self.rows.entries() {
            sums[i] += value;
            sums[n + j] += value;
        }
        sums
    }

    /// Either the sums are off by enough to matter, or they are right and the fault lies elsewhere.
    fn feasibility(&self, sums: &[f64]) -> Diagnosis {
        let n = self.rows.n;
        let misses = sums.iter().map(|sum| (sum / n as f64 - 1.0).abs()).enumerate().rev();
        let (at, miss) = misses.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
        let allowed = self.tolerance.max(self.distance * NEGLIGIBLE_MISS_SHARE).min(MAX_FEASIBLE_MISS);
        if miss <= allowed.min(self.distance * MATERIAL_SHARE) {
            let message = format!(
                "its sums are right to within {}, but it is not the nearest such matrix to K/eta; \
                 alternating projections without Dykstra's correction, and interior points stopped early, end so",
                short(miss)
            );
            return Diagnosis { fault: Fault::FeasibleNotOptimal, message };
        }
        let (side, sum, required) =
            (if at < n { "row" } else { "column" }, sums[at] / self.rows.scale, n as f64 / self.rows.scale);
        let message =
            format!("{side} {} sums to {sum:?} instead of {required:?}, a relative miss of {}", at % n, short(miss));
        Diagnosis { fault: Fault::Unconverged, message }
    }
}
