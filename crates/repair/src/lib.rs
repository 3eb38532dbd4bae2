//! Finds the feasible matrices from which the checkers prove their bounds. Nothing here is trusted.
//!
//! Approximate duals give a matrix A whose sums are slightly off. Each row's and column's deficit is pushed along a
//! spanning forest of A's support, which gives a feasible matrix nearby. Both checkers verify it for themselves, so a
//! fault in this crate can make a bound weak, but never untrue.

mod forest;

use dsverify_checker::float::repair::{FULL, Marginals, units};
use dsverify_checker::float::{self, Certified, Dual};
use dsverify_checker::reference::Feasible;
use dsverify_checker::{Affinity, Error, Eta, Monitor, Rational, Sparse};

pub use forest::find_repair;

/// [`float::certify`], with this crate's repair.
pub fn certify(
    affinity: &Affinity,
    eta: Eta,
    dual: &Dual,
    max_pairs: usize,
    monitor: &Monitor,
) -> Result<Certified, Error> {
    float::certify(affinity, eta, dual, find_repair, max_pairs, monitor)
}

/// A feasible matrix of DS-D for the reference checker, as near to `matrix` as can be found.
pub fn feasible_near(matrix: &Sparse<f64>) -> Feasible {
    let n = matrix.n();
    // Failing a repair, a cyclic shift is feasible under every treatment of the diagonal.
    let counts = repaired(matrix).unwrap_or_else(|| Sparse::from_rows([n, n], |i| [((i + 1) % n, FULL)]));
    Feasible { counts: counts.map(|&count| count.into()), unit: Rational::from_parts(n.into(), FULL.into()) }
}

fn repaired(matrix: &Sparse<f64>) -> Option<Sparse<u64>> {
    let mut counts = matrix.map(|&entry| units(entry, matrix.n()));
    for change in find_repair(matrix, &Marginals::of(matrix).deficits()?)? {
        let at = counts.position(change.row as usize, change.column as usize)?;
        let count = &mut counts.values_mut()[at];
        *count = count.checked_add_signed(change.amount)?;
    }
    Some(counts)
}
