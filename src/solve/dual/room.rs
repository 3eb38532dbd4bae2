//! Keeps the screened pairs within memory.

use crate::checker::affinity::{Hits, Scanner, Visitor};
use crate::checker::float::Sides;
use crate::{Affinity, Error, Monitor, Result, checker, memory};

/// A pair in the screen, its transpose, both active sets and the answer.
const BYTES_PER_PAIR: usize = 12 + 12 + 8 + 12;
/// Up to this size, listing every pair costs little.
pub const SMALL: usize = 1024;
const SAMPLED_ROWS: usize = 24;

/// The most pairs that a screen may list on this machine.
pub fn max_pairs() -> usize {
    memory::budget() / BYTES_PER_PAIR
}

/// As [`max_pairs`], but a small problem does not wait to ask the system.
pub fn max_pairs_among(n: usize) -> usize {
    if n <= SMALL { usize::MAX } else { max_pairs() }
}

/// Refuses an answer of about this many non-zeros, if it does not fit.
pub fn admit(pairs: f64, n: usize) -> Result<()> {
    if pairs <= max_pairs_among(n) as f64 {
        return Ok(());
    }
    Err(Error::Input(format!(
        "the answer would have about {:.0} non-zeros in each of its {n} rows, and need {} of memory where {} can be \
         spared; a smaller eta, or fewer neighbors, gives a sparser answer",
        pairs / n as f64,
        memory::readable(pairs * BYTES_PER_PAIR as f64),
        memory::readable(memory::budget() as f64),
    )))
}

/// About how many pairs reach these floors, from a few rows.
pub fn forecast(affinity: &Affinity, floors: &Sides, monitor: &Monitor) -> Result<f64> {
    struct Counter<'a>(&'a [f64], usize);
    impl Visitor for Counter<'_> {
        fn floor(&mut self, row: usize) -> f64 {
            self.0[row]
        }

        fn finish(&mut self, _row: usize, hits: &mut Hits) -> std::result::Result<(), checker::Error> {
            self.1 += hits.columns.len();
            Ok(())
        }
    }
    let (n, scanner) = (affinity.n(), Scanner::new(affinity, &floors.columns, monitor));
    let mut counter = Counter(&floors.rows, 0);
    for row in (0..SAMPLED_ROWS).map(|k| (2 * k + 1) * n / (2 * SAMPLED_ROWS)) {
        scanner.scan(row..row + 1, &mut counter)?;
    }
    Ok(counter.1 as f64 / SAMPLED_ROWS as f64 * n as f64)
}
