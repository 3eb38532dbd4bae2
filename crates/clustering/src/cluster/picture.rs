//! K and A with their points sorted by cluster, shrunk to a size that a page can show.

use serde::Serialize;

use crate::spectral::{self, Graph, scores};
use crate::{Affinity, Result};

const MAX_SIDE: usize = 120;
/// A cell of a dense K is averaged over at most this many rows, and as many columns.
const SAMPLES: usize = 6;

/// What a page shows of a clustering.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Pictures {
    /// Each picture has this many rows and columns. A cell is the mean of the entries that it covers.
    pub side: usize,
    /// Off the diagonal, which would drown the rest.
    pub k: Vec<f64>,
    /// The same for the graph that was clustered.
    pub a: Vec<f64>,
    /// The smallest eigenvalues of the whole graph's normalised Laplacian.
    pub spectrum: Vec<f64>,
}

impl Pictures {
    pub(super) fn new(
        affinity: &Affinity,
        graph: &Graph,
        labels: &[usize],
        eigenvalues: usize,
        step: &spectral::Options,
    ) -> Result<Self> {
        let (n, side) = (labels.len(), labels.len().min(MAX_SIDE));
        let mut cell_of = vec![0; n];
        scores::members(labels).concat().into_iter().enumerate().for_each(|(rank, i)| cell_of[i] = rank * side / n);
        let cells = scores::members(&cell_of);
        let k = match affinity.as_sparse() {
            Some(matrix) => means(&cells, &cell_of, matrix.entries().map(|(i, j, &k)| (i, j, k))),
            None => {
                let spread = |cell: &Vec<usize>| cell.iter().copied().step_by(cell.len().div_ceil(SAMPLES)).collect();
                let sampled: Vec<Vec<usize>> = cells.iter().map(spread).collect();
                let points = sampled.concat();
                let entries = points.iter().flat_map(|&i| points.iter().map(move |&j| (i, j, affinity.entry(i, j))));
                means(&sampled, &cell_of, entries)
            }
        };
        let spectrum = step.precision.spectrum(graph, 1, eigenvalues, step.seed, &step.monitor)?.values;
        Ok(Self { side, k, a: means(&cells, &cell_of, graph.weights().entries()), spectrum })
    }
}

/// The mean of each cell's entries off the diagonal. A cell that has none takes the least of the others.
fn means(cells: &[Vec<usize>], cell_of: &[usize], entries: impl Iterator<Item = (usize, usize, f64)>) -> Vec<f64> {
    let side = cells.len();
    let mut sums = vec![0.0; side * side];
    entries.filter(|(i, j, _)| i != j).for_each(|(i, j, value)| sums[cell_of[i] * side + cell_of[j]] += value);
    let mean = |at: usize| {
        let (row, column) = (at / side, at % side);
        let count = cells[row].len() * (cells[column].len() - usize::from(row == column));
        (count > 0).then(|| sums[at] / count as f64)
    };
    let least = (0..sums.len()).filter_map(mean).reduce(f64::min).unwrap_or(0.0);
    (0..sums.len()).map(|at| mean(at).unwrap_or(least)).collect()
}
