//! The fast checker. It computes in floats, and bounds every rounding.
//!
//! 1. A [`Screen`] lists the pairs that reach some floors. Duals above those floors leave all other pairs inactive.
//! 2. [`Screen::certify`] builds the matrix A of such duals and bounds its distance from the optimum. For that it asks
//!    an untrusted [`FindRepair`] for a feasible matrix near A, and checks it.
//! 3. [`Certified::distance`] judges any other matrix by A, and [`support`] decides which entries are zero.
//!
//! [`Dual::reference_distance`] puts the same question to the reference checker.

mod bound;
mod ceilings;
mod distance;
mod dual;
mod entries;
pub mod repair;
mod scan;
mod screen;
mod support;

pub use bound::{Certified, Residuals};
pub use ceilings::Ceilings;
pub use distance::Candidate;
pub use dual::{Dual, Sides, two_sum};
pub use repair::FindRepair;
pub use scan::{Hits, TILE_COLUMNS, TileScanner, WORD, Workspace, prefetch, slack_of, unsettled};
pub use screen::{Screen, Strip, strips};
pub use support::{Support, support};

use crate::{Affinity, Error, Eta, Monitor};

/// Builds the matrix of any duals, good or bad, and bounds its distance from the optimum.
pub fn certify(
    affinity: &Affinity,
    eta: Eta,
    dual: &Dual,
    find_repair: FindRepair,
    max_pairs: usize,
    monitor: &Monitor,
) -> Result<Certified, Error> {
    dual.check(affinity.n())?;
    // The offsets serve as floors, so they may not lie above the duals.
    let dual = if dual.correction.sums_are_non_negative() { dual.clone() } else { dual.normalised() };
    Screen::new(affinity, dual.offset, max_pairs, monitor)?.certify(eta, dual.correction, dual.negligible, find_repair)
}
