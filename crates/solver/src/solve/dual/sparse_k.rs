//! A K that is mostly zeros, however it is stored, as a graph of its other entries.

use std::borrow::Cow;

use rayon::prelude::*;

use super::cholesky::scramble;
use super::graph::Graph;
use crate::checker::float::{Strip, slack_of, strips};
use crate::{Affinity, Diagonal, Result, Sparse};

/// A dense K of at least this size is mostly zeros if at most this share of a sample of its entries is not zero.
const LEAST_SIZE: usize = 300;
const NONZERO_SHARE: f64 = 0.03;
const SAMPLED_ENTRIES: u64 = 512;
/// Fewer rows than this are not worth handing to another thread.
const ROWS_PER_TASK: usize = 1024;

pub struct SparseK<'a> {
    /// K as it was given, which is what the checker reads.
    pub affinity: &'a Affinity<'a>,
    stored: Cow<'a, Sparse<f64>>,
}

impl<'a> SparseK<'a> {
    /// There is none for a kernel, or for a dense K with few zeros. Checks K's entries if there is one.
    pub fn of(affinity: &'a Affinity) -> Result<Option<Self>> {
        let n = affinity.n();
        let stored = match (affinity.as_sparse(), affinity.as_dense()) {
            (Some(sparse), _) => Cow::Borrowed(sparse),
            (_, Some(values)) if n >= LEAST_SIZE && is_mostly_zeros(values) => {
                let nonzeros =
                    |i: usize| (0..).zip(values[i * n..][..n].iter().copied()).filter(|entry| entry.1 != 0.0);
                Cow::Owned(Sparse::from_rows([n, n], nonzeros))
            }
            _ => return Ok(None),
        };
        affinity.check_entries()?;
        Ok(Some(Self { affinity, stored }))
    }

    /// The stored entries, as a graph whose floors are zero.
    pub fn graph(&self) -> Graph {
        let sides = if is_symmetric(&self.stored) { 1 } else { 2 };
        self.graph_above(&vec![0.0; sides * self.affinity.n()])
    }

    /// K's stored entries less these floors, one for each node. A diagonal that is not kept counts as unstored.
    pub fn graph_above(&self, floors: &[f64]) -> Graph {
        let (k, n) = (&self.stored, self.affinity.n());
        let column_floors = &floors[floors.len() - n..];
        let is_diagonal_kept = self.affinity.diagonal() == Diagonal::Keep;
        let strip = |rows: std::ops::Range<usize>| {
            let entries = k.parts().0[rows.end] - k.parts().0[rows.start];
            let (mut columns, mut slack) = (Vec::with_capacity(entries), Vec::with_capacity(entries));
            let mut starts = vec![0];
            for i in rows.clone() {
                for (&j, &entry) in
                    k.row(i).0.iter().zip(k.row(i).1).filter(|(j, _)| is_diagonal_kept || **j as usize != i)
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
}

fn is_mostly_zeros(values: &[f64]) -> bool {
    let sample = (0..SAMPLED_ENTRIES).map(|draw| values[(scramble(draw) % values.len() as u64) as usize]);
    // Taking no more than are needed ends the sample at once for an ordinary K.
    sample.filter(|&entry| entry != 0.0).nth((NONZERO_SHARE * SAMPLED_ENTRIES as f64) as usize).is_none()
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
    (0..k.n()).into_par_iter().with_min_len(ROWS_PER_TASK).map(skew_of_row).reduce(|| 0, u64::wrapping_add) == 0
}
