//! First duals, and how far each may still be off, from a few sweeps over K.

use std::borrow::Cow;

use rayon::prelude::*;

use super::room;
use super::sweep::{self, Line, Quota, SAMPLED};
use crate::checker::affinity::{Ceilings, Kernel, Source};
use crate::{Affinity, Monitor, Result, Sparse};

const MAX_SWEEPS: usize = 8;
/// Sweeps end once the duals' moves differ by less than this share of a typical active excess.
const CALM: f64 = 0.7;
/// With fewer active pairs in a row the problem is nearly an assignment, and is approached from a larger t.
const FEW_PAIRS: f64 = 2.5;
const COMFORTABLE_PAIRS: usize = 4;
/// With all column duals equal, a row of a sparse K can tie with every one of its zeros.
const FIRST_SPARSE_PAIRS: usize = 256;

/// Duals for the row sum t, one for each node.
pub struct Start {
    pub t: f64,
    pub duals: Vec<f64>,
    pub margins: Vec<f64>,
    /// About how many pairs are active.
    pub pairs: usize,
}

pub struct Estimator<'a> {
    /// K, or a matrix within rounding of it that is cheaper to sweep.
    affinity: Cow<'a, Affinity<'a>>,
    /// Kᵀ, if K is sparse and not symmetric.
    transposed: Option<Affinity<'static>>,
    symmetric: bool,
    duals: Vec<f64>,
    lines: Vec<Line>,
    /// The spread of the last moves, in typical active excesses.
    unrest: f64,
    monitor: &'a Monitor,
}

impl<'a> Estimator<'a> {
    pub fn new(affinity: &'a Affinity, monitor: &'a Monitor) -> Result<Self> {
        let symmetric = sample_is_symmetric(affinity);
        let transposed = match affinity.source() {
            Source::Sparse(matrix) if !symmetric => Some(Affinity::sparse(transpose(matrix)?, affinity.diagonal())?),
            _ => None,
        };
        let duals = vec![0.0; affinity.n() * if symmetric { 1 } else { 2 }];
        let affinity = match affinity.source() {
            Source::Kernel(kernel) if is_worth_storing(kernel) => {
                Cow::Owned(Affinity::dense(products(kernel, monitor)?, affinity.diagonal())?)
            }
            _ => Cow::Borrowed(affinity),
        };
        Ok(Self { affinity, transposed, symmetric, duals, lines: Vec::new(), unrest: f64::INFINITY, monitor })
    }

    /// A start for t, or for a larger t from which to approach it.
    pub fn for_mass(mut self, t: f64) -> Result<Start> {
        self.sweep_to_mass(t)?;
        // Loops hold their duals in place, so an answer near the identity is easy however sparse it is.
        let n = self.affinity.n();
        let loops = (0..).zip(&self.lines[..n]).filter(|(i, line)| line.sampled().contains(i)).count();
        if self.pairs() as f64 <= FEW_PAIRS * n as f64 && 10 * loops < 9 * n {
            return self.for_count(COMFORTABLE_PAIRS, t);
        }
        self.settle(t)
    }

    /// A start with about `count` active pairs in a row, and t no less than `least`.
    pub fn for_count(mut self, count: usize, least: f64) -> Result<Start> {
        self.sweep(Quota::Count(count.min(self.affinity.n().saturating_sub(2)).max(1)))?;
        let mut masses: Vec<f64> = self.lines.iter().map(|line| line.mass).filter(|&mass| mass > 0.0).collect();
        let middle = masses.len() / 2;
        let typical = if masses.is_empty() { 0.0 } else { *masses.select_nth_unstable_by(middle, f64::total_cmp).1 };
        let t = typical.max(least);
        self.sweep_to_mass(t)?;
        self.settle(t)
    }

    /// Sweeps until the duals are calm. Where rows compete for the same columns that is slow, and a larger t helps.
    fn settle(mut self, mut t: f64) -> Result<Start> {
        let n = self.affinity.n();
        let mut affordable = n * if matches!(self.affinity.source(), Source::Dense(_)) { (n / 32).max(64) } else { 32 };
        for sweeps in 1..MAX_SWEEPS {
            if self.unrest < CALM {
                break;
            } else if sweeps == 2 {
                affordable = affordable.max(2 * self.pairs());
            }
            if sweeps > 1 && self.unrest > 2.0 * CALM && self.pairs() < affordable {
                t *= 8.0;
            }
            self.sweep_to_mass(t)?;
        }
        Ok(self.start(t))
    }

    fn pairs(&self) -> usize {
        self.lines[..self.affinity.n()].iter().map(|line| line.count).sum()
    }

    fn sweep_to_mass(&mut self, mass: f64) -> Result<()> {
        let is_first_sparse = self.lines.is_empty() && matches!(self.affinity.source(), Source::Sparse(_));
        self.sweep(Quota::Mass { mass, most: if is_first_sparse { FIRST_SPARSE_PAIRS } else { usize::MAX } })?;
        if is_first_sparse && self.lines.iter().any(|line| line.mass < 0.5 * mass) {
            self.unrest = f64::INFINITY;
        }
        Ok(())
    }

    fn sweep(&mut self, quota: Quota) -> Result<()> {
        let (n, old) = (self.affinity.n(), &self.duals);
        let mut lines = sweep::rows(&self.affinity, &old[old.len() - n..], quota, self.monitor)?;
        let mut new: Vec<f64> = lines.iter().map(|line| line.threshold).collect();
        if self.symmetric {
            // A row's threshold takes up its neighbours' errors with the opposite sign. Their own moves reveal those
            // errors, twice over, so half of their mean move is given back.
            let moves: Vec<f64> = new.iter().zip(old).map(|(new, old)| new - old).collect();
            for ((dual, line), own_move) in new.iter_mut().zip(&lines).zip(&moves) {
                let sample = line.sampled();
                let total: f64 = sample.iter().map(|&j| moves[j as usize]).sum();
                *dual -= 0.5 * if sample.is_empty() { *own_move } else { total / sample.len() as f64 };
            }
        } else {
            lines.extend(match (self.affinity.source(), &self.transposed) {
                (Source::Dense(values), _) => sweep::dense_columns(&self.affinity, values, &new, quota, self.monitor)?,
                (_, transposed) => {
                    sweep::rows(transposed.as_ref().unwrap_or(&self.affinity), &new, quota, self.monitor)?
                }
            });
            new.extend(lines[n..].iter().map(|line| line.threshold));
        }

        // A move common to all columns changes no row's choice, so only the spread counts.
        let columns = new.len() - n..;
        let moves = || new[columns.clone()].iter().zip(&old[columns.clone()]).map(|(new, old)| new - old);
        let mean = moves().sum::<f64>() / n as f64;
        let relative =
            moves().zip(&lines[columns.clone()]).map(|(moved, line)| (moved - mean) * line.count as f64 / line.mass);
        self.unrest = (relative.map(|x| (x * x).min(100.0)).sum::<f64>() / n as f64).sqrt();
        (self.duals, self.lines) = (new, lines);
        Ok(())
    }

    /// A row averages its neighbours' errors, so its own is about the unrest over the root of their number.
    fn start(self, t: f64) -> Start {
        let margin = |line: &Line| {
            let count = line.count.max(1) as f64;
            let error = self.unrest.min(1.0) * (1.0 / count + 0.25 / SAMPLED as f64).sqrt();
            t / count * (5.0 * error + 0.01 + 1.0 / count)
        };
        Start { t, margins: self.lines.iter().map(margin).collect(), pairs: self.pairs(), duals: self.duals }
    }
}

/// In high dimensions each pass is costly, while K is not much larger than the points.
fn is_worth_storing(kernel: &Kernel) -> bool {
    kernel.n() <= 8 * kernel.dimension && kernel.n().pow(2) <= room::max_pairs_among(kernel.n())
}

fn products(kernel: &Kernel, monitor: &Monitor) -> Result<Vec<f64>> {
    let (n, ceilings) = (kernel.n(), Ceilings::new(kernel));
    let mut entries = vec![0.0; n * n];
    monitor.begin("multiplying points", n);
    entries.par_chunks_mut(256 * n).enumerate().try_for_each(|(strip, tile)| {
        let rows = 256 * strip..256 * strip + tile.len() / n;
        ceilings.multiply(rows.clone(), 0..n, tile);
        for (i, row) in rows.clone().zip(tile.chunks_mut(n)) {
            ceilings.raise(i, 0..n, row);
            row[i] = kernel.entry(i, i);
        }
        monitor.advance(rows.len())
    })?;
    Ok(entries)
}

/// Whether a few entries match their mirror images, up to rounding. The screen is tested again later.
fn sample_is_symmetric(affinity: &Affinity) -> bool {
    let n = affinity.n();
    (0..n.min(48)).map(|k| k * n / n.min(48)).all(|i| {
        let partners = match affinity.source() {
            Source::Kernel(_) => return true,
            Source::Dense(_) => [(i + 1) % n, (7 * i + n / 2) % n],
            Source::Sparse(matrix) => {
                let stored = matrix.row(i).0;
                [stored.first(), stored.last()].map(|j| j.map_or(i, |&j| j as usize))
            }
        };
        partners.into_iter().all(|j| {
            let (entry, mirrored) = (affinity.entry(i, j), affinity.entry(j, i));
            (entry - mirrored).abs() <= 1e-13 * entry.abs()
        })
    })
}

fn transpose(matrix: &Sparse<f64>) -> Result<Sparse<f64>> {
    let mut entries: Vec<(u32, u32, f64)> = matrix.entries().map(|(i, j, &k)| (j as u32, i as u32, k)).collect();
    entries.sort_by_key(|entry| entry.0);
    let starts = (0..=matrix.n()).map(|j| entries.partition_point(|entry| (entry.0 as usize) < j)).collect();
    Ok(Sparse::new(
        starts,
        entries.iter().map(|entry| entry.1).collect(),
        entries.iter().map(|entry| entry.2).collect(),
    )?)
}
