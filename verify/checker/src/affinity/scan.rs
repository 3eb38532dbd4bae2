//! Finds the pairs with K_ij ≥ a_i + b_j, for row floors a and column floors b, one tile of K at a time.
//!
//! Rounding is monotone, so `K_ij < fl(a_i + b_j)` proves K_ij < a_i + b_j. A pair is left out on no other ground.

use std::ops::Range;

use pulp::{Arch, Simd, WithSimd};

use super::kernel::Ceilings;
use super::{Affinity, Kernel, Source};
use crate::problem::check_entry;
use crate::{Diagonal, Error, MAX_MAGNITUDE, Monitor, Sparse};

/// How many entries are compared at once.
pub const WORD: usize = u64::BITS as usize;
const TILE_COLUMNS: usize = 512;

/// The pairs of one row that reach its floor.
#[derive(Clone, Debug, Default)]
pub struct Hits {
    pub floor: f64,
    pub columns: Vec<u32>,
    /// K_ij − a_i − b_j, with a relative error under 2·EPSILON however much cancels.
    pub slack: Vec<f64>,
    /// For a visitor that prunes the list: how many it kept last time.
    pub kept: usize,
}

impl Hits {
    /// An empty list that seldom has to grow.
    pub fn with_room(floor: f64) -> Self {
        Self { floor, columns: Vec::with_capacity(2 * WORD), slack: Vec::with_capacity(2 * WORD), kept: 0 }
    }

    #[inline(always)]
    pub fn push(&mut self, column: usize, slack: f64) {
        self.columns.push(column as u32);
        self.slack.push(slack);
    }

    fn restart(&mut self, floor: f64) {
        (self.floor, self.kept) = (floor, 0);
        self.columns.clear();
        self.slack.clear();
    }

    /// Lists those of the columns whose entry reaches its floors.
    #[inline(always)]
    fn offer(&mut self, columns: &[u32], column_floors: &[f64], mut entry: impl FnMut(usize) -> f64) {
        let (row_floor, mut end) = (self.floor, self.columns.len());
        self.columns.extend_from_slice(columns);
        self.slack.resize(self.columns.len(), 0.0);
        let (listed, slack) = (&mut self.columns[..], &mut self.slack[..]);
        for &j in columns {
            let (k, column_floor) = (entry(j as usize), column_floors[j as usize]);
            // Knuth's two-sum: a + b = sum + lost, exactly. Either k − sum is exact, or it dwarfs `lost`.
            let sum = row_floor + column_floor;
            let from_column = sum - row_floor;
            let lost = (row_floor - (sum - from_column)) + (column_floor - from_column);
            if k >= sum {
                (listed[end], slack[end]) = (j, (k - sum) - lost);
                end += 1;
            }
        }
        self.columns.truncate(end);
        self.slack.truncate(end);
    }
}

/// Sets the row floors of a scan and takes its results.
pub trait Visitor {
    /// Whether to begin beside the diagonal, in narrow tiles. If not, each row's hits come in column order.
    const DIAGONAL_FIRST: bool = false;
    fn floor(&mut self, row: usize) -> f64;
    /// A chance to raise a row's floor for the rest of its scan.
    fn after_tile(&mut self, _hits: &mut Hits) {}
    /// Called once for each row, in order.
    fn finish(&mut self, row: usize, hits: &mut Hits) -> Result<(), Error>;
}

enum Reader<'a> {
    Dense(&'a [f64]),
    /// With the columns in order of rising floor.
    Sparse(&'a Sparse<f64>, Vec<u32>),
    Kernel(&'a Kernel, Ceilings<'a>),
}

/// K with its column floors, ready to be scanned from any number of threads.
pub struct Scanner<'a> {
    reader: Reader<'a>,
    diagonal: Diagonal,
    column_floors: &'a [f64],
    monitor: &'a Monitor,
}

impl<'a> Scanner<'a> {
    pub fn new(affinity: &'a Affinity, column_floors: &'a [f64], monitor: &'a Monitor) -> Self {
        assert_eq!(column_floors.len(), affinity.n(), "one floor for each column");
        let reader = match affinity.source() {
            Source::Dense(values) => Reader::Dense(values),
            Source::Kernel(kernel) => Reader::Kernel(kernel, Ceilings::new(kernel)),
            Source::Sparse(matrix) => {
                let mut rising: Vec<u32> = (0..matrix.n() as u32).collect();
                rising.sort_by(|&a, &b| column_floors[a as usize].total_cmp(&column_floors[b as usize]));
                Reader::Sparse(matrix, rising)
            }
        };
        Self { reader, diagonal: affinity.diagonal(), column_floors, monitor }
    }

    /// Shows the visitor every allowed pair of these rows that reaches its floors.
    pub fn scan(&self, rows: Range<usize>, visitor: &mut impl Visitor) -> Result<(), Error> {
        struct Scan<'s, V>(&'s Scanner<'s>, Range<usize>, &'s mut V);
        impl<V: Visitor> WithSimd for Scan<'_, V> {
            type Output = Result<(), Error>;
            #[inline(always)]
            fn with_simd<S: Simd>(self, _: S) -> Self::Output {
                let Self(scanner, rows, visitor) = self;
                match &scanner.reader {
                    Reader::Dense(values) => scanner.scan_dense(values, rows, visitor),
                    Reader::Sparse(matrix, rising) => scanner.scan_sparse(matrix, rising, rows, visitor),
                    Reader::Kernel(kernel, ceilings) => scanner.scan_kernel(kernel, ceilings, rows, visitor),
                }
            }
        }
        Arch::new().dispatch(Scan(self, rows, visitor))
    }

    #[inline(always)]
    fn scan_dense<V: Visitor>(&self, values: &[f64], rows: Range<usize>, visitor: &mut V) -> Result<(), Error> {
        let n = self.column_floors.len();
        let (mut hits, mut chosen) = (Hits::with_room(0.0), [0; TILE_COLUMNS + 4]);
        for i in rows {
            let row = &values[i * n..][..n];
            hits.restart(visitor.floor(i));
            for tile in tiles::<V>(n, i) {
                let columns = self.select(i, hits.floor, tile.clone(), &row[tile], n, &mut chosen);
                self.offer(i, columns, |j| row[j], &mut hits)?;
                visitor.after_tile(&mut hits);
            }
            visitor.finish(i, &mut hits)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn scan_kernel<V: Visitor>(
        &self,
        kernel: &Kernel,
        ceilings: &Ceilings,
        rows: Range<usize>,
        visitor: &mut V,
    ) -> Result<(), Error> {
        let mut lists: Vec<Hits> = rows.clone().map(|i| Hits::with_room(visitor.floor(i))).collect();
        let (mut buffer, mut chosen) = (vec![0.0; rows.len() * TILE_COLUMNS.min(kernel.n())], [0; TILE_COLUMNS + 4]);
        for tile in tiles::<V>(kernel.n(), rows.start) {
            self.monitor.poll()?;
            let products = &mut buffer[..rows.len() * tile.len()];
            ceilings.multiply(rows.clone(), tile.clone(), products);
            for ((i, hits), upper) in rows.clone().zip(&mut lists).zip(products.chunks_mut(tile.len())) {
                ceilings.raise(i, tile.clone(), upper);
                let columns = self.select(i, hits.floor, tile.clone(), upper, 0, &mut chosen);
                self.offer(
                    i,
                    columns,
                    #[inline(always)]
                    |j| kernel.entry(i, j),
                    hits,
                )?;
                visitor.after_tile(hits);
            }
        }
        rows.zip(&mut lists).try_for_each(|(i, hits)| visitor.finish(i, hits))
    }

    /// Stored entries first. A zero reaches its floors only while a_i + b_j ≤ 0, so the rest go by rising b_j.
    #[inline(always)]
    fn scan_sparse<V: Visitor>(
        &self,
        matrix: &Sparse<f64>,
        rising: &[u32],
        rows: Range<usize>,
        visitor: &mut V,
    ) -> Result<(), Error> {
        let (mut hits, mut zeros) = (Hits::default(), Vec::new());
        for i in rows {
            let (columns, values) = matrix.row(i);
            hits.restart(visitor.floor(i));
            let mut stored = values.iter();
            self.offer(i, columns, |_| stored.next().copied().unwrap_or(f64::NAN), &mut hits)?;
            let stored_hits = hits.columns.len();
            if matrix.get(i, i).is_none() {
                self.offer(i, &[i as u32], |_| 0.0, &mut hits)?;
            }
            for tile in rising.chunks(WORD) {
                visitor.after_tile(&mut hits);
                if 0.0 < hits.floor + self.column_floors[tile[0] as usize] {
                    break;
                }
                zeros.clear();
                zeros.extend(tile.iter().filter(|&&j| j as usize != i && columns.binary_search(&j).is_err()));
                self.offer(i, &zeros, |_| 0.0, &mut hits)?;
            }
            if !V::DIAGONAL_FIRST && hits.columns.len() > stored_hits {
                let mut pairs: Vec<(u32, f64)> = hits.columns.iter().copied().zip(hits.slack.iter().copied()).collect();
                pairs.sort_unstable_by_key(|pair| pair.0);
                (hits.columns, hits.slack) = pairs.into_iter().unzip();
            }
            visitor.finish(i, &mut hits)?;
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
        let (floors, mut count) = (&self.column_floors[tile.clone()], 0);
        for (first, (upper, floors)) in tile.step_by(WORD).zip(upper.chunks(WORD).zip(floors.chunks(WORD))) {
            prefetch(upper.as_ptr().wrapping_add(ahead));
            let mut word = unsettled(upper, row_floor, floors);
            if (first..first + upper.len()).contains(&i) {
                word |= 1 << (i - first);
            }
            // Four at a time, for fewer branches; any surplus lies past `count`.
            let mut next = count;
            count += word.count_ones() as usize;
            while word != 0 {
                for column in &mut chosen[next..next + 4] {
                    *column = first as u32 + word.trailing_zeros();
                    word &= word.wrapping_sub(1);
                }
                next += 4;
            }
        }
        &chosen[..count]
    }

    /// Checks these entries of row i, applies the treatment of the diagonal, and lists those that reach their floors.
    #[inline(always)]
    fn offer(
        &self,
        i: usize,
        columns: &[u32],
        mut entry: impl FnMut(usize) -> f64,
        hits: &mut Hits,
    ) -> Result<(), Error> {
        let (diagonal, mut fault) = (self.diagonal, None);
        hits.offer(
            columns,
            self.column_floors,
            #[inline(always)]
            |j| match entry(j) {
                k if k.abs() > MAX_MAGNITUDE || k.is_nan() => fault.get_or_insert((j, k)).1,
                k if i != j || diagonal == Diagonal::Keep => k,
                _ if diagonal == Diagonal::Zero => 0.0,
                _ => f64::NEG_INFINITY,
            },
        );
        fault.map_or(Ok(()), |(j, k)| check_entry(i, j, k))
    }
}

/// Asks for a word's worth of entries early. It is only a hint, so the address need not be valid.
#[inline(always)]
pub fn prefetch(_entries: *const f64) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse) = pulp::core_arch::x86::Sse::try_new() {
        for line in 0..WORD / 8 {
            sse._mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_entries.wrapping_add(8 * line).cast());
        }
    }
}

/// One bit for each of up to `WORD` values, clear if the value is in range and certainly below its floors. NaN sets its bit.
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

/// Ranges that together cover each of n columns once.
#[inline(always)]
fn tiles<V: Visitor>(n: usize, row: usize) -> impl Iterator<Item = Range<usize>> {
    let origin = if V::DIAGONAL_FIRST { row - row % WORD } else { 0 };
    let mut covered = 0;
    std::iter::from_fn(move || {
        let start = if origin + covered < n { origin + covered } else { origin + covered - n };
        let widest = if V::DIAGONAL_FIRST { covered.clamp(WORD, TILE_COLUMNS) } else { TILE_COLUMNS };
        let width = widest.min(n - start).min(n - covered);
        covered += width;
        (width > 0).then_some(start..start + width)
    })
}
