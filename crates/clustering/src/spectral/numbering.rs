//! An order of a graph's vertices in which neighbours lie close in memory. It makes products several times faster on a
//! large graph.

use crate::Sparse;

/// The search fetches this many rows at a time.
const FETCHED_ROWS: usize = 64;
/// With fewer vertices, a block of vectors fits in the cache in any order, and orders are not compared.
const LEAST_COMPARED: usize = 20_000;
/// Two orders are compared on the edges of about this many vertices.
const SAMPLED_VERTICES: usize = 1000;

/// How a graph's vertices are numbered in its Laplacian.
pub(super) struct Numbering {
    /// The vertex of each row.
    pub vertices: Vec<usize>,
    /// The row of each vertex.
    pub rows: Vec<usize>,
    /// The variance of the vertices' distances, in edges, from the first of their component. A step along an edge
    /// changes that distance by at most 1, so L has an eigenvalue below the reciprocal.
    pub depth_variance: f64,
}

impl Numbering {
    /// Each vertex keeps its number.
    pub fn unchanged(n: usize) -> Self {
        Self { vertices: (0..n).collect(), rows: (0..n).collect(), depth_variance: 0.0 }
    }

    /// The order of a breadth-first search, unless the graph's own is better. A search mixes up clusters that touch in
    /// many dimensions, since a few steps lead from any point to all of them.
    pub fn of(weights: &Sparse<f64>) -> Self {
        let searched = Self::by_search(weights);
        if weights.n() >= LEAST_COMPARED && edge_span(weights, |i| i) < edge_span(weights, |i| searched.rows[i]) {
            return Self { depth_variance: searched.depth_variance, ..Self::unchanged(weights.n()) };
        }
        searched
    }

    fn by_search(weights: &Sparse<f64>) -> Self {
        let n = weights.n();
        let mut is_seen = vec![false; n];
        let mut vertices = Vec::with_capacity(n);
        let mut visit = |vertex: usize, vertices: &mut Vec<usize>| {
            if !std::mem::replace(&mut is_seen[vertex], true) {
                vertices.push(vertex);
            }
        };
        let (mut level_sizes, mut squares) = (Vec::new(), 0.0);
        for root in 0..n {
            let first = vertices.len();
            visit(root, &mut vertices);
            let mut level = first..vertices.len();
            while !level.is_empty() {
                for row in level.clone() {
                    if row % FETCHED_ROWS == 0 {
                        fetch(weights, &vertices[row..vertices.len().min(row + FETCHED_ROWS)]);
                    }
                    weights.row(vertices[row]).0.iter().for_each(|&j| visit(j as usize, &mut vertices));
                }
                level_sizes.push(level.len() as f64);
                level = level.end..vertices.len();
            }
            if !level_sizes.is_empty() {
                squares += squared_deviations(&std::mem::take(&mut level_sizes));
            }
        }
        Self { rows: inverse(&vertices), vertices, depth_variance: squares / n as f64 }
    }
}

/// The place of each number in an `order` of 0 to n − 1.
pub(crate) fn inverse(order: &[usize]) -> Vec<usize> {
    let mut places = vec![0; order.len()];
    order.iter().enumerate().for_each(|(place, &i)| places[i] = place);
    places
}

/// Over a sample of the edges, the total number of bits in the distance between the rows of their ends.
fn edge_span(weights: &Sparse<f64>, row_of: impl Fn(usize) -> usize) -> usize {
    let sample = (0..weights.n()).step_by(weights.n().div_ceil(SAMPLED_VERTICES));
    let edges = sample.flat_map(|i| weights.row(i).0.iter().map(move |&j| (i, j as usize)));
    edges.map(|(i, j)| (row_of(i).abs_diff(row_of(j)) + 1).ilog2() as usize).sum()
}

/// Touches the columns of these rows, so that they come from memory together and not one after another.
fn fetch(matrix: &Sparse<f64>, rows: &[usize]) {
    for (columns, _) in rows.iter().map(|&i| matrix.row(i)) {
        std::hint::black_box((columns.first().copied(), columns.last().copied()));
    }
}

/// Σ (depth − mean depth)² over vertices, of which `counts[depth]` lie at each depth.
fn squared_deviations(counts: &[f64]) -> f64 {
    let sum =
        |term: &dyn Fn(f64) -> f64| counts.iter().zip(0..).map(|(count, d)| count * term(f64::from(d))).sum::<f64>();
    let mean = sum(&|depth| depth) / sum(&|_| 1.0);
    sum(&|depth| (depth - mean).powi(2))
}
