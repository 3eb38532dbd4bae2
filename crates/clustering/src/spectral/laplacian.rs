//! The normalised Laplacian L = I − D^(−1/2)·W·D^(−1/2), in the form that the iterative eigensolvers multiply.

use std::ops::Range;

use faer::{Accum, Mat};

use super::Graph;
use super::block::{Block, as_rows, multiply_into, symmetric_form};
use super::numbering::Numbering;
use super::product::Operator;
use super::rows::square_in_parallel;
use crate::{Matrix, Sparse};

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
            Matrix::Sparse(weights) => {
                let numbering = Numbering::of(weights);
                (Entries::Sparse(sparse_entries(weights, &scales, &numbering)), numbering)
            }
            Matrix::Dense(dense) => {
                (Entries::Dense { weights: &dense.values, scales }, Numbering::unchanged(graph.n()))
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

/// The entries of L, with its vertices so numbered.
fn sparse_entries(weights: &Sparse<f64>, scales: &[f64], numbering: &Numbering) -> Sparse<f64> {
    let write_row = |row: usize, entries: &mut Vec<(u32, f64)>| {
        let vertex = numbering.vertices[row];
        let (neighbours, weights) = weights.row(vertex);
        let mut diagonal = f64::from(scales[vertex] > 0.0);
        for (j, weight) in neighbours.iter().map(|&j| j as usize).zip(weights) {
            let entry = -weight * scales[vertex] * scales[j];
            if j == vertex {
                diagonal += entry;
            } else if entry != 0.0 {
                entries.push((numbering.rows[j] as u32, entry));
            }
        }
        entries.push((row as u32, diagonal));
    };
    square_in_parallel(weights.n(), |row| weights.row(numbering.vertices[row]).0.len() + 1, write_row)
}
