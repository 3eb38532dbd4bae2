//! Embeddings and partitions of a graph.

use nalgebra::DMatrix;

use super::{Oracle, Proposed};
use crate::graph::{Frame, Graph};
use crate::matrix::float;
use crate::undecided::{Undecided, require};

/// How far a proposed subspace may lie from the true one.
const TOLERANCE: f64 = 1e-7;

/// Weights are given row by row, and a block of k vectors one vertex after another.
pub trait SpectralSolver: Sync {
    /// Orthonormal eigenvectors of the normalised Laplacian's k smallest eigenvalues.
    fn eigenvectors(&self, weights: &[f64], k: usize) -> Proposed<Vec<f64>>;
    /// An orthonormal basis of (2I − L)^steps·start.
    fn power_method(&self, weights: &[f64], start: &[f64], k: usize, steps: usize) -> Proposed<Vec<f64>>;
    /// Degree-weighted k-means on an embedding.
    fn k_means(&self, weights: &[f64], vectors: &[f64], k: usize) -> Proposed<Vec<usize>>;
}

fn by_vertex(block: &DMatrix<f64>) -> Vec<f64> {
    block.transpose().as_slice().to_vec()
}

impl Oracle<'_> {
    /// The spectral embedding, for a graph with a clear gap after λ_k.
    pub(crate) fn embed(&self, graph: &Graph, k: usize) -> Result<(Frame, DMatrix<f64>), Undecided> {
        let check = |vectors: &Vec<f64>| {
            let frame = Frame::new(graph, k, vectors)?;
            require(float(&frame.distance) <= TOLERANCE, "it is not proved to lie near the bottom eigenvectors")?;
            Ok((frame, DMatrix::from_row_slice(graph.n(), k, vectors)))
        };
        self.ask("embedding", |solvers| solvers.spectral.eigenvectors(&graph.0.to_floats(), k), check)
    }

    /// The power method, from a start whose columns stay independent.
    pub(crate) fn iterate(&self, graph: &Graph, start: &DMatrix<f64>, steps: usize) -> Result<DMatrix<f64>, Undecided> {
        let (n, k) = start.shape();
        let step = DMatrix::<f64>::identity(n, n) * 2.0 - graph.laplacian().to_floats();
        let expected = (0..steps).fold(start.clone().qr().q(), |block, _| (&step * block).qr().q());
        let check = |vectors: &Vec<f64>| {
            require(vectors.len() == n * k, "it has the wrong size")?;
            let block = DMatrix::from_row_slice(n, k, vectors);
            let distance = (&block * block.transpose() - &expected * expected.transpose()).norm();
            require(distance <= TOLERANCE, "it is no orthonormal basis of the iterate").map(|()| block)
        };
        let weights = graph.0.to_floats();
        self.ask("power iterate", |solvers| solvers.spectral.power_method(&weights, &by_vertex(start), k, steps), check)
    }

    /// A partition with one part for each column of the embedding. Claims work out its cost themselves.
    pub(crate) fn k_means(&self, graph: &Graph, embedding: &DMatrix<f64>) -> Result<Vec<usize>, Undecided> {
        let (weights, k) = (graph.0.to_floats(), embedding.ncols());
        let check = |labels: &Vec<usize>| graph.validate_partition(labels, k).map(|()| labels.clone());
        self.ask("partition", |solvers| solvers.spectral.k_means(&weights, &by_vertex(embedding), k), check)
    }
}
