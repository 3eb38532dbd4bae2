//! Pushes deficits along a forest whose nodes are the rows (0..n) and the columns (n..2n), and whose edges are entries.
//!
//! On a forest the changes are forced: a leaf's one edge must make up its whole deficit. Heavy edges are preferred,
//! since they are the least likely to go negative.

use dsverify_checker::float::repair::{Change, rows_per_thread, units};
use dsverify_checker::{Components, MAX_SIZE, Sparse};
use rayon::prelude::*;

/// A column's heaviest entry is kept in one word, with its row in these bits.
const ROW_BITS: u64 = (1 << 26) - 1;
const _: () = assert!(MAX_SIZE as u64 <= ROW_BITS, "every row's number must fit in ROW_BITS");
/// With the columns' heaviest entries, this many from each row nearly always join all that can be joined.
const EDGES_TRIED_PER_ROW: usize = 4;
/// How often the weight below which an edge is zeroed, and not used, may be doubled.
const MAX_CUTOFFS: usize = 16;

#[derive(Clone, Copy)]
struct Edge {
    /// The row's node and the column's.
    ends: [u32; 2],
    /// At most the entry, in integer units.
    weight: u64,
}

impl Edge {
    fn new(row: usize, column: usize, n: usize, weight: u64) -> Self {
        Self { ends: [row as u32, (n + column) as u32], weight }
    }

    /// Adds the edge to a forest, unless it would close a cycle.
    fn joins(&self, trees: &mut Components) -> bool {
        trees.join(self.ends[0] as usize, self.ends[1] as usize)
    }

    fn changed_by(&self, amount: i64, n: usize) -> Change {
        Change { row: self.ends[0], column: self.ends[1] - n as u32, amount }
    }
}

/// Why the deficits could not be pushed along a forest.
enum Obstacle {
    /// Some edges went negative, the heaviest of which has this weight.
    Overdrawn(u64),
    /// Some tree's rows and columns do not lack the same amount.
    Unbalanced,
}

/// Changes to a square matrix's entries that make up these deficits and leave every entry non-negative.
pub fn find_repair(matrix: &Sparse<f64>, deficits: &[i64]) -> Option<Vec<Change>> {
    let mut trees = Components::new(deficits.len());
    let edges = heaviest_of_columns(matrix).chain(typical_of_rows(matrix));
    let heavy: Vec<Edge> = edges.filter(|edge| edge.joins(&mut trees)).collect();
    push(&heavy, deficits.to_vec()).ok().or_else(|| push_across_bridges(matrix, &heavy, &trees, deficits))
}

fn heaviest_of_columns(matrix: &Sparse<f64>) -> impl Iterator<Item = Edge> {
    let (n, height) = (matrix.n(), rows_per_thread(matrix));
    let among_rows = |part: usize| {
        let mut heaviest = vec![0u64; n];
        for i in part * height..n.min((part + 1) * height) {
            let (columns, values) = matrix.row(i);
            for (&j, &entry) in columns.iter().zip(values) {
                heaviest[j as usize] = heaviest[j as usize].max(units(entry, n) & !ROW_BITS | i as u64);
            }
        }
        heaviest
    };
    let parts: Vec<Vec<u64>> = (0..n.div_ceil(height)).into_par_iter().map(among_rows).collect();
    (0..n).filter_map(move |j| {
        let word = parts.iter().map(|part| part[j]).max()?;
        (word > ROW_BITS).then(|| Edge::new((word & ROW_BITS) as usize, j, n, word & !ROW_BITS))
    })
}

/// A few entries of each row, evenly spread, that reach half of the row's mean.
fn typical_of_rows(matrix: &Sparse<f64>) -> impl Iterator<Item = Edge> {
    let n = matrix.n();
    (0..n).flat_map(move |i| {
        let (columns, values) = matrix.row(i);
        let stride = columns.len().div_ceil(EDGES_TRIED_PER_ROW).max(1);
        (i % stride..columns.len())
            .step_by(stride)
            .filter(move |&at| 2.0 * values[at] * columns.len() as f64 >= n as f64)
            .map(move |at| Edge::new(i, columns[at] as usize, n, units(values[at], n)))
    })
}

/// Extends the forest by the entries between its trees, heaviest first, and zeroes those too light to carry their flow.
fn push_across_bridges(
    matrix: &Sparse<f64>,
    heavy: &[Edge],
    trees: &Components,
    deficits: &[i64],
) -> Option<Vec<Change>> {
    let (n, tree) = (matrix.n(), &trees.labels());
    let between_trees = |i: usize| {
        let (columns, values) = matrix.row(i);
        let crossing = columns.iter().zip(values).filter(move |(j, _)| tree[i] != tree[n + **j as usize]);
        crossing.map(move |(&j, &entry)| Edge::new(i, j as usize, n, units(entry, n)))
    };
    let mut bridges: Vec<Edge> = (0..n).into_par_iter().with_min_len(128).flat_map_iter(between_trees).collect();
    bridges.sort_unstable_by_key(|edge| (std::cmp::Reverse(edge.weight), edge.ends));

    let mut cutoff = 0;
    for _ in 0..MAX_CUTOFFS {
        let (kept, zeroed) = bridges.split_at(bridges.partition_point(|edge| edge.weight > cutoff));
        let mut deficits = deficits.to_vec();
        for edge in zeroed {
            edge.ends.iter().for_each(|&node| deficits[node as usize] += edge.weight as i64);
        }
        let mut trees = trees.clone();
        let forest: Vec<Edge> =
            heavy.iter().chain(kept.iter().filter(|edge| edge.joins(&mut trees))).copied().collect();
        match push(&forest, deficits) {
            Ok(mut changes) => {
                changes.extend(zeroed.iter().map(|edge| edge.changed_by(-(edge.weight as i64), n)));
                return Some(changes);
            }
            Err(Obstacle::Overdrawn(weight)) => cutoff = weight.max(cutoff).saturating_mul(2),
            Err(Obstacle::Unbalanced) => break,
        }
    }
    None
}

/// Adds each leaf's deficit to its edge, until no edge is left. The changes come in the order of the edges.
fn push(forest: &[Edge], mut deficits: Vec<i64>) -> Result<Vec<Change>, Obstacle> {
    let n = deficits.len() / 2;
    // For each node, its number of edges and the XOR of their indices, which at a leaf is the one edge's index.
    let mut incident = vec![(0u32, 0u32); deficits.len()];
    for (index, edge) in (0..).zip(forest) {
        for node in edge.ends {
            let (degree, indices) = &mut incident[node as usize];
            *degree += 1;
            *indices ^= index;
        }
    }
    let mut changes: Vec<Change> = forest.iter().map(|edge| edge.changed_by(0, n)).collect();
    let mut overdrawn = None;
    for mut leaf in 0..deficits.len() {
        while let (1, index) = incident[leaf] {
            let Edge { ends, weight } = forest[index as usize];
            let parent = (ends[0] + ends[1]) as usize - leaf;
            let flow = std::mem::take(&mut deficits[leaf]);
            deficits[parent] = deficits[parent].checked_sub(flow).ok_or(Obstacle::Unbalanced)?;
            if weight.checked_add_signed(flow).is_none() {
                overdrawn = overdrawn.max(Some(weight));
            }
            changes[index as usize].amount = flow;
            incident[leaf].0 = 0;
            incident[parent] = (incident[parent].0 - 1, incident[parent].1 ^ index);
            leaf = parent;
        }
    }
    match overdrawn {
        Some(weight) => Err(Obstacle::Overdrawn(weight)),
        None if deficits.iter().any(|&deficit| deficit != 0) => Err(Obstacle::Unbalanced),
        None => Ok(changes),
    }
}
