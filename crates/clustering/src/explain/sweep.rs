//! The projection at many η. The clean η need not form an interval, so they are sampled: bisection alone is unsound.

use serde::Serialize;

use super::labelled::Labelled;
use super::path::CleanRange;
use super::recovery::Recovery;
use crate::solve::{self, Target};
use crate::spectral::scores::{self, Connections};
use crate::{Error, Eta, Result};

/// Samples per doubling of η, for K up to and above `FINE_SIZE` rows.
const STEPS_PER_OCTAVE: [usize; 2] = [4, 2];
const FINE_SIZE: usize = 1000;
const MAX_OCTAVES: usize = 40;
/// A support that holds still for this many halvings of η is taken to be that of the limit.
const SETTLED_OCTAVES: usize = 4;
/// The sweep up ends once false connections have appeared and A has this many non-zeros, or 100 per row if that is more.
const MAX_NONZEROS: f64 = 1e6;
/// A sample further than this from the optimum ends the sweep.
const MAX_ERROR: f64 = 1e-6;
/// The relative width to which the ends of a range are narrowed.
const END_WIDTH: f64 = 1e-6;

/// The projection A at one η.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Sample {
    /// That η.
    pub eta: f64,
    /// How much of A joins different clusters.
    #[serde(flatten)]
    pub connections: Connections,
    /// The number of components of A.
    pub components: usize,
    /// The accuracy of the clusters that `cluster` finds in A. A large A with very few non-zeros is not clustered.
    pub acc: Option<f64>,
    /// Their normalised mutual information with the labels.
    pub nmi: Option<f64>,
}

/// What a sample is wanted for.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Sweep,
    /// To narrow down the end of a range, which needs no clustering.
    Refinement,
}

impl Sample {
    /// Both scores, if A was clustered.
    pub fn recovery(&self) -> Option<Recovery> {
        Some(Recovery { acc: self.acc?, nmi: self.nmi? })
    }

    /// If there are no false connections, whether the clusters are connected.
    fn state(&self, k: &Labelled) -> Option<bool> {
        (self.connections.pfc == 0.0).then_some(self.components == k.clusters.len())
    }
}

pub(super) struct Sweep {
    /// By rising η.
    pub samples: Vec<Sample>,
    /// Whether A had stopped changing at the lowest of them.
    reaches_limit: bool,
}

/// There is none where the solver cannot go: an η out of range, an answer past memory, or too large an error.
fn sample(k: &Labelled, eta: f64, purpose: Purpose) -> Result<Option<Sample>> {
    let Ok(eta) = Eta::new(eta) else { return Ok(None) };
    match sample_at(k, Target::Eta(eta), purpose) {
        Ok((sample, error)) => Ok((error <= MAX_ERROR).then_some(sample)),
        Err(Error::Interrupted) => Err(Error::Interrupted),
        Err(_) => Ok(None),
    }
}

fn sample_at(k: &Labelled, target: Target, purpose: Purpose) -> Result<(Sample, f64)> {
    let options = solve::Options { monitor: k.monitor.quiet(), ..Default::default() };
    let solution = solve::solve(k.affinity, target, &options)?;
    let matrix = solution.certified.matrix();
    let connections = scores::connections(&matrix.into(), &k.labels)?;
    k.monitor.advance(1)?;
    let components = matrix.components().count();
    let mut sample = Sample { eta: solution.eta.get(), connections, components, acc: None, nmi: None };
    if purpose == Purpose::Sweep {
        let recovery = Recovery::new(k, matrix, &sample)?;
        sample.acc = recovery.map(|recovery| recovery.acc);
        sample.nmi = recovery.map(|recovery| recovery.nmi);
    }
    Ok((sample, solution.certified.error_bound()))
}

impl Sweep {
    pub fn new(k: &Labelled) -> Result<Self> {
        k.monitor.begin("sweeping eta", 0);
        let n = k.n() as f64;
        let steps = STEPS_PER_OCTAVE[usize::from(k.n() > FINE_SIZE)];
        let (start, _) = sample_at(k, Target::Neighbors((n / 2.0).min(10.0)), Purpose::Sweep)?;
        let eta = |step: usize, sign: f64| start.eta * (sign * step as f64 / steps as f64).exp2();

        let (mut samples, mut reaches_limit) = (vec![start], false);
        for step in 1..=MAX_OCTAVES * steps {
            let Some(next) = sample(k, eta(step, -1.0), Purpose::Sweep)? else { break };
            samples.push(next);
            let still = samples.iter().rev().take_while(|old| old.connections.nnz == next.connections.nnz).count();
            // A permutation that is optimal stays so for every smaller η.
            reaches_limit = still > if next.connections.nnz == 1.0 { steps } else { SETTLED_OCTAVES * steps };
            if reaches_limit {
                break;
            }
        }
        samples.reverse();

        let block_entries = k.clusters.iter().map(|cluster| (cluster.len() as f64).powi(2)).sum::<f64>();
        let enough = (1.5 * block_entries / n).min((MAX_NONZEROS / n).max(100.0)).min(n - 1.0);
        for step in 1..=MAX_OCTAVES * steps {
            let Some(next) = sample(k, eta(step, 1.0), Purpose::Sweep)? else { break };
            samples.push(next);
            if next.connections.nnz >= enough && samples.iter().rev().take(steps + 1).all(|old| old.state(k).is_none())
            {
                break;
            }
        }
        Ok(Self { samples, reaches_limit })
    }

    /// The runs of clean samples, after narrowing down every change between neighbours.
    pub fn clean_ranges(&self, k: &Labelled) -> Result<Vec<CleanRange<f64>>> {
        k.monitor.begin("refining the ends", 0);
        let mut pending: Vec<Sample> = self.samples.iter().rev().copied().collect();
        let mut refined: Vec<Sample> = Vec::new();
        while let Some(&next) = pending.last() {
            let is_open = |last: &&Sample| last.state(k) != next.state(k) && next.eta > last.eta * (1.0 + END_WIDTH);
            let middle = refined
                .last()
                .filter(is_open)
                .map(|last| sample(k, last.eta.sqrt() * next.eta.sqrt(), Purpose::Refinement));
            match middle.transpose()?.flatten() {
                Some(middle) => pending.push(middle),
                None => refined.extend(pending.pop()),
            }
        }
        if self.reaches_limit {
            refined.insert(0, Sample { eta: 0.0, ..refined[0] });
        }
        let (mut ranges, mut previous_end) = (Vec::new(), None);
        for run in refined.chunk_by(|a, b| a.state(k) == b.state(k)) {
            let (low, high, state) = (previous_end.unwrap_or(run[0].eta), run[run.len() - 1].eta, run[0].state(k));
            ranges.extend(state.map(|is_connected| CleanRange { low, high, is_connected }));
            previous_end = state.map(|_| high);
        }
        Ok(ranges)
    }
}
