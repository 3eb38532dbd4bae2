//! One pass over K that gives each row its best dual for fixed column duals, and stores almost nothing.
//!
//! A row's threshold among some of its entries is a lower bound on its threshold among all. So each row's floor rises
//! as its scan goes on, and few entries are ever looked at twice.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::room;
use crate::checker::affinity::{Hits, Scanner, Visitor, WORD, prefetch, unsettled};
use crate::checker::float::strips;
use crate::checker::sums::sum_over;
use crate::checker::{self, MAX_MAGNITUDE};
use crate::{Affinity, Error, Monitor, Result};

/// How many of a row's active columns are remembered.
pub const SAMPLED: usize = 12;

/// What a row's entries above its threshold should come to.
#[derive(Clone, Copy, Debug)]
pub enum Quota {
    /// This sum of excesses, from at most this many entries.
    Mass {
        mass: f64,
        most: usize,
    },
    Count(usize),
}

#[derive(Clone, Copy)]
pub struct Line {
    pub threshold: f64,
    pub mass: f64,
    pub count: usize,
    sample: [u32; SAMPLED],
}

impl Line {
    /// Some of the active columns, evenly spread.
    pub fn sampled(&self) -> &[u32] {
        &self.sample[..self.count.min(SAMPLED)]
    }
}

/// Sweeps K's rows against these column duals.
pub fn rows(affinity: &Affinity, duals: &[f64], quota: Quota, monitor: &Monitor) -> Result<Vec<Line>> {
    let scanner = Scanner::new(affinity, duals, monitor);
    each_strip(affinity.n(), monitor, |rows| {
        let sweep = |rows: Range<usize>| {
            let mut solver = RowSolver::new(|i, j| affinity.entry(i, j), duals, quota);
            scanner.scan(rows, &mut solver).map(|()| (solver.lines, solver.misjudged))
        };
        let (mut lines, misjudged) = sweep(rows.clone())?;
        for row in misjudged {
            lines[row - rows.start] = sweep(row..row + 1)?.0[0];
        }
        Ok(lines)
    })
}

/// Sweeps the columns of a dense K against these row duals, a strip of columns at a time.
pub fn dense_columns(
    affinity: &Affinity,
    values: &[f64],
    duals: &[f64],
    quota: Quota,
    monitor: &Monitor,
) -> Result<Vec<Line>> {
    let n = affinity.n();
    each_strip(n, monitor, |columns| {
        let mut solver = RowSolver::new(|j, i| affinity.entry(i, j), duals, quota);
        let mut floors: Vec<f64> = columns.clone().map(|j| solver.floor(j)).collect();
        let mut lists: Vec<Hits> = floors.iter().map(|&floor| Hits::with_room(floor)).collect();
        pulp::Arch::new().dispatch(
            #[inline(always)]
            || {
                for (seen, i) in (columns.start..n).chain(0..columns.start).enumerate() {
                    let words = values[i * n..][columns.clone()]
                        .chunks(WORD)
                        .zip(floors.chunks(WORD))
                        .zip(lists.chunks_mut(WORD));
                    for (first, ((entries, floors), lists)) in columns.clone().step_by(WORD).zip(words) {
                        prefetch(entries.as_ptr().wrapping_add(4 * n));
                        let mut word = unsettled(entries, duals[i], floors);
                        if let Some(at) = i.checked_sub(first).filter(|&at| at < entries.len()) {
                            word &= !(1 << at);
                            let slack = affinity.entry(i, i) - (floors[at] + duals[i]);
                            if slack >= 0.0 && affinity.diagonal().allows(i, i) {
                                lists[at].push(i, slack);
                            }
                        }
                        while word != 0 {
                            let at = word.trailing_zeros() as usize;
                            lists[at].push(i, entries[at] - (floors[at] + duals[i]));
                            word &= word - 1;
                        }
                    }
                    if seen % 32 == 31 {
                        for (floor, hits) in floors.iter_mut().zip(&mut lists) {
                            solver.after_tile(hits);
                            *floor = hits.floor;
                        }
                    }
                }
                for (j, hits) in columns.zip(&mut lists) {
                    solver.finish(j, hits)?;
                }
                Ok(solver.lines)
            },
        )
    })
}

/// Refuses as soon as the rows seen so far show that the answer cannot fit.
fn each_strip(
    n: usize,
    monitor: &Monitor,
    sweep: impl Fn(Range<usize>) -> std::result::Result<Vec<Line>, checker::Error> + Sync,
) -> Result<Vec<Line>> {
    monitor.begin("estimating duals", n);
    let (rows_seen, pairs_seen) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let sweep_strip = |rows: Range<usize>| {
        let lines = sweep(rows)?;
        let pairs: usize = lines.iter().map(|line| line.count).sum();
        let rows_seen = rows_seen.fetch_add(lines.len(), Ordering::Relaxed) + lines.len();
        let pairs_seen = pairs_seen.fetch_add(pairs, Ordering::Relaxed) + pairs;
        if pairs_seen > room::max_pairs_among(n) / 4 {
            room::admit(pairs_seen as f64 / rows_seen as f64 * n as f64, n)?;
        }
        monitor.advance(lines.len())?;
        Ok::<_, Error>(lines)
    };
    Ok(strips(n).into_par_iter().map(sweep_strip).collect::<Result<Vec<_>>>()?.concat())
}

struct RowSolver<'a, F> {
    entry: F,
    duals: &'a [f64],
    quota: Quota,
    /// A list is pruned once it is this long.
    patience: usize,
    lines: Vec<Line>,
    /// The running mean of the thresholds and their mean deviation from it, which suggest the next row's floor.
    trend: (f64, f64),
    /// The floor of the present row, if it is only a guess; and the rows whose guess was too high.
    guess: Option<f64>,
    misjudged: Vec<usize>,
    scratch: Vec<f64>,
}

impl<'a, F: Fn(usize, usize) -> f64> RowSolver<'a, F> {
    fn new(entry: F, duals: &'a [f64], quota: Quota) -> Self {
        Self {
            entry,
            duals,
            quota,
            patience: 32,
            lines: Vec::new(),
            trend: (0.0, 0.0),
            guess: None,
            misjudged: Vec::new(),
            scratch: Vec::new(),
        }
    }

    /// How far the floor can rise on the evidence of these entries.
    #[inline(always)]
    fn rise(&mut self, slack: &[f64]) -> f64 {
        match self.quota {
            Quota::Mass { mass, most } if slack.len() <= most => rise_to_mass(slack, mass),
            Quota::Mass { mass, most } => rise_to_mass(slack, mass).max(self.rise_to_count(slack, most)),
            Quota::Count(count) => self.rise_to_count(slack, count),
        }
    }

    /// To the first entry past `count`, and just beyond so that its ties are not met again.
    fn rise_to_count(&mut self, slack: &[f64], count: usize) -> f64 {
        if slack.len() <= count {
            return 0.0;
        }
        self.scratch.clear();
        self.scratch.extend_from_slice(slack);
        *self.scratch.select_nth_unstable_by(count, |a, b| b.total_cmp(a)).1 * (1.0 + 1e-9)
    }

    /// Raises the floor, and keeps the entries that still reach it.
    #[inline(always)]
    fn prune(&mut self, hits: &mut Hits) {
        let rise = self.rise(&hits.slack);
        hits.floor += rise;
        let (columns, slack) = (&mut hits.columns[..], &mut hits.slack[..]);
        let mut kept = 0;
        for at in 0..slack.len().min(columns.len()) {
            let excess = slack[at] - rise;
            (columns[kept], slack[kept]) = (columns[at], excess);
            kept += usize::from(excess >= 0.0);
        }
        hits.columns.truncate(kept);
        hits.slack.truncate(kept);
    }
}

impl<F: Fn(usize, usize) -> f64> Visitor for RowSolver<'_, F> {
    const DIAGONAL_FIRST: bool = true;

    /// A guess from the rows before, or else a lower bound from the few entries after the diagonal.
    #[inline(always)]
    fn floor(&mut self, row: usize) -> f64 {
        let n = self.duals.len();
        let near = |count: usize| (1..=count.min(n - 1).max(1)).map(|gap| (row + gap) % n);
        let reduced = |j: usize| (self.entry)(row, j) - self.duals[j];
        let floor = match self.quota {
            Quota::Mass { mass, .. } => near(1).map(reduced).sum::<f64>() - mass,
            Quota::Count(count) => near(count + 1).map(reduced).fold(f64::INFINITY, f64::min),
        };
        // The scan reports an entry that is out of range; until then, any finite floor will do.
        let floor =
            if floor.abs() < MAX_MAGNITUDE * 1e20 { floor - floor.abs() * 1e-12 - f64::MIN_POSITIVE } else { 0.0 };
        self.guess = Some(self.trend.0 - 3.0 * self.trend.1).filter(|&guess| guess > floor && self.lines.len() > 2);
        self.guess.unwrap_or(floor)
    }

    #[inline(always)]
    fn after_tile(&mut self, hits: &mut Hits) {
        if hits.slack.len() >= hits.kept + hits.kept / 2 + self.patience {
            self.prune(hits);
            hits.kept = hits.slack.len();
        }
    }

    #[inline(always)]
    fn finish(&mut self, row: usize, hits: &mut Hits) -> std::result::Result<(), checker::Error> {
        self.prune(hits);
        let count = hits.columns.len();
        let spread = count.max(SAMPLED);
        let sample = std::array::from_fn(|k| hits.columns.get(k * spread / SAMPLED).copied().unwrap_or(0));
        let mass = sum_over(&hits.slack, &hits.slack, |s, _| s);
        let weight = 1.0 / (self.lines.len() + 1).min(8) as f64;
        let mut threshold = hits.floor;
        if self.guess == Some(threshold) {
            self.misjudged.push(row);
            threshold -= self.trend.1;
        }
        let miss = if self.lines.is_empty() {
            mass / (count.max(1) as f64).powf(1.5)
        } else {
            (threshold - self.trend.0).abs()
        };
        self.trend =
            (self.trend.0 + weight * (threshold - self.trend.0), self.trend.1 + weight * (miss - self.trend.1));
        self.patience = 32 + 2 * count;
        self.lines.push(Line { threshold: hits.floor, mass, count, sample });
        Ok(())
    }
}

/// Nearly the δ with Σ[slack − δ]₊ = mass. Newton's steps approach it from below.
#[inline(always)]
fn rise_to_mass(slack: &[f64], mass: f64) -> f64 {
    let mut rise = 0.0;
    loop {
        let sum = sum_over(slack, slack, |s, _| if s > rise { s - rise } else { 0.0 });
        let count = slack.iter().filter(|&&s| s > rise).count() as f64;
        let next = rise + (sum - mass) / count;
        if sum > 1.1 * mass && next > rise {
            rise = next;
        } else {
            return if next > rise { next } else { rise };
        }
    }
}
