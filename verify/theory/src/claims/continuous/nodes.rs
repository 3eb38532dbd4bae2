//! Quadrature on the unit sphere of R^d: evenly spread nodes of equal weight, one from each pair ±z.

use std::f64::consts::{GOLDEN_RATIO, PI, TAU};
use std::ops::RangeInclusive;
use std::sync::OnceLock;

use nalgebra::{DMatrix, DVector};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rand_distr::{Distribution, StandardNormal};

/// Up to this dimension a formula places the nodes.
pub const LATTICE_DIMENSION: usize = 3;
/// The numbers of nodes that a claim may ask of a formula.
const LATTICE_COUNTS: RangeInclusive<usize> = 80..=320;
/// The dimensions of the paper's Figure 4 that have no such formula. Their nodes are spread by repulsion.
pub const REPELLED_DIMENSIONS: [usize; 2] = [5, 10];
/// Each set of repelled nodes is computed once, so there are few sizes.
pub const REPELLED_COUNTS: [usize; 3] = [160, 240, 320];
/// After this many steps the nodes' duals no longer come closer to the limit's.
const REPULSION_STEPS: usize = 100;
/// The share of the net force, relative to its radial part, by which a node moves in one step.
const REPULSION_RATE: f64 = 0.2;

/// Whether [`nodes`] has a set of this size.
pub fn is_available(dimension: usize, count: usize) -> bool {
    match dimension {
        1..=LATTICE_DIMENSION => LATTICE_COUNTS.contains(&count),
        _ => REPELLED_DIMENSIONS.contains(&dimension) && REPELLED_COUNTS.contains(&count),
    }
}

/// One node in each column. The first lies at or beside e₁. Panics unless the set [`is_available`].
pub fn nodes(dimension: usize, count: usize) -> DMatrix<f64> {
    static REPELLED: [[OnceLock<DMatrix<f64>>; 3]; 2] = [const { [const { OnceLock::new() }; 3] }; 2];
    if dimension <= LATTICE_DIMENSION {
        let coordinates = lattice(dimension, count).flat_map(|node| node.into_iter().take(dimension));
        return DMatrix::from_iterator(dimension, count, coordinates);
    }
    let place = |list: &[usize], value| list.iter().position(|&listed| listed == value).expect("the set is available");
    let cached = &REPELLED[place(&REPELLED_DIMENSIONS, dimension)][place(&REPELLED_COUNTS, count)];
    cached.get_or_init(|| repelled(dimension, count)).clone()
}

/// The nodes for d ≤ 3, padded with zeros to three coordinates.
pub fn lattice(dimension: usize, count: usize) -> impl Iterator<Item = [f64; 3]> + Clone {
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

/// Descends Σ⟨x_i, x_j⟩⁶ from a random start. A set that attains the bound for this potential integrates even
/// polynomials up to degree 6 exactly, so nothing here depends on the kernel or on ρ_d.
fn repelled(dimension: usize, count: usize) -> DMatrix<f64> {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let mut nodes = DMatrix::from_fn(dimension, count, |_, _| StandardNormal.sample(&mut rng));
    nodes.column_iter_mut().for_each(|mut node| _ = node.normalize_mut());
    for _ in 0..REPULSION_STEPS {
        let mut weights = (nodes.transpose() * &nodes).map(|cosine: f64| cosine.powi(5));
        weights.fill_diagonal(0.0);
        let forces = &nodes * weights;
        for (mut node, force) in nodes.column_iter_mut().zip(forces.column_iter()) {
            let tangent = force / force.dot(&node) - &node;
            node -= tangent * REPULSION_RATE;
            node.normalize_mut();
        }
    }
    with_first_at_pole(nodes)
}

/// Applies the reflection that swaps the first node with e₁.
fn with_first_at_pole(nodes: DMatrix<f64>) -> DMatrix<f64> {
    let pole = DVector::from_fn(nodes.nrows(), |axis, _| f64::from(axis == 0));
    let normal = (nodes.column(0) - pole).normalize();
    &nodes - 2.0 * &normal * (normal.transpose() * &nodes)
}
