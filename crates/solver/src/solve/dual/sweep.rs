//! One pass over a dense K or a kernel that gives each row, or each column, its threshold. It stores almost nothing.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::capacity;
use super::masses::ABSENT;
use super::threshold::{Quota, Threshold, ThresholdFinder, diagonal_of};
use crate::checker::Weights;
use crate::checker::affinity::{Kernel, Source};
use crate::checker::float::{Hits, Scanner, TILE_COLUMNS, WORD, Workspace, prefetch, strips, unsettled};
use crate::{Affinity, Diagonal, Monitor, Result};

/// A sweep by columns asks for the entries this many rows ahead.
const PREFETCHED_ROWS: usize = 4;
/// It raises its floors after this many rows.
const ROWS_PER_PRUNING: usize = 32;
/// A sweep is refused on its own evidence only once it has met this share of the pairs that fit.
const EVIDENCE: f64 = 0.25;

/// Sweeps either side of K.
pub struct Sweeper<'a> {
    affinity: &'a Affinity<'a>,
    transposed: Option<Affinity<'static>>,
    monitor: &'a Monitor,
}

impl<'a> Sweeper<'a> {
    pub fn new(affinity: &'a Affinity, monitor: &'a Monitor) -> Result<Self> {
        Ok(Self { affinity, transposed: transposed(affinity)?, monitor })
    }

    /// The thresholds of the rows or of the columns, which have these weights, against the other side's duals.
    pub fn side(&self, is_rows: bool, duals: &[f64], weights: &[f64], quota: Quota) -> Result<Vec<Threshold>> {
        let sweep = Sweep { affinity: self.affinity, duals, weights, quota, monitor: self.monitor };
        match (self.affinity.as_dense(), &self.transposed) {
            (Some(values), _) if !is_rows => sweep.columns(values),
            (_, Some(affinity)) if !is_rows => Sweep { affinity, ..sweep }.rows(),
            _ => sweep.rows(),
        }
    }
}

/// Kᵀ, if K is the kernel of two sets of points.
pub fn transposed(affinity: &Affinity) -> Result<Option<Affinity<'static>>> {
    let Some(Kernel { similarity, points, targets: Some(targets) }) = affinity.as_kernel() else { return Ok(None) };
    let kernel = Kernel { similarity: similarity.clone(), points: targets.clone(), targets: Some(points.clone()) };
    Ok(Some(Affinity::transport(Source::Kernel(Cow::Owned(kernel)), affinity.diagonal(), Weights::default())?))
}

/// A sweep against the other side's duals.
#[derive(Clone, Copy)]
struct Sweep<'a> {
    affinity: &'a Affinity<'a>,
    duals: &'a [f64],
    weights: &'a [f64],
    quota: Quota,
    monitor: &'a Monitor,
}

impl Sweep<'_> {
    #[inline]
    fn entry(self, i: usize, j: usize) -> f64 {
        if self.affinity.diagonal().allows(i, j) { self.affinity.entry(i, j) } else { f64::NEG_INFINITY }
    }

    /// The thresholds of K's rows.
    fn rows(self) -> Result<Vec<Threshold>> {
        let scanner = Scanner::new(self.affinity, self.duals, self.monitor);
        self.each_strip(|rows| {
            let (mut thresholds, misjudged) = self.scan_rows(&scanner, rows.clone())?;
            for row in misjudged {
                thresholds[row - rows.start] = self.scan_rows(&scanner, row..row + 1)?.0[0];
            }
            Ok(thresholds)
        })
    }

    /// The rows' thresholds, and the rows that were misjudged.
    fn scan_rows(self, scanner: &Scanner, rows: Range<usize>) -> Result<(Vec<Threshold>, Vec<usize>)> {
        let mut finder = ThresholdFinder::new(|i, j| self.entry(i, j), self.duals, self.weights, self.quota);
        let height = scanner.tile_height(&rows);
        let mut lists: Vec<Hits> = (0..height).map(|_| Hits::new(0.0)).collect();
        let mut kept = vec![0; height];
        let mut workspace = Workspace::default();
        pulp::Arch::new().dispatch(
            #[inline(always)]
            || {
                for first in rows.step_by(height) {
                    (first..).zip(&mut lists).for_each(|(i, hits)| hits.restart(finder.first_floor(i)));
                    kept.fill(0);
                    if self.weights[first..first + height].iter().any(|&weight| weight > 0.0) {
                        let n = self.duals.len();
                        let tiles = tiles_from_diagonal(n, diagonal_of(first, self.weights.len(), n));
                        scanner.scan_rows(
                            first,
                            tiles,
                            &mut lists,
                            &mut workspace,
                            #[inline(always)]
                            |at, hits| finder.after_tile(first + at, hits, &mut kept[at]),
                        )?;
                    }
                    for (i, hits) in (first..).zip(&mut lists) {
                        finder.finish(i, hits);
                    }
                }
                Ok((finder.thresholds, finder.misjudged))
            },
        )
    }

    /// The thresholds of the columns of a dense K with these entries, a strip of columns at a time.
    fn columns(self, values: &[f64]) -> Result<Vec<Threshold>> {
        let [m, n] = self.affinity.shape();
        self.each_strip(|columns| {
            let origin = diagonal_of(columns.start, n, m);
            let present = (origin..m).chain(0..origin).filter(|&i| self.duals[i] != ABSENT);
            let mut finder = ThresholdFinder::new(|j, i| self.entry(i, j), self.duals, self.weights, self.quota);
            let mut floors: Vec<f64> = columns.clone().map(|j| finder.first_floor(j)).collect();
            let mut lists: Vec<Hits> = floors.iter().map(|&floor| Hits::new(floor)).collect();
            let mut kept = vec![0; columns.len()];
            pulp::Arch::new().dispatch(
                #[inline(always)]
                || {
                    for (seen, i) in (1..).zip(present) {
                        self.offer_row(i, columns.start, &values[i * n..][columns.clone()], &floors, &mut lists);
                        if seen % ROWS_PER_PRUNING == 0 {
                            for (at, hits) in lists.iter_mut().enumerate() {
                                finder.after_tile(columns.start + at, hits, &mut kept[at]);
                                floors[at] = hits.floor;
                            }
                        }
                    }
                    for (j, hits) in columns.zip(&mut lists) {
                        finder.finish(j, hits);
                    }
                    Ok(finder.thresholds)
                },
            )
        })
    }

    /// Adds row i's entries, from column `first` on, to the lists of the columns whose floors they reach.
    #[inline(always)]
    fn offer_row(self, i: usize, first: usize, entries: &[f64], floors: &[f64], lists: &mut [Hits]) {
        let (dual, sign, is_treated) =
            (self.duals[i], self.affinity.sign(), self.affinity.diagonal() != Diagonal::Keep);
        let push = |hits: &mut Hits, slack: f64| {
            hits.columns.push(i as u32);
            hits.slack.push(slack);
        };
        let words = entries.chunks(WORD).zip(floors.chunks(WORD)).zip(lists.chunks_mut(WORD));
        for (first, ((entries, floors), lists)) in (first..).step_by(WORD).zip(words) {
            prefetch(entries.as_ptr().wrapping_add(PREFETCHED_ROWS * self.weights.len()));
            let mut word = unsettled(entries, sign, dual, floors);
            if let Some(diagonal) = i.checked_sub(first).filter(|&at| is_treated && at < entries.len()) {
                word &= !(1 << diagonal);
                let slack = self.entry(i, i) - (floors[diagonal] + dual);
                if slack >= 0.0 {
                    push(&mut lists[diagonal], slack);
                }
            }
            while word != 0 {
                let at = word.trailing_zeros() as usize;
                push(&mut lists[at], sign * entries[at] - (floors[at] + dual));
                word &= word - 1;
            }
        }
    }

    /// Refuses as soon as the rows seen so far show that the answer cannot fit.
    fn each_strip(self, sweep: impl Fn(Range<usize>) -> Result<Vec<Threshold>> + Sync) -> Result<Vec<Threshold>> {
        let (n, shape) = (self.weights.len(), self.affinity.shape());
        // Against duals that are all zero, equal entries tie, though few of them may be active in the end.
        let is_first = self.duals.iter().all(|&dual| dual == 0.0 || dual == ABSENT);
        self.monitor.begin("estimating duals", n);
        let (rows_seen, pairs_seen) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let sweep_strip = |rows: Range<usize>| {
            let thresholds = sweep(rows)?;
            let telling = thresholds.iter().filter(|threshold| !(is_first && threshold.is_tied));
            let pairs: usize = telling.map(|threshold| threshold.count).sum();
            let rows_seen = rows_seen.fetch_add(thresholds.len(), Ordering::Relaxed) + thresholds.len();
            let pairs_seen = (pairs_seen.fetch_add(pairs, Ordering::Relaxed) + pairs) as f64;
            if pairs_seen > EVIDENCE * capacity::max_pairs_among(shape) as f64 {
                capacity::admit(pairs_seen / rows_seen as f64 * n as f64, shape)?;
            }
            self.monitor.advance(thresholds.len())?;
            Ok(thresholds)
        };
        Ok(strips(n).into_par_iter().map(sweep_strip).collect::<Result<Vec<_>>>()?.concat())
    }
}

/// Ranges that cover each of n columns once. They start narrow beside the diagonal, where a row's best entries often
/// lie, so that its floor rises early.
#[inline(always)]
fn tiles_from_diagonal(n: usize, row: usize) -> impl Iterator<Item = Range<usize>> {
    let origin = row - row % WORD;
    let mut covered = 0;
    std::iter::from_fn(move || {
        let start = if origin + covered < n { origin + covered } else { origin + covered - n };
        let width = covered.clamp(WORD, TILE_COLUMNS).min(n - start).min(n - covered);
        covered += width;
        (width > 0).then_some(start..start + width)
    })
}
