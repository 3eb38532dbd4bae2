//! Finds the pairs with K_ij ≥ a_i + b_j, for row floors a and column floors b.
//!
//! Rounding is monotone, so `K_ij < fl(a_i + b_j)` proves K_ij < a_i + b_j. A pair is left out on no other ground.

use std::ops::Range;

use super::ceilings::Ceilings;
use super::two_sum;
use crate::limits::check_entry;
use crate::{Affinity, Diagonal, Error, MAX_MAGNITUDE, Monitor, Sparse};

/// How many entries are compared at once.
pub const WORD: usize = u64::BITS as usize;
/// The most columns in a tile. A strip's products for that many fit in the second cache.
pub const TILE_COLUMNS: usize = 512;
/// Columns are read off a word this many at a time, for fewer branches.
const UNROLLED: usize = 4;

/// K_ij − a_i − b_j, with a relative error under 2·EPSILON however much cancels.
#[inline(always)]
pub fn slack_of(entry: f64, row_floor: f64, column_floor: f64) -> f64 {
    // Either `entry − sum` is exact, or it dwarfs `lost`.
    let (sum, lost) = two_sum(row_floor, column_floor);
    (entry - sum) - lost
}

/// The pairs of one row that reach their floors.
#[derive(Clone, Debug)]
pub struct Hits {
    /// The row's floor.
    pub floor: f64,
    /// The pairs' columns.
    pub columns: Vec<u32>,
    /// [`slack_of`] each pair.
    pub slack: Vec<f64>,
}

impl Hits {
    /// An empty list that seldom has to grow.
    pub fn new(floor: f64) -> Self {
        Self { floor, columns: Vec::with_capacity(2 * WORD), slack: Vec::with_capacity(2 * WORD) }
    }

    /// Empties the list for another row.
    pub fn restart(&mut self, floor: f64) {
        self.floor = floor;
        self.columns.clear();
        self.slack.clear();
    }

    /// Checks these entries of row i, applies the treatment of the diagonal, and lists those that reach their floors.
    #[inline(always)]
    fn offer(
        &mut self,
        i: usize,
        columns: &[u32],
        column_floors: &[f64],
        diagonal: Diagonal,
        mut entry: impl FnMut(usize) -> f64,
    ) -> Result<(), Error> {
        let (row_floor, mut end) = (self.floor, self.columns.len());
        let mut fault = None;
        self.columns.extend_from_slice(columns);
        self.slack.resize(self.columns.len(), 0.0);
        let (listed, slack) = (&mut self.columns[..], &mut self.slack[..]);
        for &column in columns {
            let j = column as usize;
            let k = match entry(j) {
                k if k.abs() > MAX_MAGNITUDE || k.is_nan() => fault.get_or_insert((j, k)).1,
                k if i != j || diagonal == Diagonal::Keep => k,
                _ if diagonal == Diagonal::Zero => 0.0,
                _ => f64::NEG_INFINITY,
            };
            if k >= row_floor + column_floors[j] {
                listed[end] = column;
                slack[end] = slack_of(k, row_floor, column_floors[j]);
                end += 1;
            }
        }
        self.columns.truncate(end);
        self.slack.truncate(end);
        fault.map_or(Ok(()), |(j, k)| check_entry(i, j, k))
    }
}

/// The memory that one thread reuses from tile to tile.
pub struct Workspace {
    products: Vec<f64>,
    chosen: [u32; TILE_COLUMNS + UNROLLED],
}

impl Default for Workspace {
    fn default() -> Self {
        Self { products: Vec::new(), chosen: [0; TILE_COLUMNS + UNROLLED] }
    }
}

/// A dense K or a kernel with its column floors, ready to be scanned from any number of threads.
pub struct TileScanner<'a> {
    affinity: &'a Affinity<'a>,
    ceilings: Option<Ceilings<'a>>,
    column_floors: &'a [f64],
    monitor: &'a Monitor,
}

impl<'a> TileScanner<'a> {
    /// Panics if K is sparse, or unless there is one floor for each column.
    pub fn new(affinity: &'a Affinity, column_floors: &'a [f64], monitor: &'a Monitor) -> Self {
        assert!(affinity.as_sparse().is_none() && column_floors.len() == affinity.n());
        Self { affinity, ceilings: affinity.as_kernel().map(Ceilings::new), column_floors, monitor }
    }

    /// How many of these rows to scan together. A product is quick only for many, and memory is read best by whole rows.
    pub fn tile_height(&self, rows: &Range<usize>) -> usize {
        if self.ceilings.is_some() { rows.len() } else { 1 }
    }

    /// Hands over each row's allowed pairs that reach their floors, in the order of rows and of columns.
    pub fn scan(
        &self,
        rows: Range<usize>,
        row_floors: &[f64],
        mut take: impl FnMut(&Hits) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (n, height) = (self.affinity.n(), self.tile_height(&rows));
        let mut lists: Vec<Hits> = (0..height).map(|_| Hits::new(0.0)).collect();
        let mut workspace = Workspace::default();
        pulp::Arch::new().dispatch(
            #[inline(always)]
            || {
                for first_row in rows.step_by(height) {
                    lists.iter_mut().zip(&row_floors[first_row..]).for_each(|(hits, &floor)| hits.restart(floor));
                    for first in (0..n).step_by(TILE_COLUMNS) {
                        self.scan_tile(first_row, first..n.min(first + TILE_COLUMNS), &mut lists, &mut workspace)?;
                    }
                    lists.iter().try_for_each(&mut take)?;
                }
                Ok(())
            },
        )
    }

    /// Adds a tile's pairs to the lists of the rows from `first_row` on. Call it inside `pulp`'s dispatch.
    #[inline(always)]
    pub fn scan_tile(
        &self,
        first_row: usize,
        tile: Range<usize>,
        lists: &mut [Hits],
        Workspace { products, chosen }: &mut Workspace,
    ) -> Result<(), Error> {
        let (n, diagonal) = (self.affinity.n(), self.affinity.diagonal());
        let rows = first_row..first_row + lists.len();
        if let Some(values) = self.affinity.as_dense() {
            for (i, hits) in rows.zip(lists) {
                let row = &values[i * n..][..n];
                let columns = self.select(i, hits.floor, tile.clone(), &row[tile.clone()], n, chosen);
                hits.offer(i, columns, self.column_floors, diagonal, |j| row[j])?;
            }
        } else if let (Some(kernel), Some(ceilings)) = (self.affinity.as_kernel(), &self.ceilings) {
            self.monitor.poll()?;
            products.resize(products.len().max(rows.len() * tile.len()), 0.0);
            let products = &mut products[..rows.len() * tile.len()];
            ceilings.multiply(rows.clone(), tile.clone(), products);
            for ((i, hits), upper) in rows.zip(lists).zip(products.chunks_mut(tile.len())) {
                ceilings.raise(i, tile.clone(), upper);
                let columns = self.select(i, hits.floor, tile.clone(), upper, 0, chosen);
                hits.offer(
                    i,
                    columns,
                    self.column_floors,
                    diagonal,
                    #[inline(always)]
                    |j| kernel.entry(i, j),
                )?;
            }
        }
        Ok(())
    }

    /// The diagonal, and each column of a tile that `upper` does not rule out or that is out of range.
    /// The next row's entries lie `ahead` of these in memory.
    #[inline(always)]
    fn select<'c>(
        &self,
        i: usize,
        row_floor: f64,
        tile: Range<usize>,
        upper: &[f64],
        ahead: usize,
        chosen: &'c mut [u32],
    ) -> &'c [u32] {
        let floors = &self.column_floors[tile.clone()];
        let mut count = 0;
        for (first, (upper, floors)) in tile.step_by(WORD).zip(upper.chunks(WORD).zip(floors.chunks(WORD))) {
            prefetch(upper.as_ptr().wrapping_add(ahead));
            let mut word = unsettled(upper, row_floor, floors);
            if (first..first + upper.len()).contains(&i) {
                word |= 1 << (i - first);
            }
            // Any surplus of the last group lies past `count`.
            let mut next = count;
            count += word.count_ones() as usize;
            while word != 0 {
                for column in &mut chosen[next..next + UNROLLED] {
                    *column = first as u32 + word.trailing_zeros();
                    word &= word.wrapping_sub(1);
                }
                next += UNROLLED;
            }
        }
        &chosen[..count]
    }
}

/// A sparse K with its column floors. An unstored zero reaches its floors only if a_i + b_j ≤ 0.
pub(super) struct SparseScanner<'a> {
    k: &'a Sparse<f64>,
    diagonal: Diagonal,
    column_floors: &'a [f64],
    /// The columns at which some row's zero may reach its floors, by rising floor.
    low_columns: Vec<u32>,
}

impl<'a> SparseScanner<'a> {
    pub fn new(k: &'a Sparse<f64>, diagonal: Diagonal, row_floors: &[f64], column_floors: &'a [f64]) -> Self {
        let lowest_row = row_floors.iter().copied().fold(f64::INFINITY, f64::min);
        let mut low_columns: Vec<u32> =
            (0..k.n() as u32).filter(|&j| lowest_row + column_floors[j as usize] <= 0.0).collect();
        low_columns.sort_by(|&a, &b| column_floors[a as usize].total_cmp(&column_floors[b as usize]));
        Self { k, diagonal, column_floors, low_columns }
    }

    /// As [`TileScanner::scan`].
    pub fn scan(
        &self,
        rows: Range<usize>,
        row_floors: &[f64],
        mut take: impl FnMut(&Hits) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut hits = Hits::new(0.0);
        let mut columns = Vec::new();
        for i in rows {
            hits.restart(row_floors[i]);
            let (stored, values) = self.k.row(i);
            let reached = self.low_columns.iter().take_while(|&&j| hits.floor + self.column_floors[j as usize] <= 0.0);
            columns.clear();
            columns.extend(stored.iter().chain(reached));
            if columns.len() > stored.len() {
                columns.sort();
                columns.dedup();
            }
            // The columns rise, so one cursor finds each stored entry.
            let mut entries = stored.iter().zip(values).peekable();
            let entry = |j: usize| entries.next_if(|(column, _)| **column as usize == j).map_or(0.0, |(_, &k)| k);
            hits.offer(i, &columns, self.column_floors, self.diagonal, entry)?;
            take(&hits)?;
        }
        Ok(())
    }
}

/// Asks for a word's worth of entries early. It is only a hint, so the address need not be valid.
#[inline(always)]
pub fn prefetch(_entries: *const f64) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse) = pulp::core_arch::x86::Sse::try_new() {
        const ENTRIES_PER_CACHE_LINE: usize = 8;
        for first in (0..WORD).step_by(ENTRIES_PER_CACHE_LINE) {
            sse._mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_entries.wrapping_add(first).cast());
        }
    }
}

/// One bit for each of up to [`WORD`] values. It is clear if the value is in range and certainly below its floors.
#[inline(always)]
pub fn unsettled(values: &[f64], row_floor: f64, column_floors: &[f64]) -> u64 {
    #[inline(always)]
    fn compare(values: &[f64], row_floor: f64, column_floors: &[f64]) -> u64 {
        let mut word = 0;
        for (bit, (&k, &column_floor)) in values.iter().zip(column_floors).enumerate() {
            let settled = (k < row_floor + column_floor) & (k.abs() <= MAX_MAGNITUDE);
            word |= u64::from(!settled) << bit;
        }
        word
    }
    // A whole word has a known length, which lets the compiler unroll it.
    match (values.first_chunk::<WORD>(), column_floors.first_chunk::<WORD>()) {
        (Some(values), Some(column_floors)) => compare(values, row_floor, column_floors),
        _ => compare(values, row_floor, column_floors),
    }
}
