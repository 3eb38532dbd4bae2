//! Answers that are right for another η, or another treatment of the diagonal. Each guess is solved and measured.

use super::fit::Fit;
use super::{Diagnosis, Fault, Suspect};
use crate::crosscheck::distance::{Distance, measure};
use crate::crosscheck::solved::{bound_to_resolve, optimum};
use crate::{Affinity, Diagonal, Error, Eta, Result};

/// An estimate this near to a usual mistake is tried as that mistake.
const SNAP: f64 = 0.01;
/// The fit takes entries above each of these shares of their row's largest. Smaller ones may be a solver's error.
const SHARES: [f64; 2] = [0.3, 0.02];
/// A usual mistake is named if it leaves at most this many times the distance that the estimate leaves.
const NAMED_ALLOWANCE: f64 = 2.0;

/// An η whose optimum the candidate is near.
struct Explanation {
    eta: f64,
    /// How `eta` comes from the requested one, if that is a usual mistake.
    formula: Option<&'static str>,
    distance: Distance,
}

impl Suspect<'_> {
    /// One changed setting is preferred to two.
    pub(super) fn other_problem(&self) -> Result<Vec<Diagnosis>> {
        let (affinity, eta) = (self.solved.affinity, self.solved.eta.get());
        let modes = Diagonal::ALL.into_iter().rev().filter(|&mode| mode != affinity.diagonal());
        let has_diagonal = self.is_material((0..self.rows.n).map(|i| self.rows.get(i, i).powi(2)).sum());
        let modes = modes.filter(|mode| mode.allows(0, 0) || !has_diagonal);
        let others: Vec<Affinity> = modes.filter_map(|mode| affinity.with_diagonal(mode).ok()).collect();
        let estimated = self.estimated_eta(affinity)?;
        if let Some(explanation) = estimated {
            return Ok(vec![explanation.diagnosis(eta)]);
        }
        for other in &others {
            if let Some(explanation) = self.attempt(other, eta, None)? {
                return Ok(vec![other_diagonal(other.diagonal(), explanation.distance)]);
            }
        }
        if let Some(explanation) = self.smaller_eta(affinity)? {
            return Ok(vec![explanation.diagnosis(eta)]);
        }
        for other in &others {
            if let Some(explanation) = self.estimated_eta(other)? {
                return Ok(vec![other_diagonal(other.diagonal(), explanation.distance), explanation.diagnosis(eta)]);
            }
        }
        Ok(Vec::new())
    }

    /// Nearest to the requested η first.
    fn usual_mistakes(&self) -> [(f64, &'static str); 9] {
        let (eta, n) = (self.solved.eta.get(), self.rows.n as f64);
        [
            (eta / 2.0, "eta/2"),
            (eta * 2.0, "2·eta"),
            (eta / n, "eta/n"),
            (eta * n, "n·eta"),
            (eta / (2.0 * n), "eta/(2n)"),
            (eta * 2.0 * n, "2n·eta"),
            (eta / (n * n), "eta/n²"),
            (eta * n * n, "n²·eta"),
            (1.0 / eta, "1/eta"),
        ]
    }

    /// On its support an optimum has K_ij = u_i + v_j + η·A_ij, so η is a slope.
    fn estimated_eta(&self, affinity: &Affinity) -> Result<Option<Explanation>> {
        let requested = self.solved.eta.get();
        let point = |i, j, value| [value, affinity.entry(i, j) / requested];
        let fit = Fit::new(self.rows, &SHARES, point, self.monitor)?;
        // A change in η of a share δ moves the optimum by at most δ.
        let Some(ratio) = fit.slope.filter(|ratio| (ratio - 1.0).abs() > self.distance / 4.0) else { return Ok(None) };
        let estimate = ratio * requested;
        // Twelve digits drop the fit's rounding, so that a round η is shown as one.
        let rounded = format!("{estimate:.11e}").parse().unwrap_or(estimate);
        let estimated = self.attempt(affinity, rounded, None)?;
        let usual = self.usual_mistakes().into_iter().find(|(eta, _)| (eta / estimate - 1.0).abs() < SNAP);
        let named = usual.map(|(eta, formula)| self.attempt(affinity, eta, Some(formula))).transpose()?.flatten();
        let good_enough =
            estimated.as_ref().map_or(f64::INFINITY, |estimated| NAMED_ALLOWANCE * estimated.distance.high);
        Ok(named.filter(|named| named.distance.high <= good_enough).or(estimated))
    }

    /// An answer such as a permutation is the optimum for all small η, and has no cycle to give a slope.
    fn smaller_eta(&self, affinity: &Affinity) -> Result<Option<Explanation>> {
        let (count, squares) =
            self.rows.entries().fold((0, 0.0), |(count, squares), (_, _, x)| (count + 1, squares + x * x));
        // ‖A*‖ does not fall as η does.
        if squares.sqrt() <= self.norm || count > self.solved.optimum.matrix().nonzeros() {
            return Ok(None);
        }
        for (eta, formula) in self.usual_mistakes().into_iter().filter(|(eta, _)| *eta < self.solved.eta.get()) {
            if let Some(explanation) = self.attempt(affinity, eta, Some(formula))? {
                return Ok(Some(explanation));
            }
        }
        Ok(None)
    }

    fn attempt(&self, affinity: &Affinity, eta: f64, formula: Option<&'static str>) -> Result<Option<Explanation>> {
        let (tolerance, monitor) = (bound_to_resolve(self.distance), self.monitor.quiet());
        let solved = Eta::new(eta).map_err(Error::from).and_then(|eta| optimum(affinity, eta, tolerance, &monitor));
        match solved.map(|other| measure(&other, self.rows)) {
            Ok(distance) => Ok(self.is_explained_at(distance.high).then_some(Explanation { eta, formula, distance })),
            Err(Error::Interrupted) => Err(Error::Interrupted),
            // A guess that is out of range, or too large to solve, explains nothing.
            Err(_) => Ok(None),
        }
    }
}

impl Explanation {
    fn diagnosis(&self, requested: f64) -> Diagnosis {
        let formula = self.formula.map_or_else(|| format!("{:.6}·eta", self.eta / requested), String::from);
        let message =
            format!("this is the optimum for {formula} = {:?} (its distance from that is {})", self.eta, self.distance);
        Diagnosis { fault: Fault::OtherEta { eta: self.eta }, message }
    }
}

fn other_diagonal(mode: Diagonal, distance: Distance) -> Diagnosis {
    let what = match mode {
        Diagonal::Keep => "K's diagonal kept",
        Diagonal::Zero => "K's diagonal set to zero",
        Diagonal::Forbid => "A's diagonal forced to zero",
    };
    let message = format!(
        "this is the optimum with {what}, as under --diagonal {} (its distance from that is {distance})",
        mode.name()
    );
    Diagnosis { fault: Fault::OtherDiagonal, message }
}
