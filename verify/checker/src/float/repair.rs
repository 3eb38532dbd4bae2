//! Checks that some changes to a nearly feasible A make a feasible matrix B, and bounds ‖A − B‖.
//!
//! A is rounded to integers, in which a row must sum to [`FULL`], so B's feasibility is checked exactly. Whoever
//! proposes the changes is not trusted: each must name an entry of A, none twice, and leave it non-negative.

use rayon::prelude::*;

use super::Residuals;
use crate::sums::sum_of_squares;
use crate::{MAX_SIZE, Sparse};

/// The sum of a feasible row or column, in integer units.
pub const FULL: u64 = 1 << 60;
/// Below this many entries, one thread sums them sooner than two.
const PARALLEL_ENTRIES: usize = 20_000;
/// Each thread has its own column sums, so more than this many cost more memory than they save time.
const MAX_THREADS: usize = 8;

/// An amount, in integer units, to add to an entry of A.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Change {
    /// The entry's row.
    pub row: u32,
    /// The entry's column.
    pub column: u32,
    /// What to add.
    pub amount: i64,
}

/// Proposes changes to A that make up these deficits: each row's, and then each column's. It is not trusted.
pub type FindRepair = fn(matrix: &Sparse<f64>, deficits: &[i64]) -> Option<Vec<Change>>;

/// An entry in integer units. Unless it saturates, which breaks its row's sum, it errs by under 1 unit + 3ε/2·entry.
#[inline(always)]
pub fn units(entry: f64, n: usize) -> u64 {
    (entry * (FULL as f64 / n as f64)) as i64 as u64
}

/// How many consecutive rows to give each thread that keeps its own number for every column.
pub fn rows_per_thread(matrix: &Sparse<f64>) -> usize {
    let threads = if matrix.nonzeros() < PARALLEL_ENTRIES { 1 } else { rayon::current_num_threads().min(MAX_THREADS) };
    matrix.n().div_ceil(threads)
}

/// The exact sums of the rounded A: each row's, and then each column's.
pub struct Marginals {
    sums: Vec<u64>,
}

impl Marginals {
    /// Sums a square matrix.
    pub fn of(matrix: &Sparse<f64>) -> Self {
        let (n, height) = (matrix.n(), rows_per_thread(matrix));
        let mut sums = vec![0u64; n];
        let tally = |(part, row_sums): (usize, &mut [u64])| {
            let mut column_sums = vec![0u64; n];
            for (i, row_sum) in (part * height..).zip(row_sums) {
                let (columns, values) = matrix.row(i);
                *row_sum = columns.iter().zip(values).fold(0, |row_sum: u64, (&j, &entry)| {
                    let weight = units(entry, n);
                    column_sums[j as usize] = column_sums[j as usize].saturating_add(weight);
                    row_sum.saturating_add(weight)
                });
            }
            column_sums
        };
        let parts: Vec<_> = sums.par_chunks_mut(height).enumerate().map(tally).collect();
        sums.extend((0..n).map(|j| parts.iter().fold(0, |sum: u64, part| sum.saturating_add(part[j]))));
        Self { sums }
    }

    /// These saturate near 7, far beyond any useful answer.
    pub(super) fn residuals(&self) -> Residuals {
        let worst = |sums: &[u64]| {
            let (miss, at) = sums.iter().map(|sum| sum.abs_diff(FULL)).zip(0..).max().unwrap_or_default();
            (miss as f64 / FULL as f64, at)
        };
        let (rows, columns) = self.sums.split_at(self.sums.len() / 2);
        let (row_sum, worst_row) = worst(rows);
        let (column_sum, worst_column) = worst(columns);
        Residuals { row_sum, column_sum, worst_row, worst_column }
    }

    /// What each sum lacks. There is none if a sum is over twice too large, since it may then have saturated.
    pub fn deficits(&self) -> Option<Vec<i64>> {
        let is_exact = self.sums.iter().all(|&sum| sum <= 2 * FULL);
        is_exact.then(|| self.sums.iter().map(|&sum| FULL as i64 - sum as i64).collect())
    }

    /// At least ‖A − B‖ (up to `ROUND_UP`), if the proposed changes make a feasible B.
    pub(super) fn distance_to_feasible(&self, matrix: &Sparse<f64>, norm: f64, find: FindRepair) -> Option<f64> {
        let n = matrix.n();
        let mut deficits = self.deficits()?;
        let changes = find(matrix, &deficits)?;
        let mut is_changed = vec![0u64; matrix.nonzeros().div_ceil(64)];
        for &Change { row, column, amount } in &changes {
            let (i, j) = (row as usize, column as usize);
            let at = if i < n { matrix.position(i, j)? } else { return None };
            let was_changed = is_changed[at / 64] >> (at % 64) & 1 == 1;
            let is_overdrawn = units(matrix.parts().2[at], n).checked_add_signed(amount).is_none();
            if was_changed || is_overdrawn {
                return None;
            }
            is_changed[at / 64] |= 1 << (at % 64);
            deficits[i] = deficits[i].checked_sub(amount)?;
            deficits[n + j] = deficits[n + j].checked_sub(amount)?;
        }
        if deficits.iter().any(|&deficit| deficit != 0) {
            return None;
        }
        let amounts: Vec<f64> = changes.iter().map(|change| change.amount as f64).collect();
        let change = amounts.chunks(MAX_SIZE).map(sum_of_squares).sum::<f64>().sqrt();
        let truncation = (matrix.nonzeros() as f64).sqrt();
        Some((change + truncation) * (n as f64 / FULL as f64) + 2.0 * f64::EPSILON * norm)
    }
}
