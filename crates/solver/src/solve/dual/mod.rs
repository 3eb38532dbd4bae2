//! The dual path: semismooth Newton on the duals, with t = nη as the sum of every row of ηA.
//!
//! Newton's method (`newton`) works on a list of pairs (`graph`), and something stands in for all the others.
//!
//! - For a dense K or a kernel (`screened`), a sweep or two estimates the duals (`start`). The checker's own screen
//!   then lists the pairs near to being active, and `springs` stand in for the rest.
//! - For a K that is mostly zeros (`sparse`), the list is its other entries, and the `unstored` zeros are summed in closed form.
//!
//! Either is a `path` along which t can move. `neighbors` searches it, and `finish` takes it to a certified answer.

mod capacity;
mod cholesky;
mod finish;
mod graph;
mod hessian;
mod neighbors;
mod newton;
mod path;
mod screened;
mod sparse;
mod sparse_k;
mod springs;
mod start;
mod sweep;
mod threshold;
mod unstored;

pub use capacity::max_pairs;
use finish::finish;
use screened::ScreenedPath;
use sparse::SparsePath;
use sparse_k::SparseK;
use start::Estimator;

use crate::checker::float::{Certified, strips};
use crate::{Affinity, Error, Eta, Monitor, Result};

/// A start with fewer active pairs in a row than this is nearly an assignment, and hard to move from.
const FEWEST_STARTING_PAIRS: usize = 3;

/// The best certified answer found. Its bound may be above the tolerance.
pub fn solve(affinity: &Affinity, eta: Eta, tolerance: f64, monitor: &Monitor) -> Result<Certified> {
    let t = affinity.n() as f64 * eta.get();
    on_pool(affinity, || {
        if let Some(k) = SparseK::of(affinity)? {
            return finish(&mut SparsePath::for_mass(k, t, monitor)?, eta, tolerance);
        }
        let start = Estimator::new(affinity, monitor)?.for_mass(t)?;
        finish(&mut ScreenedPath::new(affinity, start, monitor)?, eta, tolerance)
    })
}

/// As [`solve`], at an η that gives about this many non-zeros in a row.
pub fn solve_for_neighbors(
    affinity: &Affinity,
    wanted: f64,
    tolerance: f64,
    monitor: &Monitor,
) -> Result<(Eta, Certified)> {
    let n = affinity.n() as f64;
    let most = n - f64::from(!affinity.diagonal().allows(0, 0));
    if !(1.0..=most).contains(&wanted) {
        return Err(Error::Input(format!("neighbors is {wanted}; here a row can have from 1 to {most} non-zeros")));
    }
    capacity::admit(wanted * n, affinity.n())?;
    let count = (wanted.round() as usize).max(FEWEST_STARTING_PAIRS);
    on_pool(affinity, || {
        if let Some(k) = SparseK::of(affinity)? {
            let (mut path, scale) = SparsePath::for_count(k, count, monitor)?;
            return neighbors::solve(&mut path, wanted, scale, tolerance);
        }
        let (start, scale) = Estimator::new(affinity, monitor)?.for_count(count)?;
        neighbors::solve(&mut ScreenedPath::new(affinity, start, monitor)?, wanted, scale, tolerance)
    })
}

/// A solve has many short parallel steps, and each costs far less when it starts from one of the pool's threads.
fn on_pool<R: Send>(affinity: &Affinity, job: impl FnOnce() -> R + Send) -> R {
    if strips(affinity.n()).len() > 1 { rayon::scope(|_| job()) } else { job() }
}
