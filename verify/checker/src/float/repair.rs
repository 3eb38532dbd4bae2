//! Finds a feasible matrix B on the support of a nearly feasible A, and bounds ‖A − B‖.
//!
//! A is rounded to integers, in which a row must sum to `FULL`, so B's feasibility is checked exactly. Each deficit
//! is then pushed along a forest whose nodes are the rows (0..n) and the columns (n..2n). Nothing rests on which
//! forest is chosen: heavy edges only make it likelier that B stays non-negative.

use rayon::prelude::*;

use super::Residuals;
use crate::{Components, Sparse};

const FULL: u64 = 1 << 60;
/// A column's heaviest entry is kept in one word, with its row in these bits.
const ROW_BITS: u64 = (1 << 26) - 1;
const EDGES_TRIED_PER_ROW: usize = 4;
const ATTEMPTS: usize = 16;

#[derive(Clone, Copy)]
struct Edge {
    ends: [usize; 2],
    /// At most the entry, in integer units.
    weight: u64,
}

/// An entry in integer units. Unless it saturates, which breaks its row's sum, it errs by under 1 unit + ε·entry.
#[inline(always)]
fn units(entry: f64, n: usize) -> u64 {
    (entry * (FULL as f64 / n as f64)) as i64 as u64
}

/// The exact sums of the rounded A, rows first, and each column's heaviest entry.
pub(super) struct Marginals {
    sums: Vec<u64>,
    heaviest: Vec<u64>,
}

impl Marginals {
    pub(super) fn of(matrix: &Sparse<f64>) -> Self {
        let n = matrix.n();
        let threads = if matrix.nonzeros() < 20_000 { 1 } else { rayon::current_num_threads().min(8) };
        let height = n.div_ceil(threads);
        let mut sums = vec![0u64; n];
        let tally = |(part, row_sums): (usize, &mut [u64])| {
            let mut tallies = vec![[0u64; 2]; n];
            for (i, row_sum) in (part * height..).zip(row_sums) {
                let (columns, values) = matrix.row(i);
                *row_sum = columns.iter().zip(values).fold(0, |row_sum: u64, (&j, &entry)| {
                    let (weight, [sum, heaviest]) = (units(entry, n), &mut tallies[j as usize]);
                    (*sum, *heaviest) = (sum.saturating_add(weight), (weight & !ROW_BITS | i as u64).max(*heaviest));
                    row_sum.saturating_add(weight)
                });
            }
            tallies
        };
        let parts: Vec<_> = sums.par_chunks_mut(height).enumerate().map(tally).collect();
        sums.extend((0..n).map(|j| parts.iter().fold(0, |sum: u64, part| sum.saturating_add(part[j][0]))));
        let heaviest = (0..n).map(|j| parts.iter().fold(0, |heaviest, part| part[j][1].max(heaviest))).collect();
        Self { sums, heaviest }
    }

    /// These saturate near 7, far beyond any useful answer.
    pub(super) fn residuals(&self) -> Residuals {
        let worst = |sums: &[u64]| {
            let (miss, at) = sums.iter().map(|sum| sum.abs_diff(FULL)).zip(0..).max().unwrap_or_default();
            (miss as f64 / FULL as f64, at)
        };
        let (rows, columns) = self.sums.split_at(self.heaviest.len());
        let ((row_sum, worst_row), (column_sum, worst_column)) = (worst(rows), worst(columns));
        Residuals { row_sum, column_sum, worst_row, worst_column }
    }

    /// At least ‖A − B‖ (up to `ROUND_UP`), if a B is found.
    pub(super) fn distance_to_feasible(&self, matrix: &Sparse<f64>, norm: f64) -> Option<f64> {
        if self.sums.iter().any(|&sum| sum > 2 * FULL) {
            return None;
        }
        let n = matrix.n();
        let deficits: Vec<i128> = self.sums.iter().map(|&sum| i128::from(FULL) - i128::from(sum)).collect();
        let mut components = Components::new(2 * n);
        let heavy: Vec<Edge> = self.heavy_edges(matrix).filter(|e| components.join(e.ends[0], e.ends[1])).collect();
        let change = push(&heavy, deficits.clone()).ok().or_else(|| bridge(matrix, &heavy, &components, &deficits))?;
        let unit = n as f64 / FULL as f64;
        Some((change.sqrt() + (matrix.nonzeros() as f64).sqrt()) * unit + 2.0 * f64::EPSILON * norm)
    }

    /// Each column's heaviest entry, and a few entries of each row that reach half of the row's mean.
    fn heavy_edges(&self, matrix: &Sparse<f64>) -> impl Iterator<Item = Edge> {
        let n = matrix.n();
        let of_columns = self.heaviest.iter().enumerate().filter(|(_, word)| **word > ROW_BITS);
        let of_rows = (0..n).flat_map(move |i| {
            let (columns, values) = matrix.row(i);
            let stride = columns.len().div_ceil(EDGES_TRIED_PER_ROW).max(1);
            (i % stride..columns.len())
                .step_by(stride)
                .filter(move |&at| 2.0 * values[at] * columns.len() as f64 >= n as f64)
                .map(move |at| Edge { ends: [i, n + columns[at] as usize], weight: units(values[at], n) })
        });
        of_columns
            .map(move |(j, word)| Edge { ends: [(word & ROW_BITS) as usize, n + j], weight: word & !ROW_BITS })
            .chain(of_rows)
    }
}

/// Extends the forest by the entries between its trees, heaviest first, and zeroes those too light to carry their
/// flow. Returns the sum of the squared changes.
fn bridge(matrix: &Sparse<f64>, heavy: &[Edge], components: &Components, deficits: &[i128]) -> Option<f64> {
    let (n, tree) = (matrix.n(), &components.labels());
    let between_trees = |i: usize| {
        let (columns, values) = matrix.row(i);
        let crossing = columns.iter().zip(values).filter(move |(j, _)| tree[i] != tree[n + **j as usize]);
        crossing.map(move |(&j, &entry)| Edge { ends: [i, n + j as usize], weight: units(entry, n) })
    };
    let mut bridges: Vec<Edge> = (0..n).into_par_iter().with_min_len(128).flat_map_iter(between_trees).collect();
    bridges.sort_by_key(|edge| std::cmp::Reverse(edge.weight));
    let mut cutoff = 0;
    for _ in 0..ATTEMPTS {
        let (kept, zeroed) = bridges.split_at(bridges.partition_point(|edge| edge.weight > cutoff));
        let (mut components, mut deficits) = (components.clone(), deficits.to_vec());
        for edge in zeroed {
            edge.ends.iter().for_each(|&node| deficits[node] += i128::from(edge.weight));
        }
        let joining = kept.iter().filter(|edge| components.join(edge.ends[0], edge.ends[1]));
        let forest: Vec<Edge> = heavy.iter().chain(joining).copied().collect();
        match push(&forest, deficits) {
            Ok(change) => return Some(change + zeroed.iter().map(|edge| (edge.weight as f64).powi(2)).sum::<f64>()),
            Err(Some(overdrawn)) => cutoff = overdrawn.max(cutoff).saturating_mul(2),
            Err(None) => break,
        }
    }
    None
}

/// Adds each leaf's deficit to its edge, until no edge is left, and returns the sum of the squared changes.
/// Fails with the heaviest edge that went negative, or with nothing if a deficit remains.
fn push(forest: &[Edge], mut deficits: Vec<i128>) -> Result<f64, Option<u64>> {
    // For each node, its number of edges and the XOR of their indices, which at a leaf is the one edge's index.
    let mut incident = vec![(0u32, 0u32); deficits.len()];
    for (index, edge) in forest.iter().enumerate() {
        for node in edge.ends {
            incident[node] = (incident[node].0 + 1, incident[node].1 ^ index as u32);
        }
    }
    let (mut change, mut overdrawn) = (0.0, None);
    for mut leaf in 0..deficits.len() {
        while let (1, index) = incident[leaf] {
            let Edge { ends, weight } = forest[index as usize];
            let parent = ends[0] + ends[1] - leaf;
            let flow = std::mem::take(&mut deficits[leaf]);
            deficits[parent] -= flow;
            if i128::from(weight) + flow < 0 {
                overdrawn = overdrawn.max(Some(weight));
            }
            change += (i64::try_from(flow).map_err(|_| None)? as f64).powi(2);
            incident[leaf].0 = 0;
            incident[parent] = (incident[parent].0 - 1, incident[parent].1 ^ index);
            leaf = parent;
        }
    }
    if overdrawn.is_none() && deficits.iter().all(|&deficit| deficit == 0) { Ok(change) } else { Err(overdrawn) }
}
