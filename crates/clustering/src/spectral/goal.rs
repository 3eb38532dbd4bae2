//! Which eigenpairs an iteration seeks, and when it has found them.

use super::block::Block;
use super::product::LANES;

/// At full precision, the residuals of eigenvectors and of eigenvalues alone, relative to the largest eigenvalue sought.
const VECTOR_TOLERANCE: f64 = 1e-6;
const VALUE_TOLERANCE: f64 = 1e-3;
/// For labels, that of an eigenvalue alone. Its error is about the square of this.
const ROUGH_VALUE_TOLERANCE: f64 = 1e-2;

/// How precisely eigenvectors are found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Precision {
    /// Residuals are within 1e-6 of the largest eigenvalue sought.
    #[default]
    Full,
    /// The vectors are right to two or three digits, which is all that labels depend on.
    Labels,
}

/// How many eigenpairs are sought beyond those of the components, and how precisely.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    pub vectors: usize,
    pub values: usize,
    pub precision: Precision,
}

/// What one method of iteration must reach.
pub(super) struct Tolerances {
    /// For labels, the residual of a vector as a share of its value's distance from the block's last. By Davis and
    /// Kahan's theorem, that bounds the share of the vector that belongs to eigenvalues beyond the block.
    pub angle: f64,
    /// The least residual that is ever asked for.
    pub least: f64,
}

/// Approximate eigenpairs of L, in rising order.
pub(super) struct Ritz {
    pub values: Vec<f64>,
    pub residuals: Vec<f64>,
    pub block: Block,
    pub converged: bool,
}

/// A Ritz pair that has not reached its tolerance.
pub(super) struct OpenPair {
    pub column: usize,
    pub value: f64,
    /// The factor by which its residual must still fall.
    pub excess: f64,
}

impl Goal {
    /// The width of a block with `spare` more vectors, and a fifth more again. They keep the others converging.
    pub fn width(self, spare: usize) -> usize {
        let width = self.values + spare + self.values / 5;
        if width <= LANES / 2 { LANES / 2 } else { width.next_multiple_of(LANES) }
    }

    /// The pairs that are not yet found. `ceiling` lies above the spectrum.
    pub fn open_pairs(self, values: &[f64], residuals: &[f64], ceiling: f64, limits: &Tolerances) -> Vec<OpenPair> {
        let scale = values[self.values - 1].min(ceiling - values[0]);
        let last = values[values.len() - 1];
        let tolerance = |c: usize| match (c < self.vectors, self.precision) {
            (true, Precision::Full) => VECTOR_TOLERANCE * scale,
            (true, Precision::Labels) => (VECTOR_TOLERANCE * scale).max(limits.angle * (last - values[c])),
            (false, Precision::Full) => VALUE_TOLERANCE * scale,
            (false, Precision::Labels) => ROUGH_VALUE_TOLERANCE.max(limits.angle) * scale,
        };
        let excess = |column: usize| residuals[column] / tolerance(column).max(limits.least);
        let pairs = (0..self.values).map(|column| OpenPair { column, value: values[column], excess: excess(column) });
        pairs.filter(|pair| pair.excess > 1.0 || pair.excess.is_nan()).collect()
    }
}
