//! Chooses η for a wanted number of non-zeros in a row, by warm-started solves.

use super::path::Path;
use crate::Result;

const MAX_TRIALS: usize = 24;
/// Near enough, as a share of the number wanted.
const CLOSE: f64 = 0.01;
const PRECISION: f64 = 2e-3;
/// Ties can hold the count still for every η. The search gives up after this many trials without a change.
const PATIENCE: usize = 5;

/// The t = nη whose count came closest. The count need not be monotone in t, and ties make it jump.
pub fn search(path: &mut Path, wanted: f64) -> Result<f64> {
    // Trials are (ln t, ln(count/wanted)).
    let mut trials: Vec<(f64, f64)> = Vec::new();
    let mut t = path.t;
    for _ in 0..MAX_TRIALS {
        path.solve(t, PRECISION)?;
        let (at, miss) = (t.ln(), (path.iterate().mean_degree() / wanted).ln());
        trials.push((at, miss));
        let is_flat = trials.iter().rev().take_while(|trial| trial.1 == miss).count() >= PATIENCE;
        if miss.abs() <= CLOSE || is_flat {
            break;
        }
        let next = match trials.iter().rev().find(|trial| (trial.1 > 0.0) != (miss > 0.0)) {
            Some(&(other, other_miss)) => at + (other - at) * (miss / (miss - other_miss)).clamp(0.1, 0.9),
            // The count grows about as t^0.6; if it did not respond last time, stride further.
            None if trials.iter().rev().nth(1).is_some_and(|last| miss / last.1 > 0.6) => at - 2.8 * miss.signum(),
            None => at - (miss / 0.6).clamp(-1.4, 1.4),
        };
        t = next.exp();
    }
    Ok(trials.into_iter().min_by(|a, b| a.1.abs().total_cmp(&b.1.abs())).map_or(t, |trial| trial.0.exp()))
}
