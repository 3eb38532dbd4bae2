//! Follows the optimum from one row sum t = nη to another.

use super::newton::{Descent, Iterate, Stop, Unlisted, largest};
use crate::checker::float::Certified;
use crate::{Affinity, Eta, Result};

/// The precision of the solves on the way to t.
pub const ROUGH: f64 = 0.02;
/// A t within this factor of the present one is solved for directly.
const NEAR: f64 = 1.5;
/// A stage changes t by this factor. After an easy stage the factor grows by as much, up to the longest.
const STAGE: f64 = 4.0;
const LONGEST_STAGE: f64 = 64.0;
/// A stage that takes no more Newton steps than this has hardly changed the support.
const EASY_STEPS: usize = 2;
/// A degree that keeps this share through a stage has hardly fallen.
const HARDLY_FALLEN: f64 = 0.85;
/// Heights are floats, so their rounding shows in the answer once they are this many times t.
const MAX_HEIGHT: f64 = 1e4;
/// Heights are then cut to this many times t, which leaves room for a stage or two.
const RESET_HEIGHT: f64 = MAX_HEIGHT / 30.0;
/// A solve that gets lost starts again from this many times its t.
const RETREAT: f64 = 256.0;

/// Duals for some t, which can be moved to any other. Each dual is a floor plus a height, since one float is too coarse.
pub trait Path {
    /// What stands in for the pairs that are not listed.
    type Unlisted: Unlisted;

    fn affinity(&self) -> &Affinity<'_>;

    fn iterate(&self) -> &Iterate<Self::Unlisted>;

    /// The row sum that the duals are for.
    fn t(&self) -> f64;

    fn set_t(&mut self, t: f64);

    /// From now on, a t that needs more listed pairs than this fails as too large.
    fn limit_pairs(&mut self, _most: f64) {}

    /// Notes the present t and duals.
    fn remember(&mut self) {}

    /// Goes back to those that were noted last, if that is quicker than to approach their t.
    fn recall(&mut self) -> Result<()> {
        Ok(())
    }

    /// Whether the path can go on after it ran out of memory.
    fn is_usable(&self) -> bool {
        true
    }

    /// Runs Newton's method at the present t. Unless it `is_final`, the listed pairs may pass for all.
    fn descend(&mut self, precision: f64, is_final: bool) -> Result<Descent>;

    /// Moves the floors until no height is above `highest`. The duals stay where they are.
    fn raise_floors(&mut self, highest: f64) -> Result<()>;

    /// Prepares for a t that has just grown a great deal.
    fn widen(&mut self) -> Result<()>;

    /// Gives rows and columns their own duals, and says whether they shared them before.
    fn drop_symmetry(&mut self) -> bool;

    /// What the checker makes of the present duals.
    fn certify(&self, eta: Eta, negligible: f64, tolerance: f64) -> Result<Certified>;

    /// Solves at t. The way there is taken in stages, which lengthen while the support holds still.
    fn solve(&mut self, t: f64, precision: f64) -> Result<Stop> {
        self.approach(t, 0.0)?;
        self.set_t(t);
        Ok(self.descend(precision, true)?.stop)
    }

    /// Comes near to t, or stops on the way down once the mean degree is at most `least_degree`. Says whether it stopped.
    fn approach(&mut self, t: f64, least_degree: f64) -> Result<bool> {
        let (mut factor, mut degree) = (STAGE, f64::INFINITY);
        while t < self.t() / NEAR || t > self.t() * NEAR {
            let Descent { stop, steps } = self.descend(ROUGH, false)?;
            // Ties can hold the degree up.
            let previous = std::mem::replace(&mut degree, self.iterate().mean_degree());
            if t < self.t() && least_degree > 0.0 && (degree <= least_degree || degree > HARDLY_FALLEN * previous) {
                return Ok(true);
            }
            factor = if steps <= EASY_STEPS { (factor * STAGE).min(LONGEST_STAGE) } else { STAGE };
            self.set_t(if stop == Stop::Stalled { t } else { t.clamp(self.t() / factor, self.t() * STAGE) });
            if largest(&self.iterate().heights) > MAX_HEIGHT * self.t() {
                self.raise_floors(RESET_HEIGHT * self.t())?;
            }
        }
        Ok(false)
    }

    /// Backs off to a much larger t, where the problem is smoother, so that the next solve comes down from there.
    fn retreat(&mut self) -> Result<()> {
        self.set_t(self.t() * RETREAT);
        self.widen()
    }
}
