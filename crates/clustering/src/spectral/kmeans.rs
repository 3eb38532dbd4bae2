//! Weighted k-means: greedy k-means++ seeding, then Lloyd's iteration with Hamerly's bounds.

use rand::Rng;
use rand_distr::Distribution;
use rand_distr::weighted::WeightedIndex;
use rayon::prelude::*;

use super::random_stream;
use crate::checker::sums::sum_over;
use crate::{Error, Monitor, Result};

const MAX_ITERATIONS: usize = 300;
const MAX_RESTARTS: usize = 1000;
const POINTS_PER_POLL: usize = 4096;

/// Points with positive weights. A point of weight w counts as w copies.
#[derive(Clone, Debug, PartialEq)]
pub struct Points {
    /// The number of coordinates of a point.
    pub dimension: usize,
    /// One point after another.
    pub coordinates: Vec<f64>,
    /// One for each point.
    pub weights: Vec<f64>,
}

impl Points {
    /// The cheapest partition into k non-empty clusters that any of the restarts finds.
    pub fn cluster(&self, k: usize, restarts: usize, seed: u64, monitor: &Monitor) -> Result<Vec<usize>> {
        super::check_cluster_count(k, self.weights.len())?;
        check_restarts(restarts)?;
        monitor.begin("k-means", restarts);
        let run = |restart: usize| -> Result<(f64, Vec<usize>)> {
            let labels = self.lloyd(self.seed(k, &mut random_stream(seed, restart as u64), monitor)?, monitor)?;
            monitor.advance(1)?;
            Ok((self.cost(&labels), labels))
        };
        let runs: Vec<_> = (0..restarts).into_par_iter().map(run).collect::<Result<_>>()?;
        Ok(runs.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).expect("there is a restart").1)
    }

    /// Σ weight·‖point − its cluster's centre‖², summed from centred points so that nothing cancels.
    pub fn cost(&self, labels: &[usize]) -> f64 {
        let centres = self.centres(labels, super::scores::sizes(labels).len());
        labels.iter().enumerate().map(|(i, &label)| self.weights[i] * squared(self.point(i), &centres[label])).sum()
    }

    /// The points as rows, where a row that is not `kept` lies at the centre of its cluster. `kept` lists the row of
    /// each point, and `labels` has the cluster of every row.
    pub(super) fn with_centres_between(&self, kept: &[usize], labels: &[usize]) -> Vec<f64> {
        let own_labels: Vec<usize> = kept.iter().map(|&row| labels[row]).collect();
        let centres = self.centres(&own_labels, super::scores::sizes(labels).len());
        let row = |i: usize| kept.binary_search(&i).map_or(&centres[labels[i]][..], |point| self.point(point));
        (0..labels.len()).flat_map(row).copied().collect()
    }

    fn point(&self, i: usize) -> &[f64] {
        &self.coordinates[i * self.dimension..][..self.dimension]
    }

    fn centres(&self, labels: &[usize], k: usize) -> Vec<Vec<f64>> {
        let (mut sums, mut totals) = (vec![vec![0.0; self.dimension]; k], vec![0.0; k]);
        for (i, (&label, weight)) in labels.iter().zip(&self.weights).enumerate() {
            sums[label].iter_mut().zip(self.point(i)).for_each(|(sum, x)| *sum += weight * x);
            totals[label] += weight;
        }
        sums.iter_mut().zip(totals).for_each(|(sum, total)| sum.iter_mut().for_each(|x| *x /= total));
        sums
    }

    /// Each new centre is the best of a few points, drawn in proportion to what they cost so far.
    fn seed(&self, k: usize, random: &mut impl Rng, monitor: &Monitor) -> Result<Vec<Vec<f64>>> {
        let mut costs = vec![f64::INFINITY; self.weights.len()];
        let mut centres = Vec::with_capacity(k);
        while centres.len() < k {
            monitor.poll()?;
            let chances = WeightedIndex::new(if centres.is_empty() { &self.weights } else { &costs });
            let trials = if centres.is_empty() { 1 } else { 2 + (k as f64).ln() as usize };
            let candidates = (0..trials).map(|_| {
                // No chances are left once every point lies on a centre.
                let centre = self.point(chances.as_ref().map_or(0, |chances| chances.sample(random)));
                let cost = |i: usize| costs[i].min(self.weights[i] * squared(self.point(i), centre));
                let costs: Vec<f64> = (0..costs.len()).map(cost).collect();
                (costs.iter().sum::<f64>(), centre, costs)
            });
            let (_, centre, lowered) = candidates.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there is a trial");
            centres.push(centre.to_vec());
            costs = lowered;
        }
        Ok(centres)
    }

    fn lloyd(&self, mut centres: Vec<Vec<f64>>, monitor: &Monitor) -> Result<Vec<usize>> {
        let (n, k) = (self.weights.len(), centres.len());
        let mut labels = vec![0; n];
        // A lower bound on how much nearer each point is to its own centre than to any other.
        let mut leads = vec![-1.0; n];
        for _ in 0..MAX_ITERATIONS {
            let before = labels.clone();
            for i in 0..n {
                if i % POINTS_PER_POLL == 0 {
                    monitor.poll()?;
                }
                if leads[i] <= 0.0 {
                    (labels[i], leads[i]) = nearest(self.point(i), &centres);
                }
            }
            self.fill_empty_clusters(&mut labels, &mut leads, &centres);
            if labels == before {
                break;
            }
            let moved = self.centres(&labels, k);
            let shifts: Vec<f64> = centres.iter().zip(&moved).map(|(old, new)| squared(old, new).sqrt()).collect();
            let largest = shifts.iter().copied().fold(0.0, f64::max);
            leads.iter_mut().zip(&labels).for_each(|(lead, &label)| *lead -= shifts[label] + largest);
            centres = moved;
        }
        Ok(labels)
    }

    /// Gives each empty cluster the costliest point that another can spare.
    fn fill_empty_clusters(&self, labels: &mut [usize], leads: &mut [f64], centres: &[Vec<f64>]) {
        let mut sizes = super::scores::sizes(labels);
        sizes.resize(centres.len(), 0);
        while let Some(empty) = sizes.iter().position(|&size| size == 0) {
            let spare = (0..labels.len()).filter(|&i| sizes[labels[i]] > 1);
            let costs = spare.map(|i| (self.weights[i] * squared(self.point(i), &centres[labels[i]]), i));
            let (_, i) = costs.max_by(|a, b| a.0.total_cmp(&b.0)).expect("there are at least k points");
            sizes[labels[i]] -= 1;
            (labels[i], leads[i], sizes[empty]) = (empty, -1.0, 1);
        }
    }
}

/// Refuses a number of restarts that is zero, or too large to be meant.
pub fn check_restarts(restarts: usize) -> Result<()> {
    if (1..=MAX_RESTARTS).contains(&restarts) {
        return Ok(());
    }
    Err(Error::Input(format!("restarts is {restarts}; it must be between 1 and {MAX_RESTARTS}")))
}

#[inline]
fn squared(x: &[f64], y: &[f64]) -> f64 {
    sum_over(x, y, |a, b| (a - b) * (a - b))
}

/// The nearest centre, and how much further the next one is.
fn nearest(point: &[f64], centres: &[Vec<f64>]) -> (usize, f64) {
    let (mut label, mut least, mut next) = (0, f64::INFINITY, f64::INFINITY);
    for (index, centre) in centres.iter().enumerate() {
        let distance = squared(point, centre);
        next = next.min(distance.max(least));
        if distance < least {
            (label, least) = (index, distance);
        }
    }
    (label, next.sqrt() - least.sqrt())
}
