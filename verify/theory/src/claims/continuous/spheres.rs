//! Two subspaces of dimension 1, 2 or 3 under quadrature, with the kernel |⟨y, z⟩|.
//!
//! Evenly spread nodes of equal weight turn the continuous problem into a finite one, which a solver answers without
//! knowing ρ_d. Its thresholds differ a little from the limit's, so claims keep [`MARGIN`] away from them.

use std::f64::consts::{GOLDEN_RATIO, PI, TAU};

use dsverify_checker::affinity::{Kernel, Similarity};
use dsverify_checker::{Affinity, Diagonal, Sparse};
use serde::{Deserialize, Serialize};

use crate::claim::{Draw, Instance, Undecided, require};
use crate::rho::Rho;
use crate::solvers::{Oracle, Route};

/// In units of the kernel. The notes of the claims state it.
pub const MARGIN: f64 = 0.02;
/// Entries of A up to this size count as zero. The proved error is smaller.
const NEGLIGIBLE: f64 = 1e-5;
const NODES: std::ops::RangeInclusive<usize> = 80..=200;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Spheres {
    dimensions: [usize; 2],
    /// The weights π are proportional to these.
    nodes: [usize; 2],
    /// Of the smallest principal angle. The second angle has half this cosine, and the third is a right angle.
    pub cosine: f64,
    eta: f64,
}

/// Wrong ways to compute α_l = ρ_d⁻¹(η/π_l).
#[derive(Clone, Copy, PartialEq)]
pub enum Mutant {
    NoWeights,
    DoubleEta,
    LowerDimension,
    HigherDimension,
}

pub const NO_WEIGHTS: (Mutant, &str) = (Mutant::NoWeights, r"$\eta$ stands for $\eta/\pi_l$");
pub const DOUBLE_ETA: (Mutant, &str) = (Mutant::DoubleEta, r"$2\eta$ stands for $\eta$");
pub const LOWER_DIMENSION: (Mutant, &str) = (Mutant::LowerDimension, "Each dimension above 1 counts as one less");
pub const HIGHER_DIMENSION: (Mutant, &str) = (Mutant::HigherDimension, "Each dimension counts as one more");

/// The projection on the nodes.
pub struct Solved {
    kernel: Kernel,
    a: Sparse<f64>,
    /// The number of nodes of the first subspace, which come first.
    split: usize,
}

impl Spheres {
    /// Puts the cosine at one of these offsets from the threshold of Theorem 3.5, where that is possible.
    pub fn draw(draw: &mut Draw, offsets: &[f64]) -> Self {
        let (dimensions, nodes) = ([(); 2].map(|()| draw.size(1..=3)), [(); 2].map(|()| draw.size(NODES)));
        let spheres = Self { dimensions, nodes, cosine: 0.0, eta: draw.real(0.02..=0.12) };
        let threshold = spheres.threshold(None).unwrap_or_default();
        // A line at cosine 1 would lie inside the other subspace.
        let largest = if dimensions.contains(&1) { 0.999 } else { 1.0 };
        Self { cosine: (threshold + draw.pick(offsets)).clamp(0.0, largest), ..spheres }
    }

    /// α_l for each subspace.
    pub fn duals(&self, mutant: Option<Mutant>) -> Result<[f64; 2], Undecided> {
        let dual = |l: usize| {
            let (d, y) = (self.dimensions[l], self.eta * (self.nodes[0] + self.nodes[1]) as f64 / self.nodes[l] as f64);
            let (d, y) = match mutant {
                Some(Mutant::NoWeights) => (d, self.eta),
                Some(Mutant::DoubleEta) => (d, 2.0 * y),
                Some(Mutant::LowerDimension) => (d.max(2) - 1, y),
                Some(Mutant::HigherDimension) => (d + 1, y),
                None => (d, y),
            };
            Rho::new(d as u64)?.inverse(y).map(|point| point.alpha)
        };
        Ok([dual(0)?, dual(1)?])
    }

    /// α_p + α_q, the largest cosine that Theorem 3.5 allows.
    pub fn threshold(&self, mutant: Option<Mutant>) -> Result<f64, Undecided> {
        Ok(self.duals(mutant)?.iter().sum())
    }

    pub fn solve(&self, oracle: &Oracle) -> Result<Solved, Undecided> {
        let cosines = [self.cosine, self.cosine / 2.0, 0.0];
        let place = |tilt: [f64; 3], node: [f64; 3]| {
            let along = (0..3).map(move |axis| node[axis] * tilt[axis]);
            along.chain((0..3).map(move |axis| node[axis] * (1.0 - tilt[axis] * tilt[axis]).sqrt()))
        };
        let subspace =
            |(l, tilt)| half_sphere(self.dimensions[l], self.nodes[l]).flat_map(move |node| place(tilt, node));
        let points = [(0, [1.0; 3]), (1, cosines)].into_iter().flat_map(subspace).collect();
        let kernel = Kernel::new(Similarity::AbsInner, 6, points);
        let certified =
            oracle.approximate(&Affinity::kernel(kernel.clone(), Diagonal::Keep)?, self.eta, Route::Dual)?;
        Ok(Solved { kernel, a: certified.into_matrix(), split: self.nodes[0] })
    }
}

impl Solved {
    pub fn is_subspace_preserving(&self) -> bool {
        self.a.entries().all(|(i, j, &entry)| entry <= NEGLIGIBLE || (i < self.split) == (j < self.split))
    }

    /// For each pair of nodes in one subspace: by how much their kernel exceeds 2α_l, and whether A joins them.
    pub fn pairs_inside(&self, duals: [f64; 2]) -> impl Iterator<Item = (f64, bool)> {
        [0..self.split, self.split..self.a.n()].into_iter().zip(duals).flat_map(move |(nodes, alpha)| {
            let pair =
                move |i, j| (self.kernel.entry(i, j) - 2.0 * alpha, self.a.get(i, j).is_some_and(|&a| a > NEGLIGIBLE));
            nodes.clone().flat_map(move |i| (i..nodes.end).map(move |j| pair(i, j)))
        })
    }
}

impl Instance for Spheres {
    fn validate(&self) -> Result<(), String> {
        require(self.dimensions.iter().all(|d| (1..=3).contains(d)), "the dimensions must be 1, 2 or 3")?;
        require(self.nodes.iter().all(|count| NODES.contains(count)), format!("the nodes must number {NODES:?}"))?;
        require((0.0..=1.0).contains(&self.cosine) && self.eta > 0.0, "the cosine or eta is out of range")
    }
}

/// Nodes of equal weight, one from each pair ±z of the unit sphere in R^d, for d ≤ 3. The first lies at or beside e₁.
pub fn half_sphere(dimension: usize, count: usize) -> impl Iterator<Item = [f64; 3]> + Clone {
    (0..count).map(move |i| {
        let (i, count) = (i as f64, count as f64);
        match dimension {
            1 => [1.0, 0.0, 0.0],
            2 => [(PI * i / count).cos(), (PI * i / count).sin(), 0.0],
            _ => {
                // A Fibonacci lattice: equal steps in height cut equal areas.
                let (height, turn) = (1.0 - (i + 0.5) / count, TAU * i / GOLDEN_RATIO);
                let radius = (1.0 - height * height).sqrt();
                [height, radius * turn.cos(), radius * turn.sin()]
            }
        }
    })
}
