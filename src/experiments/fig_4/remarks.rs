//! What the paper's text says about Figure 4, remark by remark.

use std::ops::RangeInclusive;

use super::measure::{Cell, Column, DIMENSIONS, ETAS, REMARKED_ANGLES};
use crate::experiments::scores::{Rate, decimal, listed};
use crate::experiments::{Finding, Reproduction};

/// A remark must hold in this percentage of the trials, in every setting that it covers.
pub(super) const REQUIRED_PERCENT: usize = 95;
/// The trials of each setting for which that rule is meant. A standard run has them.
pub(super) const REQUIRED_TRIALS: usize = 40;
/// With fewer trials, a remark fails only if a count this unlikely under the required percentage speaks against it.
pub(super) const CLEAR_FAILURE: f64 = 0.001;
/// The range of η that the text calls suitable.
const SUITABLE: RangeInclusive<f64> = 0.001..=0.01;

/// The remarks in the order of the text, each with a few words that name it.
pub(super) fn judge(columns: &[Column]) -> Vec<(&'static str, Finding)> {
    let remarks = Remarks { columns };
    vec![
        ("preservation at wide angles", remarks.preserved(80, 0.0..=0.01, WIDE_ANGLES)),
        (r"preservation from 40° if $\eta \le 0.001$", remarks.preserved(40, 0.0..=0.001, FROM_40)),
        ("a critical angle that grows with $d$", remarks.angle_grows_with_dimension()),
        (r"a critical angle below 40° for $d = 2$ and $\eta = 0.05$", remarks.loose_angle(2, Side::Below, 40)),
        (r"a critical angle above 60° for $d = 10$ and $\eta = 0.05$", remarks.loose_angle(10, Side::Above, 60)),
        (r"fewer non-zeros at smaller $\eta$", remarks.sparser()),
        (r"preservation from 30° if $0.001 \le \eta \le 0.01$", remarks.preserved(30, SUITABLE, FROM_30)),
        ("at least $d$ connections", remarks.connected()),
    ]
}

const WIDE_ANGLES: &str = r"The projection preserves subspaces that are far enough apart. We take $\theta_{\min} \ge 80°$ and $\eta \le 0.01$.";
const FROM_40: &str = r"The projection is subspace preserving when $\theta_{\min} \ge 40°$ and $\eta \le 0.001$.";
const FROM_30: &str =
    r"With $\eta$ from 0.001 to 0.01, the projection is subspace preserving whenever $\theta_{\min} \ge 30°$.";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Below,
    Above,
}

struct Remarks<'a> {
    /// Dimension by dimension, at each η.
    columns: &'a [Column],
}

fn verdict(rates: impl IntoIterator<Item = Rate>) -> Reproduction {
    let rates: Vec<Rate> = rates.into_iter().collect();
    if rates.iter().all(|rate| rate.trials() >= REQUIRED_TRIALS) {
        Reproduction::of(rates.iter().all(|rate| rate.percent() >= REQUIRED_PERCENT))
    } else if rates.iter().any(|rate| rate.chance_at(REQUIRED_PERCENT) < CLEAR_FAILURE) {
        Reproduction::NotReproduced
    } else {
        Reproduction::TooFewTrials
    }
}

impl Remarks<'_> {
    fn by_dimension(&self) -> impl Iterator<Item = &[Column]> {
        self.columns.chunks(ETAS.len())
    }

    /// Wider angles follow from the narrowest, so only that is counted.
    fn preserved(&self, angle: u32, etas: RangeInclusive<f64>, statement: &str) -> Finding {
        let covered = |column: &&Column| etas.contains(&column.eta);
        let covered_of = |columns| <[Column]>::iter(columns).filter(covered);
        let worst =
            self.by_dimension().filter_map(|columns| covered_of(columns).min_by_key(|c| c.preserved(angle).percent()));
        let count = |column: &Column| match column.preserved(angle) {
            rate if rate.percent() == 100 => format!("every trial for $d = {}$", column.dimension),
            rate => format!(r"{rate} trials for $d = {}$ at $\eta = {}$", column.dimension, column.eta),
        };
        let cells = covered_of(self.columns).flat_map(|column| column.cells(angle));
        let error = match cells.map(|cell| cell.connections.fde).fold(0.0, f64::max) {
            0.0 => String::new(),
            largest => format!(" The largest FDE in a trial scored there is {}.", decimal(largest)),
        };
        Finding {
            statement: statement.into(),
            verdict: verdict(covered_of(self.columns).map(|column| column.preserved(angle))),
            measured: format!(
                r"At {angle}° and the worst $\eta$, that holds in {}.{error}",
                worst.map(count).collect::<Vec<_>>().join("; ")
            ),
        }
    }

    /// Dimensions have separate samples, so this compares their means.
    fn angle_grows_with_dimension(&self) -> Finding {
        let means = |at: usize| self.by_dimension().map(move |columns| columns[at].critical_angle().mean);
        let last = ETAS.len() - 1;
        let grows = (0..=last).all(|at| means(at).is_sorted_by(|lower, higher| lower < higher));
        let has_trials = self.columns.iter().all(|column| column.trials.len() >= REQUIRED_TRIALS);
        Finding {
            statement: r"At a given $\eta$, the critical angle, the least with no false connection, grows with the dimension $d$.".into(),
            verdict: if has_trials { Reproduction::of(grows) } else { Reproduction::TooFewTrials },
            measured: format!(
                r"For $d$ = {}, its mean is {} degrees at $\eta = {}$, and {} at $\eta = {}$. The table has the rest.",
                listed(DIMENSIONS.map(|d| d as f64)),
                listed(means(0)),
                ETAS[0],
                listed(means(last)),
                ETAS[last]
            ),
        }
    }

    /// A remark about the largest η.
    fn loose_angle(&self, dimension: usize, side: Side, angle: u32) -> Finding {
        let column = self.columns.iter().find(|column| column.dimension == dimension).expect("the figure has it");
        let (word, held) = match side {
            Side::Below => ("below", column.preserved(angle)),
            Side::Above => ("above", column.preserved(angle).opposite()),
        };
        Finding {
            statement: format!(
                r"At $\eta = {}$, the critical angle is {word} {angle}° for $d = {dimension}$.",
                column.eta
            ),
            verdict: verdict([held]),
            measured: format!(
                "It is {word} {angle}° in {held} trials, at {} degrees. The mean FDE at {angle}° is {}.",
                column.critical_angle().text(1),
                decimal(column.spread(angle, |found| found.fde).mean)
            ),
        }
    }

    fn sparser(&self) -> Finding {
        let held = |pair: &[Column]| {
            let trials = pair[0].trials.iter().zip(&pair[1].trials).map(|(a, b)| a.cells.iter().zip(&b.cells));
            Rate::of(trials.map(|mut cells| cells.all(|(a, b)| a.1.connections.nnz > b.1.connections.nnz)))
        };
        let steps = self.by_dimension().flat_map(|columns| columns.windows(2));
        let worst = steps.map(held).min_by_key(|rate| rate.percent()).expect("there are several values of eta");
        Finding {
            statement: r"The projection has fewer non-zeros when $\eta$ is smaller.".into(),
            verdict: verdict([worst]),
            measured: format!(r"The worst step down in $\eta$ lowers NNZ, at every angle scored, in {worst} trials."),
        }
    }

    /// The figure shows averages over points, so that is the reading judged.
    fn connected(&self) -> Finding {
        let columns = self.columns.iter().filter(|column| SUITABLE.contains(&column.eta));
        let settings = || columns.clone().flat_map(|column| REMARKED_ANGLES.map(|angle| (column, angle)));
        let held = |(column, angle): (&Column, u32)| {
            Rate::of(column.cells(angle).map(|cell| cell.mean_neighbours >= column.dimension as f64))
        };
        let least = |value: fn(Cell) -> f64| {
            listed(DIMENSIONS.map(|d| {
                let cells =
                    settings().filter(|(column, _)| column.dimension == d).flat_map(|(c, angle)| c.cells(angle));
                cells.map(value).fold(f64::INFINITY, f64::min)
            }))
        };
        Finding {
            statement: r"In that range, a point has on average at least $d$ connections inside its subspace.".into(),
            verdict: verdict(settings().map(held)),
            measured: format!(
                "For $d$ = {}, the least average in any trial at 30° or 90° is {}, loops aside. The least for a single \
                 point is {}.",
                listed(DIMENSIONS.map(|d| d as f64)),
                least(|cell| cell.mean_neighbours),
                least(|cell| cell.least_neighbours as f64)
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::measure::Trial;
    use super::*;

    /// The verdict on preservation from 40°, if this many of 40 trials need 41° at one η of the last dimension.
    fn from_40(failing: usize, at_eta: f64) -> Reproduction {
        let column = |dimension, eta| {
            let fails = |trial| trial < failing && (dimension, eta) == (10, at_eta);
            let trial = |trial| Trial { eta, critical_angle: 40 + u32::from(fails(trial)), cells: Vec::new() };
            Column { dimension, eta, trials: (0..40).map(trial).collect() }
        };
        let columns: Vec<_> = DIMENSIONS.into_iter().flat_map(|d| ETAS.map(|eta| column(d, eta))).collect();
        Remarks { columns: &columns }.preserved(40, 0.0..=0.001, "").verdict
    }

    #[test]
    fn a_few_trials_can_show_only_a_clear_failure() {
        let of_three = |held| verdict([Rate::of((0..3).map(|trial| trial < held))]);
        assert_eq!([3, 1].map(of_three), [Reproduction::TooFewTrials; 2]);
        assert_eq!(of_three(0), Reproduction::NotReproduced);
    }

    #[test]
    fn a_remark_needs_95_percent_in_each_setting_that_it_covers() {
        assert_eq!(from_40(2, 0.001), Reproduction::Reproduced);
        assert_eq!(from_40(3, 0.001), Reproduction::NotReproduced);
        assert_eq!(from_40(3, 0.0005), Reproduction::NotReproduced);
        assert_eq!(from_40(40, 0.005), Reproduction::Reproduced);
    }
}
