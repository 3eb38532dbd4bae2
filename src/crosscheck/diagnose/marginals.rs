//! Answers that were meant to have other row and column sums.
//!
//! Whatever a dual solver returns is the optimum for its own sums, however early it stops. So other weights are blamed
//! only if the sums look like weights that somebody chose.

use super::sums::{Side, Sums};
use super::{Diagnosis, Fault, Suspect};
use crate::crosscheck::distance::measure;
use crate::crosscheck::rows::Rows;
use crate::plot::short;

/// Sums that are nearer than this to the required ones are not taken as other weights.
const LEAST_MISS: f64 = 0.01;
/// If one side is right, as after each step of some solvers, the other must be this far off.
const LEAST_MISS_OF_ONE_SIDE: f64 = 0.1;
/// Sums have a pattern if they are this much nearer to it than to the required ones.
const NEARER_TO_PATTERN: f64 = 2e-3;

/// The evidence that an answer's sums are chosen weights.
pub struct ChosenSums {
    /// What they are, as the end of "the optimum for".
    pub description: String,
    /// Whether one side is right, as a solver that stalls may leave it. That is then the likelier story.
    pub may_be_unconverged: bool,
}

impl Suspect<'_> {
    pub(super) fn chosen_sums(&self) -> Option<ChosenSums> {
        let sums = &self.sums;
        let misses = sums.sides.each_ref().map(|side| sums.distance(side, |node| sums.required[node]));
        let (least, most) = (misses[0].min(misses[1]), misses[0].max(misses[1]));
        let precision = NEARER_TO_PATTERN * most.min(1.0);
        if most < LEAST_MISS {
            return None;
        }
        if let Some(name) = usual_weights(sums, precision) {
            return Some(ChosenSums { description: name.to_owned(), may_be_unconverged: false });
        }
        // Weights are normalised, or else they are counts.
        let has_total = |total: f64| (sums.found_total() / total - 1.0).abs() <= precision;
        let look_chosen = has_total(sums.total) || has_total(self.rows.scale) || self.has_whole_sums(precision);
        let may_be_unconverged = least <= precision;
        if !look_chosen || may_be_unconverged && most < LEAST_MISS_OF_ONE_SIDE {
            return None;
        }
        let description = format!("its own sums, of which {}", sums.describe(self.worst_sum().0, self.rows.scale));
        Some(ChosenSums { description, may_be_unconverged })
    }

    /// Whole sums are no sign of counts if the entries are whole too, or are all next to zero.
    fn has_whole_sums(&self, precision: f64) -> bool {
        let unscaled = |x: f64| x / self.rows.scale;
        let is_whole = |x: f64| (unscaled(x) - unscaled(x).round()).abs() <= precision;
        self.sums.found.iter().all(|&sum| is_whole(sum)) && !self.rows.entries().all(|(_, _, entry)| is_whole(entry))
    }

    /// A plan has no conventions for its sums, so a multiple of the optimum has other marginals.
    pub(super) fn multiple(&self) -> Option<Diagnosis> {
        let factor = self.sums.found_total() / self.sums.total;
        if !(factor.is_normal() && factor > 0.0 && (factor - 1.0).abs() >= LEAST_MISS) {
            return None;
        }
        let distance = measure(&self.solved.optimum, Rows { scale: factor.recip(), ..self.rows });
        let message = format!(
            "this is the optimum times {}, and so are its sums; divided by that, its distance is {distance}",
            short(factor)
        );
        self.is_explained_at(distance.high).then_some(Diagnosis { fault: Fault::OtherMarginals, message })
    }
}

/// The name of the usual mistake that gives these sums.
fn usual_weights(sums: &Sums, precision: f64) -> Option<&'static str> {
    let Sums { required, sides: [rows, columns], total, .. } = sums;
    let fits = |side: &Side, weight: &dyn Fn(usize) -> f64| sums.distance(side, weight) <= precision;
    let both_fit = |weight: &dyn Fn(usize) -> f64| fits(rows, weight) && fits(columns, weight);
    let is_right = |side: &Side| fits(side, &|node| required[node]);
    let is_level = |side: &Side| fits(side, &|_| sums.found_total() / side.len() as f64);
    // Equal sums are no sign where the required ones are equal too.
    let is_levelled = |side: &Side| is_level(side) && required[side.clone()].windows(2).any(|pair| pair[0] != pair[1]);
    match () {
        _ if both_fit(&|node| required[node] / total) => Some("the weights divided by their total"),
        _ if rows.len() == columns.len() && both_fit(&|node| required[(node + rows.len()) % required.len()]) => {
            Some("a and b exchanged")
        }
        _ if is_levelled(rows) && is_right(columns) => Some("equal weights in place of a"),
        _ if is_levelled(columns) && is_right(rows) => Some("equal weights in place of b"),
        _ if sums.sides.iter().all(is_level) && sums.sides.iter().any(is_levelled) => {
            let has_total = fits(rows, &|_| total / rows.len() as f64);
            Some(if has_total { "equal weights" } else { "equal weights that have another total" })
        }
        _ => None,
    }
}
