//! The solvers. Each proposes duals, and only what the checker makes of them leaves this module.

mod dual;
pub mod exact;
mod line_search;
pub mod lp;
pub mod qp;
mod summary;
mod zeros;

use serde::Serialize;

pub use dual::max_pairs;
pub use summary::{Summary, SupportCounts};
pub use zeros::proved_support;

use crate::checker::certificate::Certificate;
use crate::checker::float::{Certified, Support};
use crate::{Affinity, Error, Eta, Monitor, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// Semismooth Newton on the dual
    #[default]
    Dual,
    /// The primal problem, by Clarabel: an independent and much slower opinion
    Qp,
}

/// How η is set.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Eta(Eta),
    /// So that a row has about this many non-zeros, its diagonal entry included.
    Neighbors(f64),
}

#[derive(Clone, Default)]
pub struct Options {
    pub method: Method,
    /// The bound to aim for; by default 1e-9, or 1e-4 for the QP path.
    pub tolerance: Option<f64>,
    pub monitor: Monitor,
}

/// The best answer found. Its bound is true whether or not it reached the tolerance.
#[derive(Clone, Debug)]
pub struct Solution {
    pub eta: Eta,
    pub certified: Certified,
    pub tolerance: f64,
}

impl Solution {
    pub fn reached(&self) -> bool {
        self.certified.error_bound() <= self.tolerance
    }

    /// `affinity` is the K that was solved, here and in [`Self::support`].
    pub fn certificate(&self, affinity: &Affinity) -> Certificate {
        Certificate::float(affinity, self.eta, &self.certified, self.tolerance)
    }

    /// How many entries of the true optimum are proved positive, and how many may or may not be zero.
    pub fn support(&self, affinity: &Affinity, monitor: &Monitor) -> Result<SupportCounts> {
        Ok(match proved_support(affinity, self.eta, &self.certified, monitor)? {
            Support::Proved { positive, undecided } => {
                SupportCounts::Proved { positive: positive.len(), undecided: undecided.len() }
            }
            Support::Unknown => SupportCounts::Unknown,
        })
    }
}

/// Solves DS-D(K, η), with a proved bound on the answer's distance from the optimum.
///
/// ```
/// use dsverify::solve::{Options, Target, solve};
/// use dsverify::{Affinity, Diagonal, Eta};
///
/// let k = Affinity::dense(vec![0.0, 1.0, 4.0, 1.0, 0.0, 4.0, 4.0, 4.0, 0.0], Diagonal::Keep)?;
/// let solution = solve(&k, Target::Eta(Eta::new(0.5)?), &Options::default())?;
/// assert!(solution.certified.error_bound() <= 1e-9);
/// assert_eq!(solution.certified.matrix().nonzeros(), 6);
/// # Ok::<(), dsverify::Error>(())
/// ```
pub fn solve(affinity: &Affinity, target: Target, options: &Options) -> Result<Solution> {
    let Options { method, tolerance, monitor } = options;
    let tolerance = tolerance.unwrap_or(if *method == Method::Qp { 1e-4 } else { 1e-9 });
    if !(tolerance > 0.0 && tolerance.is_finite()) {
        return Err(Error::Input(format!("the tolerance is {tolerance}; it must be positive and finite")));
    }
    let (eta, certified) = match (method, target) {
        (Method::Dual, Target::Eta(eta)) => (eta, dual::solve(affinity, eta, tolerance, monitor)?),
        (Method::Dual, Target::Neighbors(wanted)) => dual::solve_for_neighbors(affinity, wanted, tolerance, monitor)?,
        (Method::Qp, Target::Eta(eta)) => (eta, qp::solve(affinity, eta, tolerance, monitor)?),
        (Method::Qp, Target::Neighbors(_)) => {
            return Err(Error::input("the QP path needs eta; let the dual path choose it from the neighbors first"));
        }
    };
    Ok(Solution { eta, certified, tolerance })
}
