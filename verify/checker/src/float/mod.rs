//! The fast half of the checker. It computes in floats, and bounds every rounding.
//!
//! 1. A [`Screen`] lists the pairs that reach some floors. Duals above those floors leave all other pairs inactive.
//! 2. [`Screen::certify`] builds the matrix A of such duals and bounds its distance from the optimum.
//! 3. [`Certified::distance`] judges any other matrix by A, and [`support`] decides which entries are zero.

mod bound;
mod distance;
mod repair;
mod screen;
mod support;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use bound::{Certified, Residuals};
pub use distance::Candidate;
pub use screen::{Screen, Strip, strips};
pub use support::{Support, support};

use crate::{Affinity, Error, Eta, Monitor};

/// One number for each row and one for each column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Sides {
    pub rows: Vec<f64>,
    pub columns: Vec<f64>,
}

impl Sides {
    fn check(&self, n: usize) -> Result<(), Error> {
        let is_valid = |side: &[f64]| side.len() == n && side.iter().all(|x| x.abs() <= 1e200);
        if is_valid(&self.rows) && is_valid(&self.columns) {
            return Ok(());
        }
        Err(Error::Malformed(format!("the duals must be {n} numbers a side, each at most 1e200 in size")))
    }

    /// Whether rows_i + columns_j ≥ 0 for all i and j. The sign of a rounded sum is exact.
    pub fn sums_are_non_negative(&self) -> bool {
        let least = |side: &[f64]| side.iter().copied().fold(f64::INFINITY, f64::min);
        least(&self.rows) + least(&self.columns) >= 0.0
    }

    fn combine(&self, other: &Self, merge: impl Fn(f64, f64) -> f64) -> Self {
        let side = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(&a, &b)| merge(a, b)).collect();
        Self { rows: side(&self.rows, &other.rows), columns: side(&self.columns, &other.columns) }
    }
}

/// Approximate duals. Each is the exact sum of two floats, since one is too coarse when nη is far below max|K|.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Dual {
    pub offset: Sides,
    pub correction: Sides,
    /// Entries of A up to this size are left out. The bound pays for them.
    pub negligible: f64,
}

impl Dual {
    /// Duals that are single floats.
    pub fn plain(offset: Sides) -> Self {
        Self { correction: offset.combine(&offset, |_, _| 0.0), offset, negligible: 0.0 }
    }

    /// Each dual, rounded to one float.
    pub fn rounded(&self) -> Sides {
        self.offset.combine(&self.correction, |offset, correction| offset + correction)
    }
}

/// Builds the matrix of any duals, good or bad, and bounds its distance from the optimum.
pub fn certify(
    affinity: &Affinity,
    eta: Eta,
    dual: &Dual,
    max_pairs: usize,
    monitor: &Monitor,
) -> Result<Certified, Error> {
    dual.offset.check(affinity.n())?;
    dual.correction.check(affinity.n())?;
    let Dual { mut offset, mut correction, negligible } = dual.clone();
    if !correction.sums_are_non_negative() {
        // Split each dual afresh. That may round it, but the bound holds for whatever duals result.
        offset = dual.offset.combine(&correction, |offset, correction| (offset + correction).next_down());
        let moved = dual.offset.combine(&offset, |old, new| old - new);
        correction = moved.combine(&correction, |moved, correction| (moved + correction).max(0.0));
    }
    Screen::new(affinity, offset, max_pairs, monitor)?.certify(eta, correction, negligible)
}
