//! Answers from Sinkhorn's iteration: K, or exp(K/ε), with its rows and columns rescaled.

use super::fit::Fit;
use super::{Diagnosis, Fault, Suspect};
use crate::Result;
use crate::plot::short;

/// The forest ends by taking every positive entry that has not underflowed.
const SHARES: [f64; 4] = [0.1, 1e-3, 1e-12, 1e-290];
/// The rebuilt matrix must agree this well. Smooth answers are roughly exponential in K without being scalings.
const AGREEMENT: f64 = 1e-4;
/// The iteration leaves the rows or the columns at least this near their sums. A solver that never moved from a
/// multiple of K does not.
const LEVELLED: f64 = 0.1;

impl Suspect<'_> {
    pub(super) fn scaling(&self, sums: &[f64]) -> Result<Option<Diagnosis>> {
        let n = self.rows.n;
        let is_levelled = |side: &[f64]| side.iter().all(|sum| (sum / n as f64 - 1.0).abs() <= LEVELLED);
        if n == 1 || !sums.chunks(n).any(is_levelled) {
            return Ok(None);
        }
        let (affinity, monitor) = (self.solved.affinity, self.monitor);
        let fit =
            |x: &dyn Fn(f64) -> f64| Fit::new(self.rows, &SHARES, |i, j, a| [x(affinity.entry(i, j)), a.ln()], monitor);
        let eta = self.solved.eta.get();
        let scaled = if self.is_rebuilt(&fit(&f64::ln)?, &f64::ln, 1.0)? {
            "K".to_owned()
        } else {
            let entropic = fit(&|k| k / eta)?;
            // A 2 × 2 matrix has one cycle, which some ε always fits.
            match entropic.slope.filter(|_| n > 2) {
                Some(slope) if self.is_rebuilt(&entropic, &|k| k / eta, slope)? => {
                    format!("exp(K/{})", short(eta / slope))
                }
                _ => return Ok(None),
            }
        };
        let message = format!(
            "this is {scaled} with its rows and columns rescaled, as by Sinkhorn's iteration: \
             a projection in KL divergence, not in the Frobenius norm"
        );
        Ok(Some(Diagnosis { fault: Fault::ScalingNotProjection, message }))
    }

    /// Whether exp(r_i + c_j + slope·x(K_ij)) gives back the candidate, on every pair.
    fn is_rebuilt(&self, fit: &Fit, x: &dyn Fn(f64) -> f64, slope: f64) -> Result<bool> {
        let (affinity, n) = (self.solved.affinity, self.rows.n);
        let norm = self.rows.entries().map(|(_, _, a)| a * a).sum::<f64>().sqrt();
        let mut allowance = (norm * AGREEMENT.min(self.distance * super::NEARER)).powi(2);
        for i in 0..n {
            self.monitor.poll()?;
            for j in 0..n {
                let x = if affinity.diagonal().allows(i, j) { x(affinity.entry(i, j)) } else { f64::NEG_INFINITY };
                let rebuilt =
                    if x == f64::NEG_INFINITY { 0.0 } else { fit.predict(i, j, x, slope).map_or(f64::NAN, f64::exp) };
                allowance -= (rebuilt - self.rows.get(i, j)).powi(2);
            }
            if !(allowance.is_finite() && allowance > 0.0) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
