//! First duals for a dense K or a kernel, and how far each may still be off, from a few sweeps.

use super::capacity;
use super::masses::{ABSENT, Masses};
use super::sweep::Sweeper;
use super::threshold::{Quota, SAMPLED, SHARE_OF_MASS, Threshold, entry_scale, median};
use crate::checker::float::keep_products;
use crate::{Affinity, Monitor, Result};

const MAX_SWEEPS: usize = 8;
/// Sweeps end once the duals' moves differ by less than this share of a typical active excess.
const SETTLED: f64 = 0.7;
/// One dual's move counts as at most this many excesses.
const LARGEST_MOVE: f64 = 10.0;
/// Duals that are far from settled are tried at a t this many times larger, where rows compete less.
const SMOOTHING: f64 = 8.0;
/// That may give a row this many active pairs, if K is a kernel. A dense K, whose pairs cost less to list, may have
/// twice as many, or one in this many of its entries.
const AFFORDABLE_PAIRS: usize = 32;
/// With fewer active pairs in a row the problem is nearly an assignment, and is approached from a larger t.
const FEW_PAIRS: f64 = 2.5;
const COMFORTABLE_PAIRS: usize = 4;
/// An answer is near the identity if this share of its rows have an active loop.
const LOOPED_SHARE: f64 = 0.9;
/// A search for η starts no lower than this share of the entries' size, whatever ties or tiny entries suggest.
const LEAST_START: f64 = 1e-6;
/// A margin is this many times a dual's expected error, and at least this share of a typical excess.
const MARGIN_PER_ERROR: f64 = 5.0;
const LEAST_MARGIN: f64 = 0.01;
/// A kernel's products are kept if there are at most this many for each coordinate of the points.
const KEPT_PER_COORDINATE: usize = 16;
/// This many rows are compared with their mirror images, which may differ by this share.
const MIRRORED_ROWS: usize = 48;
const MIRROR_TOLERANCE: f64 = 1e-13;

/// Duals for the row sum t, one for each node.
pub struct Start {
    pub t: f64,
    pub duals: Vec<f64>,
    /// How far each dual may yet fall.
    pub margins: Vec<f64>,
    /// About how many pairs are active.
    pub active_pairs: usize,
}

pub struct Estimator<'a> {
    affinity: &'a Affinity<'a>,
    masses: &'a Masses,
    sweeper: Sweeper<'a>,
    is_symmetric: bool,
    duals: Vec<f64>,
    /// Each node's threshold in the last sweep.
    thresholds: Vec<Threshold>,
    /// The spread of the last moves, in typical active excesses.
    movement: f64,
}

impl<'a> Estimator<'a> {
    pub fn new(affinity: &'a Affinity, masses: &'a Masses, monitor: &'a Monitor) -> Result<Self> {
        let is_symmetric = masses.is_symmetric()
            && affinity.as_kernel().map_or_else(|| sample_is_symmetric(affinity), |kernel| kernel.targets.is_none());
        let duals = masses.first_duals(if is_symmetric { affinity.n() } else { masses.weights().len() });
        if is_worth_keeping(affinity) {
            keep_products(affinity, monitor)?;
        }
        let sweeper = Sweeper::new(affinity, monitor)?;
        Ok(Self { affinity, masses, sweeper, is_symmetric, duals, thresholds: Vec::new(), movement: f64::INFINITY })
    }

    /// A start for t, or for a larger t from which to approach it.
    pub fn for_mass(mut self, t: f64) -> Result<Start> {
        self.sweep(Quota::Mass(t))?;
        // Loops hold their duals in place, so an answer near the identity is easy however sparse it is.
        let n = self.affinity.n();
        let loops = (0..).zip(&self.thresholds[..n]).filter(|(i, row)| row.sampled().contains(i)).count();
        if self.active_pairs() as f64 > FEW_PAIRS * self.masses.size() as f64 || loops as f64 >= LOOPED_SHARE * n as f64
        {
            return self.settle(t);
        }
        let t = self.typical_mass(COMFORTABLE_PAIRS)?.max(t);
        self.sweep(Quota::Mass(t))?;
        self.settle(t)
    }

    /// A start with about `count` active pairs in a row, and the size of a row's best entries.
    pub fn for_count(mut self, count: usize) -> Result<(Start, f64)> {
        let typical = self.typical_mass(count)?;
        let rows = &self.thresholds[..self.affinity.n()];
        let scale = entry_scale(rows.iter().map(|row| row.value.abs().max((row.value + row.mass).abs())).collect());
        // Past ties at zero, a threshold is the least float, which says nothing of K's size.
        let scale = if scale > f64::MIN_POSITIVE { scale } else { 1.0 };
        let t = typical.max(LEAST_START * scale);
        self.sweep(Quota::Mass(t))?;
        Ok((self.settle(t)?, scale))
    }

    /// The median mass of a row's best `count` entries above its next one, over the rows where they do not all tie.
    fn typical_mass(&mut self, count: usize) -> Result<f64> {
        let count = count.min(self.affinity.shape()[1].saturating_sub(2)).max(1);
        self.sweep(Quota::Count(count))?;
        // A row falls short of the count where its next entries tie. At its whole mass they would all become active.
        let mass = |node: &Threshold| if node.count < count { SHARE_OF_MASS * node.mass } else { node.mass };
        Ok(median(self.thresholds.iter().map(mass).filter(|&mass| mass > 0.0).collect()).unwrap_or(0.0))
    }

    /// Sweeps until the duals settle. Where rows compete for the same columns that is slow, and a larger t helps.
    fn settle(mut self, mut t: f64) -> Result<Start> {
        let n = self.masses.size();
        let is_dense = self.affinity.as_dense().is_some();
        let mut affordable =
            n * if is_dense { (n / AFFORDABLE_PAIRS).max(2 * AFFORDABLE_PAIRS) } else { AFFORDABLE_PAIRS };
        for sweeps in 1..MAX_SWEEPS {
            if self.movement < SETTLED {
                break;
            } else if sweeps == 2 {
                affordable = affordable.max(2 * self.active_pairs());
            }
            if sweeps > 1 && self.movement > 2.0 * SETTLED && self.active_pairs() < affordable {
                t *= SMOOTHING;
            }
            self.sweep(Quota::Mass(t))?;
        }
        Ok(self.into_start(t))
    }

    fn active_pairs(&self) -> usize {
        self.thresholds[..self.affinity.n()].iter().map(|row| row.count).sum()
    }

    fn sweep(&mut self, quota: Quota) -> Result<()> {
        let [m, n] = self.affinity.shape();
        let old_columns = &self.duals[self.duals.len() - n..];
        let mut thresholds = self.sweeper.side(true, old_columns, self.masses.rows(), quota)?;
        let mut duals: Vec<f64> = thresholds.iter().map(|row| row.value).collect();
        if self.is_symmetric {
            give_back_half(&mut duals, old_columns, &thresholds);
        } else {
            thresholds.extend(self.sweeper.side(false, &duals, self.masses.columns(), quota)?);
            duals.extend(thresholds[m..].iter().map(|column| column.value));
        }
        let columns = duals.len() - n..;
        self.movement = spread_of_moves(old_columns, &duals[columns.clone()], &thresholds[columns]);
        self.duals = duals;
        self.thresholds = thresholds;
        Ok(())
    }

    /// A row averages its neighbours' errors, so its own is about the movement over the root of their number.
    fn into_start(self, t: f64) -> Start {
        let typical_count = (self.active_pairs() as f64 / self.masses.size() as f64).max(1.0);
        let margin = |(node, &weight): (&Threshold, &f64)| {
            let count = node.count.max(1) as f64;
            // A light node moves with its neighbours.
            let excess = t * if weight < 1.0 { (weight / count).max(1.0 / typical_count) } else { weight / count };
            // The second term is the variance of half a sample's mean; see `give_back_half`.
            let error = self.movement.min(1.0) * (1.0 / count + 0.25 / SAMPLED as f64).sqrt();
            excess * (MARGIN_PER_ERROR * error + LEAST_MARGIN + 1.0 / count)
        };
        let margins = self.thresholds.iter().zip(self.masses.weights()).map(margin).collect();
        Start { t, margins, active_pairs: self.active_pairs(), duals: self.duals }
    }
}

/// For a symmetric K, a row's threshold takes up its neighbours' errors with the opposite sign. Their own moves reveal
/// those errors, twice over, so half of their mean move is given back.
fn give_back_half(duals: &mut [f64], old: &[f64], thresholds: &[Threshold]) {
    let moves: Vec<f64> = duals.iter().zip(old).map(|(new, old)| new - old).collect();
    for ((dual, row), own_move) in duals.iter_mut().zip(thresholds).zip(&moves) {
        let sample = row.sampled();
        let total: f64 = sample.iter().map(|&j| moves[j as usize]).sum();
        *dual -= 0.5 * if sample.is_empty() { *own_move } else { total / sample.len() as f64 };
    }
}

/// In units of each column's mean excess. A move common to all columns changes no row's choice, so it does not count.
fn spread_of_moves(old: &[f64], new: &[f64], thresholds: &[Threshold]) -> f64 {
    let present = || new.iter().zip(old).zip(thresholds).filter(|((new, _), _)| **new != ABSENT);
    let n = present().count() as f64;
    let mean = present().map(|((new, old), _)| new - old).sum::<f64>() / n;
    let relative = present().map(|((new, old), column)| (new - old - mean) * column.count as f64 / column.mass);
    (relative.map(|x| (x * x).min(LARGEST_MOVE * LARGEST_MOVE)).sum::<f64>() / n).sqrt()
}

/// In high dimensions each pass is costly, while the products are not much larger than the points.
fn is_worth_keeping(affinity: &Affinity) -> bool {
    let Some(kernel) = affinity.as_kernel().filter(|kernel| kernel.targets.is_none()) else { return false };
    let pairs = kernel.n() * kernel.n();
    pairs <= KEPT_PER_COORDINATE * kernel.points.stored().len() && pairs <= capacity::max_pairs_among(affinity.shape())
}

/// Whether a few entries, near the diagonal and far from it, match their mirror images. The screen is tested later.
fn sample_is_symmetric(affinity: &Affinity) -> bool {
    let n = affinity.n();
    let rows = n.min(MIRRORED_ROWS);
    let is_mirrored = |i: usize, j: usize| {
        let (entry, mirrored) = (affinity.entry(i, j), affinity.entry(j, i));
        entry == mirrored || (entry - mirrored).abs() < MIRROR_TOLERANCE * entry.abs()
    };
    (0..rows).map(|k| k * n / rows).all(|i| is_mirrored(i, (i + 1) % n) && is_mirrored(i, (7 * i + n / 2) % n))
}
