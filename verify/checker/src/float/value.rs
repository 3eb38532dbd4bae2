//! An interval for the optimal objective, f(P) = −⟨K, P⟩ + (η/2)‖P‖².
//!
//! With W = Z₊ and N = (−Z)₊, every feasible Q has
//!
//! ```text
//! f(Q) = D + (η/2)‖Q − W/η‖² + ⟨Q, N⟩,    where D = −⟨u, a⟩ − ⟨v, b⟩ − ‖W‖²/2η.
//! ```
//!
//! So D is a lower bound. For an upper one, take any feasible F. F − B splits into cycles, and paths that carry δ/2 in
//! all. B plus those paths is a feasible Q within the drift of B, and it exceeds B only on F's pairs, by at most δ/2.

use super::bound::ROUND_UP;
use super::{Certified, two_sum};
use crate::sums::sum_of_squares;
use crate::{Affinity, Eta};

/// A term's sum or weight, its product and a compensated sum of all terms lose less than this share of its size.
const ERROR_PER_TERM: f64 = 6.0 * f64::EPSILON;
/// More than underflow can take from a weight or a product.
const UNDERFLOW: f64 = 1e-300;

/// `[low, high]`, which holds the optimal objective. `certified` must be an answer for this K and η.
pub fn value(affinity: &Affinity, eta: Eta, certified: &Certified) -> [f64; 2] {
    let (eta, matrix, duals) = (eta.get(), certified.matrix(), certified.dual().rounded());
    let nodes = || duals.rows.iter().chain(&duals.columns).enumerate();
    let linear = nodes().map(|(node, dual)| -dual * affinity.marginals().value(node));
    let quadratic = (0..matrix.n()).map(|i| -eta / 2.0 * sum_of_squares(matrix.row(i).1));
    let (estimate, size) = compensated_sum(linear.chain(quadratic));

    let longest_row = (0..matrix.n()).map(|i| matrix.row(i).1.len()).max().unwrap_or(0);
    let norm = certified.norm * ROUND_UP;
    let off_duals = (certified.rounding + certified.dropped) * ROUND_UP;
    let underflow: f64 = nodes().map(|(_, dual)| UNDERFLOW * (1.0 + dual.abs() + eta)).sum();
    let from_squares = eta * (longest_row as f64 * f64::EPSILON * norm * norm + off_duals * (norm + off_duals));
    let doubt = (ERROR_PER_TERM * size + from_squares + underflow) * ROUND_UP;

    let gap = certified.absolute_error.zip(affinity.feasible_pairs()).map_or(f64::INFINITY, |(error, pairs)| {
        let depth = |(i, j, _): (usize, usize, &())| {
            let (k, u, v) = (affinity.entry(i, j), duals.rows[i], duals.columns[j]);
            (u + v - k).max(0.0) + ERROR_PER_TERM * (k.abs() + u.abs() + v.abs())
        };
        let on_paths = certified.misplaced * pairs.entries().map(depth).sum::<f64>();
        // On B's pairs, N is no more than the rounding of A.
        (eta * (error * error + (norm + error) * certified.rounding) + on_paths) * ROUND_UP
    });
    let [low, high] = [estimate - doubt, estimate + (doubt + gap)];
    if low.is_finite() && !high.is_nan() {
        [low.next_down(), high.next_up()]
    } else {
        [f64::NEG_INFINITY, f64::INFINITY]
    }
}

/// The sum of some terms, and that of their sizes.
fn compensated_sum(terms: impl Iterator<Item = f64>) -> (f64, f64) {
    let (mut sum, mut lost, mut size) = (0.0, 0.0, 0.0);
    for term in terms {
        let (next, lost_now) = two_sum(sum, term);
        (sum, lost, size) = (next, lost + lost_now, size + term.abs());
    }
    (sum + lost, size)
}
