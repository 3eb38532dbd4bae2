use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::Sides;
use crate::affinity::{Hits, Scanner, Visitor};
use crate::{Affinity, Error, Monitor};

/// Cuts n rows into units of parallel work. They depend on n alone, so results do not depend on the threads.
pub fn strips(n: usize) -> Vec<Range<usize>> {
    let height = if n <= 8192 { 128 } else { 256 };
    (0..n).step_by(height).map(|first| first..n.min(first + height)).collect()
}

/// The listed pairs of some consecutive rows, each row in column order.
#[derive(Clone, Debug)]
pub struct Strip {
    pub rows: Range<usize>,
    pub starts: Vec<usize>,
    pub columns: Vec<u32>,
    /// K_ij less the floors of its row and its column.
    pub slack: Vec<f64>,
}

impl Strip {
    /// `(row, columns, slack)` for each row.
    #[inline]
    pub fn lines(&self) -> impl Iterator<Item = (usize, &[u32], &[f64])> {
        let spans = self.starts.windows(2).map(|ends| ends[0]..ends[1]);
        self.rows.clone().zip(spans).map(|(i, span)| (i, &self.columns[span.clone()], &self.slack[span]))
    }
}

/// Proof that every allowed pair not listed here has K_ij < a_i + b_j, for the floors a and b.
/// Only a full scan of K can make one. A solver may work on its pairs, so that one scan serves both.
pub struct Screen {
    floors: Sides,
    strips: Vec<Strip>,
}

impl Screen {
    /// Gives up, rather than run out of memory, past `max_pairs` pairs.
    pub fn new(affinity: &Affinity, floors: Sides, max_pairs: usize, monitor: &Monitor) -> Result<Self, Error> {
        floors.check(affinity.n())?;
        monitor.begin("screening pairs", affinity.n());
        let scanner = Scanner::new(affinity, &floors.columns, monitor);
        let listed = AtomicUsize::new(0);
        let scan_strip = |rows: Range<usize>| {
            let strip = Strip { rows: rows.clone(), starts: vec![0], columns: Vec::new(), slack: Vec::new() };
            let mut lister = Lister { strip, row_floors: &floors.rows };
            scanner.scan(rows.clone(), &mut lister)?;
            let pairs = lister.strip.columns.len();
            if listed.fetch_add(pairs, Ordering::Relaxed) + pairs > max_pairs {
                return Err(Error::TooManyPairs(max_pairs));
            }
            monitor.advance(rows.len()).map(|()| lister.strip)
        };
        let strips = strips(affinity.n()).into_par_iter().map(scan_strip).collect::<Result<_, _>>()?;
        Ok(Self { floors, strips })
    }

    pub fn floors(&self) -> &Sides {
        &self.floors
    }

    pub fn strips(&self) -> &[Strip] {
        &self.strips
    }

    pub fn pairs(&self) -> usize {
        self.strips.iter().map(|strip| strip.columns.len()).sum()
    }
}

struct Lister<'a> {
    strip: Strip,
    row_floors: &'a [f64],
}

impl Visitor for Lister<'_> {
    fn floor(&mut self, row: usize) -> f64 {
        self.row_floors[row]
    }

    fn finish(&mut self, _row: usize, hits: &mut Hits) -> Result<(), Error> {
        let Strip { rows, starts, columns, slack } = &mut self.strip;
        if starts.len() == 5 {
            // Four rows foretell the rest, which spares most regrowing.
            columns.reserve(columns.len() * rows.len() / 3);
            slack.reserve(slack.len() * rows.len() / 3);
        }
        columns.extend_from_slice(&hits.columns);
        slack.extend_from_slice(&hits.slack);
        starts.push(columns.len());
        Ok(())
    }
}
