//! What an experiment works with: seeded trials, checked projections, and the paper's scores.

use rayon::prelude::*;

use super::Setting;
use super::scores::Scores;
use crate::Matrix;
use crate::checker::float::{Certified, Support};
use crate::solve::proved_support;
use crate::spectral::{self, Graph, Scaling, scores};
use crate::theory::claim::instance_seed;
use crate::theory::solvers::{Oracle, Route, Solvers};
use crate::{Affinity, Error, Eta, Monitor, Result};

/// How [`Lab::score`] clusters, which the paper leaves open.
pub(super) const SPECTRAL_STEP: &str = "The paper does not say which spectral clustering it ran. Ours takes the top $k$ \
    eigenvectors of the degree-normalised matrix, scales their rows to unit length, and keeps the best of 10 runs of \
    k-means. NMI is normalised by the mean of the two entropies.";

/// An experiment reaches the solver only through this, so it never sees an unchecked answer.
#[derive(Clone, Copy)]
pub struct Lab<'a> {
    /// The seed, the effort and the monitor.
    pub setting: &'a Setting,
    /// The solvers whose proposals are checked.
    pub solvers: Solvers<'a>,
}

impl Lab<'_> {
    /// The seed of one trial of the named part of an experiment.
    pub(super) fn seed(&self, part: &str, trial: usize) -> u64 {
        instance_seed(self.setting.seed, part, trial)
    }

    /// Runs trials side by side, giving each its index and its seed. Each is one step of progress.
    pub(super) fn trials<T: Send>(
        &self,
        part: &str,
        count: usize,
        trial: impl Fn(usize, u64) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let run = |index| {
            let found = trial(index, self.seed(part, index))?;
            Ok(self.setting.monitor.advance(1).map(|()| found)?)
        };
        (0..count).into_par_iter().map(run).collect()
    }

    /// For the work inside a trial: it can be cancelled, but reports no progress.
    pub(super) fn quiet(&self) -> Monitor {
        self.setting.monitor.quiet()
    }

    /// DS-D(K, η), within the proved bound that the dual route must earn. Anything less ends the run.
    pub(super) fn project(&self, affinity: &Affinity, eta: f64) -> Result<Certified> {
        self.setting.monitor.poll()?;
        let answer = Oracle::live(self.solvers).approximate(affinity, eta, Route::Dual);
        answer.map_err(|cause| undecided(affinity, eta, &cause.0))
    }

    /// Whether the true optimum has no false connections. Either answer is proved, whatever problem `found` came from.
    pub(super) fn preserves(&self, affinity: &Affinity, eta: f64, found: &Certified, labels: &[usize]) -> Result<bool> {
        let is_false = |&(i, j): &(u32, u32)| labels[i as usize] != labels[j as usize];
        match proved_support(affinity, Eta::new(eta)?, found, &self.quiet())? {
            Support::Proved { positive, .. } if positive.iter().any(is_false) => Ok(false),
            Support::Proved { undecided, .. } if !undecided.iter().any(is_false) => Ok(true),
            _ => Err(undecided(affinity, eta, "a pair is too close to a tie for its entry to be proved zero or not")),
        }
    }

    /// Clusters the matrix, and scores it and its clusters against the true labels.
    pub(super) fn score<'m>(&self, matrix: impl Into<Matrix<'m>>, labels: &[usize], seed: u64) -> Result<Scores> {
        let graph = Graph::new(matrix)?;
        let options = spectral::Options {
            scaling: Scaling::UnitRows,
            seed,
            extra_eigenvalues: 0,
            monitor: self.quiet(),
            ..spectral::Options::default()
        };
        let found = spectral::partition(&graph, scores::sizes(labels).len(), &options)?;
        if !found.spectrum.is_some_and(|spectrum| spectrum.converged) {
            return Err(Error::Unfinished(format!("the eigenvectors of {} points did not converge", graph.n())));
        }
        let scores::Connections { fde, pfc, nnz } = scores::connections(graph.weights(), labels)?;
        let acc = scores::accuracy(&found.labels, labels)?;
        Ok(Scores([fde, pfc, nnz, acc, scores::normalised_mutual_information(&found.labels, labels)?]))
    }
}

/// The one dual α of a symmetric problem.
pub(super) fn alphas(projection: &Certified) -> Vec<f64> {
    let duals = projection.dual().rounded();
    duals.rows.iter().zip(duals.columns).map(|(u, v)| u.midpoint(v)).collect()
}

fn undecided(affinity: &Affinity, eta: f64, cause: &str) -> Error {
    Error::Unfinished(format!("the projection of {} points at eta {eta} is undecided: {cause}", affinity.n()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Diagonal;
    use crate::proposers::SOLVERS;

    /// Corollary 2.3's bound on the link between two pairs is 1 − 2η.
    fn is_preserved(link: f64) -> Result<bool> {
        let entries: Vec<f64> = (0..16).map(|at| if at / 8 == at % 4 / 2 { 1.0 } else { link }).collect();
        let (affinity, eta) = (Affinity::dense(entries, Diagonal::Keep)?, 0.125);
        let lab = Lab { setting: &Setting::default(), solvers: SOLVERS };
        lab.preserves(&affinity, eta, &lab.project(&affinity, eta)?, &[0, 0, 1, 1])
    }

    #[test]
    fn false_connections_are_proved_either_way_and_a_tie_is_not_guessed() {
        assert_eq!(is_preserved(0.75 - 1e-6), Ok(true));
        assert_eq!(is_preserved(0.75 + 1e-6), Ok(false));
        assert!(matches!(is_preserved(0.75), Err(Error::Unfinished(_))));
    }
}
