//! One pass over a dense K or a kernel that gives each row, or each column, its threshold. It stores almost nothing.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::capacity;
use super::threshold::{Quota, Threshold, ThresholdFinder};
use crate::checker::float::{Hits, TILE_COLUMNS, TileScanner, WORD, Workspace, prefetch, strips, unsettled};
use crate::{Affinity, Monitor, Result};

/// A sweep by columns asks for the entries this many rows ahead.
const PREFETCHED_ROWS: usize = 4;
/// It raises its floors after this many rows.
const ROWS_PER_PRUNING: usize = 32;
/// A sweep is refused on its own evidence only once it has met this share of the pairs that fit.
const EVIDENCE: f64 = 0.25;

/// A sweep against the other side's duals.
#[derive(Clone, Copy)]
pub struct Sweep<'a> {
    pub affinity: &'a Affinity<'a>,
    pub duals: &'a [f64],
    pub quota: Quota,
    /// Whether those duals are all zero. Equal entries then tie, though few of them may be active in the end.
    pub is_first: bool,
    pub monitor: &'a Monitor,
}

impl Sweep<'_> {
    /// The thresholds of K's rows.
    pub fn rows(self) -> Result<Vec<Threshold>> {
        let scanner = TileScanner::new(self.affinity, self.duals, self.monitor);
        self.each_strip(|rows| {
            let (mut thresholds, misjudged) = self.scan_rows(&scanner, rows.clone())?;
            for row in misjudged {
                thresholds[row - rows.start] = self.scan_rows(&scanner, row..row + 1)?.0[0];
            }
            Ok(thresholds)
        })
    }

    /// The rows' thresholds, and the rows that were misjudged.
    fn scan_rows(self, scanner: &TileScanner, rows: Range<usize>) -> Result<(Vec<Threshold>, Vec<usize>)> {
        let mut finder = ThresholdFinder::new(|i, j| self.affinity.entry(i, j), self.duals, self.quota);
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
                    for tile in tiles_from_diagonal(self.affinity.n(), first) {
                        scanner.scan_tile(first, tile, &mut lists, &mut workspace)?;
                        for ((i, hits), kept) in (first..).zip(&mut lists).zip(&mut kept) {
                            finder.after_tile(i, hits, kept);
                        }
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
    pub fn columns(self, values: &[f64]) -> Result<Vec<Threshold>> {
        let n = self.affinity.n();
        self.each_strip(|columns| {
            let mut finder = ThresholdFinder::new(|j, i| self.affinity.entry(i, j), self.duals, self.quota);
            let mut floors: Vec<f64> = columns.clone().map(|j| finder.first_floor(j)).collect();
            let mut lists: Vec<Hits> = floors.iter().map(|&floor| Hits::new(floor)).collect();
            let mut kept = vec![0; columns.len()];
            pulp::Arch::new().dispatch(
                #[inline(always)]
                || {
                    for (seen, i) in (1..).zip((columns.start..n).chain(0..columns.start)) {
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
        let dual = self.duals[i];
        let push = |hits: &mut Hits, slack: f64| {
            hits.columns.push(i as u32);
            hits.slack.push(slack);
        };
        let words = entries.chunks(WORD).zip(floors.chunks(WORD)).zip(lists.chunks_mut(WORD));
        for (first, ((entries, floors), lists)) in (first..).step_by(WORD).zip(words) {
            prefetch(entries.as_ptr().wrapping_add(PREFETCHED_ROWS * self.affinity.n()));
            let mut word = unsettled(entries, dual, floors);
            if let Some(diagonal) = i.checked_sub(first).filter(|&at| at < entries.len()) {
                word &= !(1 << diagonal);
                let slack = self.affinity.entry(i, i) - (floors[diagonal] + dual);
                if slack >= 0.0 && self.affinity.diagonal().allows(i, i) {
                    push(&mut lists[diagonal], slack);
                }
            }
            while word != 0 {
                let at = word.trailing_zeros() as usize;
                push(&mut lists[at], entries[at] - (floors[at] + dual));
                word &= word - 1;
            }
        }
    }

    /// Refuses as soon as the rows seen so far show that the answer cannot fit.
    fn each_strip(self, sweep: impl Fn(Range<usize>) -> Result<Vec<Threshold>> + Sync) -> Result<Vec<Threshold>> {
        let n = self.affinity.n();
        self.monitor.begin("estimating duals", n);
        let (rows_seen, pairs_seen) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let sweep_strip = |rows: Range<usize>| {
            let thresholds = sweep(rows)?;
            let telling = thresholds.iter().filter(|threshold| !(self.is_first && threshold.is_tied));
            let pairs: usize = telling.map(|threshold| threshold.count).sum();
            let rows_seen = rows_seen.fetch_add(thresholds.len(), Ordering::Relaxed) + thresholds.len();
            let pairs_seen = (pairs_seen.fetch_add(pairs, Ordering::Relaxed) + pairs) as f64;
            if pairs_seen > EVIDENCE * capacity::max_pairs_among(n) as f64 {
                capacity::admit(pairs_seen / rows_seen as f64 * n as f64, n)?;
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
