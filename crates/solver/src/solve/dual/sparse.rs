//! The path for a sparse K. Newton's method sees the whole problem, in memory that follows K, and A's pairs are listed
//! only once the duals have converged. So the size of the answer is known before it is built or refused.

use dsverify_repair::certify;
use rayon::prelude::*;

use super::capacity;
use super::cholesky::scramble;
use super::graph::{Graph, sides};
use super::newton::{Descent, Iterate, largest};
use super::path::Path;
use super::threshold::{entry_scale, median, rise_to_mass};
use super::unstored::UnstoredZeros;
use crate::checker::float::{Certified, Dual, Strip, slack_of, strips, two_sum};
use crate::{Affinity, Diagonal, Error, Eta, Monitor, Result, Sparse};

/// A solve starts at a t that gives a row about this many active pairs, unless its own t gives more.
const COMFORTABLE_PAIRS: usize = 4;
/// A start takes this share of the mass at which a row would reach its next entry, which may be all of its zeros.
const SHARE_OF_MASS: f64 = 0.5;
/// The masses of this many rows give the typical one.
const SAMPLED_ROWS: usize = 1024;
/// Lifting the duals clear of tied zeros may use up this share of the tolerance.
const LIFTED_SHARE: f64 = 0.03;
/// They are lifted if that leaves this many times fewer pairs, or if memory demands it.
const WORTH_LIFTING: f64 = 4.0;
/// With residuals above this, the duals say nothing of the answer's size.
const TRUSTED_RESIDUAL: f64 = 1e-3;

pub struct SparsePath<'a> {
    affinity: &'a Affinity<'a>,
    monitor: &'a Monitor,
    t: f64,
    iterate: Iterate<UnstoredZeros>,
}

impl<'a> SparsePath<'a> {
    /// A start for t, or for a larger t from which to approach it.
    pub fn for_mass(affinity: &'a Affinity, t: f64, monitor: &'a Monitor) -> Result<Self> {
        let graph = stored_graph(affinity)?;
        let comfortable = typical_mass(&sampled_rows(&graph), |row| row.get(COMFORTABLE_PAIRS).copied());
        Ok(Self::new(affinity, graph, t.max(comfortable), monitor))
    }

    /// A start with about `count` active pairs in a row, and the size of a row's best entry.
    pub fn for_count(affinity: &'a Affinity, count: usize, monitor: &'a Monitor) -> Result<(Self, f64)> {
        let graph = stored_graph(affinity)?;
        let rows = sampled_rows(&graph);
        let scale = entry_scale(rows.iter().map(|row| row.first().copied().unwrap_or(0.0)).collect());
        // Entries that tie become active together.
        let past_ties = |row: &[f64]| row.iter().skip(count).copied().find(|&entry| entry < row[count - 1]);
        let mass = typical_mass(&rows, past_ties);
        Ok((Self::new(affinity, graph, if mass > 0.0 { mass } else { scale }, monitor), scale))
    }

    /// Each node starts at half of the dual that its own entries would give it.
    fn new(affinity: &'a Affinity, graph: Graph, t: f64, monitor: &'a Monitor) -> Self {
        let mut heights = vec![0.0; graph.column_nodes().end];
        graph.run(graph.split(&mut heights), |(band, heights)| {
            band.lines()
                .zip(heights)
                .for_each(|((_, _, entries), height)| *height = rise_to_mass(entries, t).max(0.0) / 2.0);
        });
        let zeros = UnstoredZeros::new(vec![0.0; heights.len()], affinity.diagonal() == Diagonal::Forbid);
        Self { affinity, monitor, t, iterate: Iterate::new(graph, heights, zeros) }
    }

    /// How many pairs would be listed if the duals of each pair rose by `lift` together.
    fn pairs_after(&self, lift: f64) -> f64 {
        let Iterate { graph, unlisted, heights, active, .. } = &self.iterate;
        let total_degree = unlisted.above(lift, graph, heights).total_degree() + active.degrees().sum::<usize>();
        total_degree as f64 / heights.len() as f64 * self.affinity.n() as f64
    }

    /// How far to raise each pair's duals. The optimum can leave vast numbers of zeros just on the edge of being active.
    fn lift(&self, tolerance: f64) -> f64 {
        let degree = self.iterate.active.degrees().sum::<usize>() as f64 / self.iterate.heights.len() as f64;
        let lift = LIFTED_SHARE * tolerance * self.t / degree.max(1.0);
        let n = self.affinity.n();
        let most_unlifted = || (WORTH_LIFTING * self.pairs_after(lift)).min(capacity::max_pairs() as f64);
        let is_worth_it = n > capacity::SMALL && self.pairs_after(-lift) > most_unlifted();
        if is_worth_it { lift } else { 0.0 }
    }
}

impl Path for SparsePath<'_> {
    type Unlisted = UnstoredZeros;

    fn affinity(&self) -> &Affinity<'_> {
        self.affinity
    }

    fn iterate(&self) -> &Iterate<UnstoredZeros> {
        &self.iterate
    }

    fn t(&self) -> f64 {
        self.t
    }

    fn set_t(&mut self, t: f64) {
        self.t = t;
    }

    fn descend(&mut self, precision: f64) -> Result<Descent> {
        self.iterate.descend(self.t, precision, self.monitor)
    }

    /// Every floor moves to its dual, which leaves only that sum's rounding as the height.
    fn raise_floors(&mut self, _highest: f64) -> Result<()> {
        let Iterate { graph, unlisted, heights, .. } = &mut self.iterate;
        for (floor, height) in unlisted.floors.iter_mut().zip(heights) {
            (*floor, *height) = two_sum(*floor, *height);
        }
        *graph = graph_above(self.affinity, &unlisted.floors);
        Ok(())
    }

    fn widen(&mut self) -> Result<()> {
        Ok(())
    }

    /// The duals are shared only if K is symmetric to the last bit.
    fn drop_symmetry(&mut self) -> bool {
        false
    }

    fn certify(&self, eta: Eta, negligible: f64, tolerance: f64) -> Result<Certified> {
        let n = self.affinity.n();
        let lift = self.lift(tolerance);
        if let Err(refusal) = capacity::admit_for_sparse(self.pairs_after(lift), n) {
            let has_converged = largest(&self.iterate.residual) <= TRUSTED_RESIDUAL;
            let unfinished = "the duals did not converge, and their matrix does not fit in memory; try a larger eta";
            return Err(if has_converged { refusal } else { Error::Unfinished(unfinished.into()) });
        }
        let lifted: Vec<f64> = self.iterate.heights.iter().map(|height| height + lift / 2.0).collect();
        let dual = Dual { offset: sides(&self.iterate.unlisted.floors, n), correction: sides(&lifted, n), negligible };
        Ok(certify(self.affinity, eta, &dual.normalised(), capacity::max_pairs_among(n), self.monitor)?)
    }
}

/// K's stored entries, as a graph whose floors are zero.
fn stored_graph(affinity: &Affinity) -> Result<Graph> {
    affinity.check_entries()?;
    let sides = if is_symmetric(stored(affinity)) { 1 } else { 2 };
    Ok(graph_above(affinity, &vec![0.0; sides * affinity.n()]))
}

fn stored<'k>(affinity: &'k Affinity) -> &'k Sparse<f64> {
    affinity.as_sparse().expect("this path is for a sparse K")
}

/// K's stored entries less these floors, one for each node. A diagonal that is not kept counts as unstored.
fn graph_above(affinity: &Affinity, floors: &[f64]) -> Graph {
    let (k, n) = (stored(affinity), affinity.n());
    let column_floors = &floors[floors.len() - n..];
    let is_diagonal_kept = affinity.diagonal() == Diagonal::Keep;
    let strip = |rows: std::ops::Range<usize>| {
        let entries = k.parts().0[rows.end] - k.parts().0[rows.start];
        let (mut columns, mut slack) = (Vec::with_capacity(entries), Vec::with_capacity(entries));
        let mut starts = vec![0];
        for i in rows.clone() {
            for (&j, &entry) in k.row(i).0.iter().zip(k.row(i).1).filter(|(j, _)| is_diagonal_kept || **j as usize != i)
            {
                columns.push(j);
                slack.push(slack_of(entry, floors[i], column_floors[j as usize]));
            }
            starts.push(columns.len());
        }
        Strip { first_row: rows.start, slack: Sparse::from_sorted(n, starts, columns, slack) }
    };
    let by_rows = strips(n).into_par_iter().map(strip).collect::<Vec<_>>().into();
    if floors.len() > n { Graph::bipartite(by_rows) } else { Graph::symmetric(by_rows) }
}

/// Whether the hashes of the entries above the diagonal add up to those below it. It reads K once, in order.
fn is_symmetric(k: &Sparse<f64>) -> bool {
    let skew_of_row = |i: usize| {
        k.row(i).0.iter().zip(k.row(i).1).fold(0u64, |skew, (&j, entry)| {
            let (i, j) = (i as u64, u64::from(j));
            let hash = scramble(scramble(i.min(j) << 32 | i.max(j)) ^ entry.to_bits());
            skew.wrapping_add(hash.wrapping_mul(i.cmp(&j) as i64 as u64))
        })
    };
    (0..k.n()).into_par_iter().with_min_len(SAMPLED_ROWS).map(skew_of_row).reduce(|| 0, u64::wrapping_add) == 0
}

/// The positive entries of evenly spread nodes, each by falling size.
fn sampled_rows(graph: &Graph) -> Vec<Vec<f64>> {
    let stride = graph.column_nodes().end.div_ceil(SAMPLED_ROWS);
    let sorted = |(_, _, entries): (usize, &[u32], &[f64])| {
        let mut positive: Vec<f64> = entries.iter().copied().filter(|&entry| entry > 0.0).collect();
        positive.sort_unstable_by(|a, b| b.total_cmp(a));
        positive
    };
    graph.bands().flat_map(|band| band.lines()).step_by(stride).map(sorted).collect()
}

/// A share of the median mass of a row's entries above its `next` entry, or else above its zeros.
fn typical_mass(rows: &[Vec<f64>], next: impl Fn(&[f64]) -> Option<f64>) -> f64 {
    let mass = |row: &Vec<f64>| {
        let next = next(row).unwrap_or(0.0);
        row.iter().map(|entry| (entry - next).max(0.0)).sum()
    };
    SHARE_OF_MASS * median(rows.iter().filter(|row| !row.is_empty()).map(mass).collect()).unwrap_or(0.0)
}
