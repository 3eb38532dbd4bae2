//! The fast checker. It computes in floats, and bounds every rounding.
//!
//! 1. A [`Screen`] lists the pairs that reach some floors. Duals above those floors leave all other pairs inactive.
//! 2. [`Screen::certify`] builds the matrix A of such duals and bounds its distance from the optimum. For that it asks
//!    an untrusted [`FindRepair`] for a nearly feasible matrix near A, and checks it.
//! 3. [`Certified::distance`] judges any other matrix by A, [`support`] decides which entries are zero, and [`value`]
//!    encloses the optimal objective.
//!
//! [`Dual::reference_distance`] puts the same question to the reference checker.

mod bound;
mod boxes;
mod distance;
mod dual;
mod entries;
mod formed;
mod hits;
mod index;
mod products;
pub mod repair;
mod scan;
mod screen;
mod sparse_scan;
mod support;
mod tree;
mod value;

pub use bound::{Certified, Residuals};
pub use distance::Candidate;
pub use dual::{Dual, Sides, two_sum};
pub use formed::entries_of;
pub use hits::{Hits, slack_of};
pub(crate) use index::KernelIndex;
pub use index::{keep_products, spatial_order};
pub use repair::FindRepair;
pub use scan::{Scanner, TILE_COLUMNS, WORD, Workspace, prefetch, unsettled};
pub use screen::{Screen, Strip, strips};
pub use support::{Support, support};
pub use value::value;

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
    dual.check(affinity.shape())?;
    // The offsets serve as floors, so they may not lie above the duals.
    let dual = if dual.correction.sums_are_non_negative() { dual.clone() } else { dual.normalised() };
    Screen::new(affinity, dual.offset, max_pairs, monitor)?.certify(eta, dual.correction, dual.negligible, find_repair)
}
