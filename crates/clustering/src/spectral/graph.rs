//! An undirected graph with non-negative weights.

use super::weights_of;
use crate::Matrix;
use crate::checker::Components;
use crate::{Affinity, Error, Monitor, Result};

/// A dense matrix with a smaller share of non-zero entries is faster to multiply as a sparse one.
const SPARSE_SHARE: f64 = 0.1;

#[derive(Clone, Debug)]
pub struct Graph<'a> {
    weights: Matrix<'a>,
    degrees: Vec<f64>,
    components: Vec<usize>,
    component_sizes: Vec<usize>,
    symmetrised: bool,
}

impl<'a> Graph<'a> {
    /// Takes a matrix that is not symmetric as (W + Wᵀ)/2, and refuses negative weights.
    pub fn new(weights: impl Into<Matrix<'a>>) -> Result<Self> {
        let mut weights: Matrix = weights.into();
        let (n, mut nonzeros) = (weights.n(), 0);
        let mut components = Components::new(n);
        for (i, j, w) in weights.entries() {
            if !(0.0..f64::INFINITY).contains(&w) {
                return Err(Error::Input(format!(
                    "the weight in row {i}, column {j} (counting from 0) is {w}, and the spectral step takes no \
                     negative weights; the l2 projection removes them"
                )));
            }
            nonzeros += 1;
            if components.count() > 1 {
                components.join(i, j);
            }
        }
        if matches!(weights, Matrix::Dense(_)) && (nonzeros as f64) < SPARSE_SHARE * (n as f64).powi(2) {
            weights = Matrix::sparse_from_rows([n, n], |i| weights.row(i));
        }
        let symmetrised = !weights.is_symmetric();
        if symmetrised {
            weights = weights.symmetric_part();
        }
        let components = components.labels();
        let component_sizes = super::scores::sizes(&components);
        Ok(Self { degrees: weights.row_sums(), weights, components, component_sizes, symmetrised })
    }

    /// The graph of K itself. A kernel's matrix is formed.
    pub fn of(affinity: &'a Affinity, monitor: &Monitor) -> Result<Self> {
        Self::new(weights_of(affinity, monitor)?)
    }

    pub fn n(&self) -> usize {
        self.degrees.len()
    }

    pub fn weights(&self) -> &Matrix<'a> {
        &self.weights
    }

    /// Row sums, loops included.
    pub fn degrees(&self) -> &[f64] {
        &self.degrees
    }

    /// Each vertex's component, numbered in order of first appearance. A vertex without edges is a component.
    pub fn components(&self) -> &[usize] {
        &self.components
    }

    pub fn component_sizes(&self) -> &[usize] {
        &self.component_sizes
    }

    /// Whether the matrix given differed from its transpose.
    pub fn was_symmetrised(&self) -> bool {
        self.symmetrised
    }

    /// φ(S) = cut(S)/μ(S) for each cluster, where the volume μ is the sum of degrees. A cluster without edges has 0.
    pub fn conductances(&self, labels: &[usize]) -> Vec<f64> {
        let mut sums = vec![(0.0, 0.0); super::scores::sizes(labels).len()];
        for (i, &label) in labels.iter().enumerate() {
            sums[label].0 += self.weights.row(i).filter(|&(j, _)| labels[j] != label).map(|(_, w)| w).sum::<f64>();
            sums[label].1 += self.degrees[i];
        }
        sums.into_iter().map(|(cut, volume)| if cut > 0.0 { cut / volume } else { 0.0 }).collect()
    }
}
