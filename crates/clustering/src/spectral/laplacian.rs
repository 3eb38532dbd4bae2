//! The normalised Laplacian L = I − D^(−1/2)·W·D^(−1/2), in the form that the iterative eigensolvers multiply.

use std::ops::Range;

use faer::{Accum, Mat};

use super::Graph;
use super::block::{Block, as_rows, multiply_into, symmetric_form};
use super::product::{Operator, RowBuilder};
use crate::{Matrix, Sparse};

/// The search fetches this many rows at a time.
const FETCHED_ROWS: usize = 64;

/// L, with its null space. A vertex without edges has a row of zeros.
pub(super) struct Laplacian<'g> {
    pub entries: Entries<'g>,
    pub null: NullSpace,
}

pub(super) enum Entries<'g> {
    /// Those of L itself.
    Sparse(Sparse<f64>),
    /// A dense W is not copied. Each vertex has the scale 1/√degree, or 0 if it has no edges.
    Dense { weights: &'g [f64], scales: Vec<f64> },
}

/// One unit eigenvector for each component, of the eigenvalue 0.
pub(super) struct NullSpace {
    /// Each vertex's component.
    pub components: Vec<usize>,
    /// Each vertex's entry in the eigenvector of its component. A regularised graph has no such vector, and zeros here.
    pub entries: Vec<f64>,
    /// A number above every component's.
    pub count: usize,
}

/// How a graph's vertices are numbered in its [`Laplacian`].
pub(super) struct Numbering {
    /// The vertex of each row.
    pub vertices: Vec<usize>,
    /// The row of each vertex.
    pub rows: Vec<usize>,
    /// The variance of the vertices' distances, in edges, from the first of their component. A step along an edge
    /// changes that distance by at most 1, so L has an eigenvalue below the reciprocal.
    pub depth_variance: f64,
}

impl NullSpace {
    pub fn of(graph: &Graph) -> Self {
        let degrees = || graph.degrees().iter().map(|&degree| if degree > 0.0 { degree } else { 1.0 });
        let mut volumes = vec![0.0; graph.component_sizes().len()];
        graph.components().iter().zip(degrees()).for_each(|(&c, degree)| volumes[c] += degree);
        let entry =
            |(&c, degree): (&usize, f64)| if graph.is_regularised() { 0.0 } else { (degree / volumes[c]).sqrt() };
        let entries = graph.components().iter().zip(degrees()).map(entry).collect();
        Self { components: graph.components().to_vec(), entries, count: volumes.len() }
    }

    /// Removes these eigenvectors from every column.
    pub fn deflate(&self, block: &mut Block) {
        let width = block.width;
        let mut shares = vec![0.0; self.count * width];
        let vertices = || self.components.iter().zip(&self.entries);
        for (row, (&c, null)) in block.values.chunks_exact(width).zip(vertices()) {
            shares[c * width..].iter_mut().zip(row).for_each(|(share, x)| *share += null * x);
        }
        for (row, (&c, null)) in block.values.chunks_exact_mut(width).zip(vertices()) {
            row.iter_mut().zip(&shares[c * width..]).for_each(|(x, share)| *x -= null * share);
        }
    }
}

impl<'g> Laplacian<'g> {
    pub fn new(graph: &'g Graph) -> (Self, Numbering) {
        let scale = |&degree: &f64| if degree > 0.0 { 1.0 / degree.sqrt() } else { 0.0 };
        let scales: Vec<f64> = graph.degrees().iter().map(scale).collect();
        let (entries, numbering) = match graph.weights() {
            Matrix::Sparse(weights) => in_search_order(weights, &scales),
            Matrix::Dense(dense) => {
                let same = || (0..graph.n()).collect();
                let numbering = Numbering { vertices: same(), rows: same(), depth_variance: 0.0 };
                (Entries::Dense { weights: &dense.values, scales }, numbering)
            }
        };
        let null = NullSpace::of(graph);
        let null = NullSpace {
            components: numbering.vertices.iter().map(|&vertex| null.components[vertex]).collect(),
            entries: numbering.vertices.iter().map(|&vertex| null.entries[vertex]).collect(),
            count: null.count,
        };
        (Self { entries, null }, numbering)
    }

    pub fn n(&self) -> usize {
        self.null.entries.len()
    }

    pub fn as_sparse(&self) -> Option<&Sparse<f64>> {
        if let Entries::Sparse(matrix) = &self.entries { Some(matrix) } else { None }
    }

    /// ZᵀLZ, where Z is these blocks side by side.
    pub fn form(&self, blocks: &[&Block]) -> Mat<f64> {
        symmetric_form(blocks, |block, rows, out| self.multiply_rows(block, rows, out))
    }

    /// Writes Lx − θx to `out` for each column x and its value θ, and returns their lengths.
    pub fn residuals(&self, block: &Block, values: &[f64], out: &mut Block) -> Vec<f64> {
        self.multiply(block, out, |i, product, out| {
            for (((out, product), x), value) in out.iter_mut().zip(product).zip(block.row(i)).zip(values) {
                *out = product - value * x;
            }
        });
        out.lengths()
    }
}

impl Operator for Laplacian<'_> {
    fn multiply_rows(&self, x: &Block, rows: Range<usize>, out: &mut [f64]) {
        let (weights, scales) = match &self.entries {
            Entries::Sparse(matrix) => return matrix.multiply_rows(x, rows, out),
            Entries::Dense { weights, scales } => (weights, scales),
        };
        let (n, width) = (self.n(), x.width);
        let mut scaled = x.values.clone();
        scaled.chunks_exact_mut(width).zip(scales).for_each(|(row, scale)| row.iter_mut().for_each(|x| *x *= scale));
        let weights = as_rows(&weights[rows.start * n..rows.end * n], n);
        multiply_into(out, Accum::Replace, weights, as_rows(&scaled, width));
        for (i, out) in rows.zip(out.chunks_exact_mut(width)) {
            let own = f64::from(scales[i] > 0.0);
            out.iter_mut().zip(x.row(i)).for_each(|(out, x)| *out = own * x - scales[i] * *out);
        }
    }
}

/// L with its vertices in the order of a breadth-first search. Neighbours then lie close in memory, which makes products
/// several times faster on a large graph.
fn in_search_order(weights: &Sparse<f64>, scales: &[f64]) -> (Entries<'static>, Numbering) {
    const UNSEEN: u32 = u32::MAX;
    let n = weights.n();
    let mut matrix = RowBuilder::with_capacity(weights.nonzeros() + n);
    let mut row_of = vec![UNSEEN; n];
    // Each row's vertex, and its scale.
    let mut found: Vec<(usize, f64)> = Vec::with_capacity(n);
    let mut place = |vertex: usize, found: &mut Vec<(usize, f64)>| {
        if row_of[vertex] == UNSEEN {
            row_of[vertex] = found.len() as u32;
            found.push((vertex, scales[vertex]));
        }
        row_of[vertex]
    };
    let (mut entries, mut level_sizes, mut squares) = (Vec::new(), Vec::new(), 0.0);
    for root in 0..n {
        let first = found.len();
        place(root, &mut found);
        let mut level = first..found.len();
        while !level.is_empty() {
            for row in level.clone() {
                if row % FETCHED_ROWS == 0 {
                    fetch(weights, found[row..].iter().take(FETCHED_ROWS).map(|pair| pair.0));
                }
                let (vertex, scale) = found[row];
                let (neighbours, weights) = weights.row(vertex);
                let mut diagonal = f64::from(scale > 0.0);
                for (&j, weight) in neighbours.iter().zip(weights) {
                    let column = place(j as usize, &mut found);
                    let entry = -weight * scale * found[column as usize].1;
                    if j as usize == vertex {
                        diagonal += entry;
                    } else if entry != 0.0 {
                        entries.push((column, entry));
                    }
                }
                entries.push((row as u32, diagonal));
                matrix.push(&mut entries);
            }
            level_sizes.push(level.len() as f64);
            level = level.end..found.len();
        }
        if !level_sizes.is_empty() {
            squares += squared_deviations(&std::mem::take(&mut level_sizes));
        }
    }
    let numbering = Numbering {
        vertices: found.into_iter().map(|pair| pair.0).collect(),
        rows: row_of.into_iter().map(|row| row as usize).collect(),
        depth_variance: squares / n as f64,
    };
    (Entries::Sparse(matrix.finish(n)), numbering)
}

/// Touches these rows, so that they come from memory together and not one after another.
fn fetch(matrix: &Sparse<f64>, rows: impl Iterator<Item = usize>) {
    for (columns, values) in rows.map(|i| matrix.row(i)) {
        let ends = (columns.first().copied(), columns.last().copied(), values.first().copied(), values.last().copied());
        std::hint::black_box((ends, values.get(values.len() / 2).copied()));
    }
}

/// Σ (depth − mean depth)² over vertices, of which `counts[depth]` lie at each depth.
fn squared_deviations(counts: &[f64]) -> f64 {
    let sum =
        |term: &dyn Fn(f64) -> f64| counts.iter().zip(0..).map(|(count, d)| count * term(f64::from(d))).sum::<f64>();
    let mean = sum(&|depth| depth) / sum(&|_| 1.0);
    sum(&|depth| (depth - mean).powi(2))
}
