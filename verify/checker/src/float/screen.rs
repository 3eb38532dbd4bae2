//! The list of all pairs that reach their floors.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::Sides;
use super::scan::{Hits, SparseScanner, TileScanner};
use crate::{Affinity, Error, Monitor, Sparse};

/// After this many rows, a strip reserves memory for the rest.
const FORETELLING_ROWS: usize = 4;

/// Cuts n rows into units of parallel work. They depend on n alone, so results do not depend on the threads.
pub fn strips(n: usize) -> Vec<Range<usize>> {
    let height = if n <= 8192 { 128 } else { 256 };
    (0..n).step_by(height).map(|first| first..n.min(first + height)).collect()
}

/// The listed pairs of some consecutive rows.
#[derive(Clone, Debug)]
pub struct Strip {
    /// Which row of K is the strip's row 0.
    pub first_row: usize,
    /// For each listed pair, K_ij less the floors of its row and its column.
    pub slack: Sparse<f64>,
}

impl Strip {
    /// The rows of K that the strip covers.
    pub fn rows(&self) -> Range<usize> {
        self.first_row..self.first_row + self.slack.n()
    }

    /// `(row, columns, slack)` for each row.
    #[inline]
    pub fn lines(&self) -> impl Iterator<Item = (usize, &[u32], &[f64])> {
        let (starts, columns, slack) = self.slack.parts();
        let spans = starts.windows(2).map(|ends| ends[0]..ends[1]);
        (self.first_row..).zip(spans).map(|(i, span)| (i, &columns[span.clone()], &slack[span]))
    }
}

/// Proof that every allowed pair not listed here has K_ij < a_i + b_j, for the floors a and b.
/// Only a full scan of K can make one. A solver may work on its pairs, so that one scan serves both.
pub struct Screen {
    floors: Sides,
    strips: Arc<[Strip]>,
}

/// Takes one row's pairs from a scan.
type Take<'a> = &'a mut dyn FnMut(&Hits) -> Result<(), Error>;

impl Screen {
    /// Gives up, rather than run out of memory, past `max_pairs` pairs.
    pub fn new(affinity: &Affinity, floors: Sides, max_pairs: usize, monitor: &Monitor) -> Result<Self, Error> {
        let n = affinity.n();
        floors.check(n)?;
        monitor.begin("screening pairs", n);
        let strips = if let Some(k) = affinity.as_sparse() {
            let scanner = SparseScanner::new(k, affinity.diagonal(), &floors.rows, &floors.columns);
            list_strips(n, max_pairs, monitor, |rows, take| scanner.scan(rows, &floors.rows, take))
        } else {
            let scanner = TileScanner::new(affinity, &floors.columns, monitor);
            list_strips(n, max_pairs, monitor, |rows, take| scanner.scan(rows, &floors.rows, take))
        }?;
        Ok(Self { floors, strips: strips.into() })
    }

    /// a and b.
    pub fn floors(&self) -> &Sides {
        &self.floors
    }

    /// The pairs, in the [`strips`] of K's rows. They can be shared, but not changed.
    pub fn strips(&self) -> &Arc<[Strip]> {
        &self.strips
    }

    /// `(row, columns, slack)` for each row.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &[u32], &[f64])> {
        self.strips.iter().flat_map(Strip::lines)
    }
}

fn list_strips(
    n: usize,
    max_pairs: usize,
    monitor: &Monitor,
    scan: impl Fn(Range<usize>, Take) -> Result<(), Error> + Sync,
) -> Result<Vec<Strip>, Error> {
    let finished_pairs = AtomicUsize::new(0);
    let list_strip = |rows: Range<usize>| {
        let mut starts = Vec::with_capacity(rows.len() + 1);
        let (mut columns, mut slack) = (Vec::new(), Vec::new());
        starts.push(0);
        scan(rows.clone(), &mut |hits| {
            if finished_pairs.load(Ordering::Relaxed) + columns.len() + hits.columns.len() > max_pairs {
                return Err(Error::TooManyPairs(max_pairs));
            }
            if starts.len() == 1 + FORETELLING_ROWS {
                let expected = (columns.len() * rows.len() / (FORETELLING_ROWS - 1)).min(max_pairs / 4);
                columns.reserve(expected);
                slack.reserve(expected);
            }
            columns.extend_from_slice(&hits.columns);
            slack.extend_from_slice(&hits.slack);
            starts.push(columns.len());
            Ok(())
        })?;
        finished_pairs.fetch_add(columns.len(), Ordering::Relaxed);
        monitor.advance(rows.len())?;
        Ok(Strip { first_row: rows.start, slack: Sparse::from_sorted(n, starts, columns, slack) })
    };
    strips(n).into_par_iter().map(list_strip).collect()
}
