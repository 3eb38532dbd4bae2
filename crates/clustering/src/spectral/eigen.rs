//! The bottom of the normalised Laplacian's spectrum.
//!
//! Each component gives the eigenvalue 0, and its eigenvector is written down. The rest come from a dense solver if the
//! graph is small, from `lobpcg` if it is long, and otherwise from `chebyshev`.

use faer::Mat;

use super::block::{Block, symmetric_eigen};
use super::goal::{Goal, Precision, Ritz};
use super::laplacian::{Laplacian, NullSpace};
use super::product::Operator;
use super::{Graph, chebyshev, lobpcg};
use crate::{Error, Monitor, Result, memory};

const ALWAYS_DENSE: usize = 150;
/// Up to this size the dense solver takes over from an iteration that is slow.
const DENSE_FALLBACK: usize = 1500;
const MAX_PRODUCTS: usize = 30_000;
/// A graph is long if the variance of its depth is this many times the width of the block.
const LONG_VARIANCE: f64 = 10.0;
/// Multigrid costs about this many products for each vector of the block. A filter that has used them up gives way to it.
const PRODUCTS_PER_VECTOR: usize = 40;
/// Either iteration holds at most this many blocks.
const BLOCKS: usize = 5;

/// The smallest eigenvalues of a normalised Laplacian.
#[derive(Clone, Debug, PartialEq)]
pub struct Spectrum {
    /// λ_1 ≤ λ_2 ≤ …, each at or above the true one.
    pub values: Vec<f64>,
    /// ‖Lu − λu‖ for each. A true eigenvalue lies that close.
    pub residuals: Vec<f64>,
    /// Orthonormal eigenvectors U of the first values, one vertex after another.
    pub vectors: Vec<f64>,
    /// Whether every residual is within its tolerance.
    pub converged: bool,
}

/// The `values` smallest eigenvalues, or all n if that is fewer, and the eigenvectors of the first `vectors`.
pub fn spectrum(graph: &Graph, vectors: usize, values: usize, seed: u64, monitor: &Monitor) -> Result<Spectrum> {
    Precision::Full.spectrum(graph, vectors, values, seed, monitor)
}

impl Precision {
    /// As [`spectrum`], to this precision.
    pub fn spectrum(
        self,
        graph: &Graph,
        vectors: usize,
        values: usize,
        seed: u64,
        monitor: &Monitor,
    ) -> Result<Spectrum> {
        let n = graph.n();
        super::check_cluster_count(vectors, n)?;
        let values = values.clamp(vectors, n);
        let zeros = if graph.is_regularised() { 0 } else { graph.component_sizes().len().min(values) };
        let goal = Goal { vectors: vectors.saturating_sub(zeros), values: values - zeros, precision: self };
        let width = goal.width(chebyshev::SPARE_VECTORS);
        let is_dense = n <= ALWAYS_DENSE || 3 * width > n - zeros;
        let floats = if is_dense && goal.values > 0 { 4 * n } else { BLOCKS * width + vectors };
        memory::admit(&format!("{vectors} eigenvectors of {n} points"), 8.0 * n as f64 * floats as f64)?;

        let null = NullSpace::of(graph);
        let found = if goal.values == 0 {
            Ritz { values: Vec::new(), residuals: Vec::new(), block: Block::zeros(n, 1), converged: true }
        } else if is_dense {
            solve_densely(graph, &null, goal)?
        } else {
            match iterate(graph, goal, seed, monitor)? {
                found if !found.converged && n <= DENSE_FALLBACK => solve_densely(graph, &null, goal)?,
                found => found,
            }
        };

        let mut embedding = vec![0.0; n * vectors];
        for (i, row) in embedding.chunks_exact_mut(vectors).enumerate() {
            let (of_components, rest) = row.split_at_mut(vectors - goal.vectors);
            if let Some(entry) = of_components.get_mut(null.components[i]) {
                *entry = null.entries[i];
            }
            rest.copy_from_slice(&found.block.row(i)[..goal.vectors]);
        }
        let after_zeros = |rest: Vec<f64>| std::iter::repeat_n(0.0, zeros).chain(rest).take(values).collect();
        Ok(Spectrum {
            vectors: embedding,
            values: after_zeros(found.values.iter().map(|value| value.clamp(0.0, 2.0)).collect()),
            residuals: after_zeros(found.residuals),
            converged: found.converged,
        })
    }
}

/// An orthonormal basis of (2I − L)^steps·start. Both have `width` numbers for one vertex after another.
pub fn power_method(graph: &Graph, start: &[f64], width: usize, steps: usize, monitor: &Monitor) -> Result<Vec<f64>> {
    super::check_cluster_count(width, graph.n())?;
    if start.len() != graph.n() * width {
        return Err(Error::input("the start block must have one row for each vertex"));
    }
    let (laplacian, numbering) = Laplacian::new(graph);
    let mut block = Block { width, values: start.to_vec() }.select(&numbering.vertices);
    block.orthonormalise()?;
    monitor.begin("power method", steps);
    for _ in 0..steps {
        laplacian.multiply(&block.clone(), &mut block, |_, product, row| {
            row.iter_mut().zip(product).for_each(|(x, product)| *x = 2.0 * *x - product);
        });
        block.orthonormalise()?;
        monitor.advance(1)?;
    }
    Ok(block.select(&numbering.rows).values)
}

/// By the iteration that suits the graph, and by the other if that fails.
fn iterate(graph: &Graph, goal: Goal, seed: u64, monitor: &Monitor) -> Result<Ritz> {
    monitor.begin("eigenvectors", 0);
    let (laplacian, numbering) = Laplacian::new(graph);
    let width = goal.width(lobpcg::SPARE_VECTORS);
    let filter = |budget: usize| chebyshev::iterate(&laplacian, goal, budget, seed, monitor);
    let multigrid = || match lobpcg::iterate(&laplacian, goal, seed, monitor) {
        Ok(Ritz { converged: false, .. }) | Err(Error::Unfinished(_)) => filter(MAX_PRODUCTS),
        found => found,
    };
    let found = if graph.n() <= DENSE_FALLBACK {
        filter(2 * graph.n())?
    } else if graph.is_regularised() || laplacian.as_sparse().is_none() {
        filter(MAX_PRODUCTS)?
    } else if numbering.depth_variance > LONG_VARIANCE * width as f64 {
        multigrid()?
    } else {
        Some(filter(PRODUCTS_PER_VECTOR * width)?).filter(|found| found.converged).map_or_else(multigrid, Ok)?
    };
    Ok(Ritz { block: found.block.select(&numbering.rows), ..found })
}

/// Through the top of the spectrum of I − L.
fn solve_densely(graph: &Graph, null: &NullSpace, goal: Goal) -> Result<Ritz> {
    let (n, width) = (graph.n(), goal.values);
    // The components' eigenvalue moves from 1 to −2, below all others.
    let shift =
        |i: usize, j: usize| f64::from(null.components[i] == null.components[j]) * null.entries[i] * null.entries[j];
    let mut matrix = Mat::from_fn(n, n, |i, j| -3.0 * shift(i, j));
    let roots: Vec<f64> = graph.degrees().iter().map(|degree| degree.sqrt()).collect();
    for (i, j, w) in graph.weights().entries() {
        matrix[(i, j)] += w / roots[i] / roots[j];
    }
    let (values, vectors) = symmetric_eigen(matrix.as_ref())?;
    let entries = (0..n * width).map(|at| vectors[(at / width, n - 1 - at % width)]);
    Ok(Ritz {
        values: values.iter().rev().map(|value| 1.0 - value).collect(),
        residuals: vec![4.0 * n as f64 * f64::EPSILON; width],
        block: Block { width, values: entries.collect() },
        converged: true,
    })
}
