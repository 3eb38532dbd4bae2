//! The dual path: semismooth Newton on screened pairs.
//!
//! A sweep or two over K estimates the duals (`start`). The checker's own screen then lists the pairs near to being
//! active, and Newton's method runs on those alone (`newton`). K is screened again only if a dual falls below its
//! floor (`path`), so the last screen also serves the certificate.

mod graph;
mod hessian;

mod neighbors;
mod newton;
mod path;
mod room;
mod start;
mod sweep;

use newton::{Stop, largest};
use path::Path;
pub use room::max_pairs;
use start::Estimator;

use crate::checker::float::{Certified, strips};
use crate::{Affinity, Error, Eta, Monitor, Result};

const MAX_ATTEMPTS: usize = 8;

/// The best certified answer found. Its bound may be above the tolerance.
pub fn solve(affinity: &Affinity, eta: Eta, tolerance: f64, monitor: &Monitor) -> Result<Certified> {
    on_pool(affinity, || {
        let start = Estimator::new(affinity, monitor)?.for_mass(affinity.n() as f64 * eta.get())?;
        finish(Path::new(affinity, start, monitor)?, eta, tolerance)
    })
}

/// A solve has many short parallel steps, and each costs far less when it starts from one of the pool's threads.
fn on_pool<R: Send>(affinity: &Affinity, job: impl FnOnce() -> R + Send) -> R {
    if strips(affinity.n()).len() > 1 { rayon::scope(|_| job()) } else { job() }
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
    room::admit(wanted * n, affinity.n())?;
    // Where all of a row's best entries tie, they suggest no t, and K's own size has to.
    let size = (0..affinity.n().min(32)).flat_map(|i| (0..affinity.n().min(32)).map(move |j| (i, j)));
    let size = size.map(|(i, j)| affinity.entry(i, j).abs()).fold(0.0, f64::max);
    let least = if size > 0.0 { size * 1e-6 } else { 1e-6 };
    on_pool(affinity, || {
        let start = Estimator::new(affinity, monitor)?.for_count((wanted.round() as usize).max(3), least)?;
        let mut path = Path::new(affinity, start, monitor)?;
        let found = neighbors::search(&mut path, wanted)? / n;
        // Four digits are plenty, and can be typed again as --eta.
        let eta = Eta::new(format!("{found:.3e}").parse().unwrap_or(found))?;
        Ok((eta, finish(path, eta, tolerance)?))
    })
}

/// Tightens the solve until the checker's bound meets the tolerance, or nothing more can be gained.
fn finish(mut path: Path, eta: Eta, tolerance: f64) -> Result<Certified> {
    let n = path.iterate().graph.screen.floors().rows.len();
    let t = n as f64 * eta.get();
    // The bound comes to about the residual times the root of the row length.
    let row_length = path.iterate().graph.screen.pairs() as f64 / n as f64;
    let mut precision = (tolerance.min(1e-3) / (3.0 * row_length.max(1.0).sqrt())).min(0.1 / n as f64);
    let (mut best, mut attempts): (Option<Certified>, usize) = (None, 0);
    let (mut has_retreated, mut has_recentred) = (false, false);
    loop {
        let stop = path.solve(t, precision)?;
        let iterate = path.iterate();
        let residual = largest(&iterate.residual).max(iterate.noise(t));
        // Where the optimum has a zero on the edge of being active, the residuals can add up to a stray entry. Such
        // entries are left out, as far as the tolerance allows.
        let stray = iterate.residual.iter().map(|r| r.abs()).sum::<f64>().max(4.0 * residual);
        let negligible =
            stray.min(0.3 * tolerance.min(1e-6) * (n as f64).sqrt() / iterate.mean_degree().max(1.0)) * n as f64;
        let certified = iterate.graph.screen.certify(eta, graph::sides(&iterate.x, n), negligible)?;
        let (bound, residuals) = (certified.error_bound(), certified.residuals());
        let kept = best.take().filter(|best| best.error_bound() < bound).unwrap_or(certified);
        attempts += 1;
        if kept.error_bound() <= tolerance || attempts == MAX_ATTEMPTS {
            return Ok(kept);
        }
        if residuals.column_sum > 2.0 * residuals.row_sum && path.drop_symmetry() {
            // K is only nearly symmetric.
        } else if stop == Stop::Converged {
            precision = residual * (0.1 * tolerance / bound).max(1e-4);
        } else if stop == Stop::Lost && !std::mem::replace(&mut has_retreated, true) {
            path.retreat()?;
        } else if stop == Stop::Stalled && !std::mem::replace(&mut has_recentred, true) {
            path.recentre()?;
        } else {
            return Ok(kept);
        }
        best = Some(kept);
    }
}
