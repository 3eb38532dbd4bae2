//! The bottom of the normalised Laplacian's spectrum, through the top of M = I − L.
//!
//! Each component gives the eigenvalue 0, and its eigenvector is written down. The rest come from a dense solver or
//! from Chebyshev-filtered subspace iteration. That moves a whole block of vectors, so it finds every copy of a
//! repeated eigenvalue, as single-vector Lanczos does not.

use faer::Mat;

use super::block::{Block, LANES, Step, symmetric_eigen};
use super::{Graph, random_stream};
use crate::checker::sums::{sum_of_squares, sum_over};
use crate::{Error, Monitor, Result, memory};

const ALWAYS_DENSE: usize = 150;
/// Up to this size the dense solver takes over from an iteration that is slow.
const DENSE_FALLBACK: usize = 1500;
const MAX_PRODUCTS: usize = 30_000;
/// Residuals, relative to the largest eigenvalue sought, for eigenvectors and for eigenvalues alone.
const VECTOR_TOLERANCE: f64 = 1e-6;
const VALUE_TOLERANCE: f64 = 1e-3;
const LEAST_TOLERANCE: f64 = 1e-11;
/// The logarithm of the most that one filter may amplify one eigenvector over another.
const MAX_GROWTH: f64 = 18.0;
/// The logarithm of the least by which a filter lifts the eigenvalues sought above those that it damps.
const LEAST_GROWTH: f64 = 3.0;
const LANCZOS_STEPS: usize = 10;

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
    let (n, operator) = (graph.n(), Operator::new(graph));
    super::check_cluster_count(vectors, n)?;
    let values = values.clamp(vectors, n);
    let zeros = if graph.is_regularised() { 0 } else { graph.component_sizes().len().min(values) };
    let sought = Sought { vectors: vectors.saturating_sub(zeros), values: values - zeros };
    let width = (sought.values + 4 + sought.values / 5).next_multiple_of(LANES);
    let is_dense = n <= ALWAYS_DENSE || 3 * width > n - zeros;
    let floats = if is_dense && sought.values > 0 { 4 * n } else { 5 * width + vectors };
    memory::admit(&format!("{vectors} eigenvectors of {n} points"), 8.0 * n as f64 * floats as f64)?;
    let found = if sought.values == 0 {
        Ritz { values: Vec::new(), residuals: Vec::new(), block: Block::zeros(n, 1), converged: true }
    } else if is_dense {
        operator.solve_densely(sought)?
    } else {
        let budget = if n <= DENSE_FALLBACK { 2 * n } else { MAX_PRODUCTS };
        match operator.iterate(sought, width, budget, seed, monitor)? {
            found if !found.converged && n <= DENSE_FALLBACK => operator.solve_densely(sought)?,
            found => found,
        }
    };
    let entry = |i: usize, column: usize| match column.checked_sub(zeros) {
        Some(column) => found.block.values[i * found.block.width + column],
        None if graph.components()[i] == column => operator.null[i],
        None => 0.0,
    };
    let after_zeros = |rest: Vec<f64>| std::iter::repeat_n(0.0, zeros).chain(rest).take(values).collect();
    Ok(Spectrum {
        vectors: (0..n * vectors).map(|at| entry(at / vectors, at % vectors)).collect(),
        values: after_zeros(found.values.iter().map(|value| (1.0 - value).clamp(0.0, 2.0)).collect()),
        residuals: after_zeros(found.residuals),
        converged: found.converged,
    })
}

/// An orthonormal basis of (2I − L)^steps·start. Both have `width` numbers for one vertex after another.
pub fn power_method(graph: &Graph, start: &[f64], width: usize, steps: usize, monitor: &Monitor) -> Result<Vec<f64>> {
    super::check_cluster_count(width, graph.n())?;
    if start.len() != graph.n() * width {
        return Err(Error::input("the start block must have one row for each vertex"));
    }
    let operator = Operator::new(graph);
    let mut block = Block { width, values: start.to_vec() };
    block.orthonormalise(|_| ())?;
    monitor.begin("power method", steps);
    for _ in 0..steps {
        let product = operator.multiply(&block.with_width(width.next_multiple_of(LANES))).with_width(width);
        block.values.iter_mut().zip(product.values).for_each(|(x, moved)| *x += moved);
        block.orthonormalise(|_| ())?;
        monitor.advance(1)?;
    }
    Ok(block.values)
}

/// How many eigenpairs are sought beyond those of the components.
#[derive(Clone, Copy)]
struct Sought {
    vectors: usize,
    values: usize,
}

/// Approximate eigenpairs of M, largest first.
struct Ritz {
    values: Vec<f64>,
    residuals: Vec<f64>,
    block: Block,
    converged: bool,
}

/// M = D^(−1/2)·W·D^(−1/2), applied as D^(1/2)·P·D^(−1/2) so that W is never copied.
struct Operator<'g> {
    graph: &'g Graph<'g>,
    root_degrees: Vec<f64>,
    /// Each vertex's entry in the unit eigenvector of its component. A regularised graph has no such vector.
    null: Vec<f64>,
}

impl<'g> Operator<'g> {
    fn new(graph: &'g Graph<'g>) -> Self {
        let degrees: Vec<f64> = graph.degrees().iter().map(|&d| if d > 0.0 { d } else { 1.0 }).collect();
        let mut volumes = vec![0.0; graph.component_sizes().len()];
        graph.components().iter().zip(&degrees).for_each(|(&c, d)| volumes[c] += d);
        let entry =
            |(&c, degree): (&usize, &f64)| if graph.is_regularised() { 0.0 } else { (degree / volumes[c]).sqrt() };
        let null = graph.components().iter().zip(&degrees).map(entry).collect();
        Self { graph, root_degrees: degrees.iter().map(|d| d.sqrt()).collect(), null }
    }

    fn multiply(&self, block: &Block) -> Block {
        let (mut x, mut y) = (block.clone(), Block::zeros(block.n(), block.width));
        x.change_rows(|i, x| x / self.root_degrees[i]);
        Step { walk: 1.0, own: 0.0, previous: 0.0 }.apply(self.graph, &x, &mut y);
        y.change_rows(|i, y| y * self.root_degrees[i]);
        y
    }

    /// Removes the components' eigenvectors from every column.
    fn deflate(&self, block: &mut Block) {
        let width = block.width;
        let mut shares = vec![0.0; self.graph.component_sizes().len() * width];
        let vertices = || self.graph.components().iter().zip(&self.null);
        for (row, (&c, null)) in block.values.chunks(width).zip(vertices()) {
            shares[c * width..].iter_mut().zip(row).for_each(|(share, x)| *share += null * x);
        }
        for (row, (&c, null)) in block.values.chunks_mut(width).zip(vertices()) {
            row.iter_mut().zip(&shares[c * width..]).for_each(|(x, share)| *x -= null * share);
        }
    }

    fn solve_densely(&self, sought: Sought) -> Result<Ritz> {
        let (n, components) = (self.graph.n(), self.graph.components());
        // The components' eigenvalue moves from 1 to −2, below all others.
        let shift = |i: usize, j: usize| if components[i] == components[j] { self.null[i] * self.null[j] } else { 0.0 };
        let mut matrix = Mat::from_fn(n, n, |i, j| -3.0 * shift(i, j));
        for (i, j, w) in self.graph.weights().entries() {
            matrix[(i, j)] += w / self.root_degrees[i] / self.root_degrees[j];
        }
        let (values, vectors) = symmetric_eigen(matrix.as_ref())?;
        let width = sought.values;
        let block = Block { width, values: (0..n * width).map(|at| vectors[(at / width, at % width)]).collect() };
        Ok(Ritz { values, residuals: vec![4.0 * n as f64 * f64::EPSILON; width], block, converged: true })
    }

    fn iterate(&self, sought: Sought, width: usize, budget: usize, seed: u64, monitor: &Monitor) -> Result<Ritz> {
        monitor.begin("eigenvectors", 0);
        let mut floor = self.estimate_floor(seed, monitor)?;
        let mut block = Block::gaussian(self.graph.n(), width, &mut random_stream(seed, u64::MAX));
        let (mut longest, mut products) = (8.0, 0);
        loop {
            let mut ritz = self.rayleigh_ritz(block)?;
            let (last, lowest) = (ritz.values[sought.values - 1], ritz.values[width - 1]);
            if lowest < floor {
                floor = -1.0;
            }
            let scale = (1.0 - last).min(ritz.values[0] - floor);
            let tolerance = |c| if c < sought.vectors { VECTOR_TOLERANCE } else { VALUE_TOLERANCE } * scale;
            let excess = |c: usize| ritz.residuals[c] / tolerance(c).max(LEAST_TOLERANCE);
            let open: Vec<(f64, f64)> =
                (0..sought.values).map(|c| (ritz.values[c], excess(c))).filter(|pair| pair.1 > 1.0).collect();
            ritz.converged = open.is_empty();
            if ritz.converged || products >= budget {
                return Ok(ritz);
            }
            // If one eigenvalue fills the block, its lowest Ritz value is too close a cut to damp anything.
            let lift = (1.0 + (LEAST_GROWTH / longest).cosh()) / 2.0;
            let cut = lowest.min(floor + (last - floor) / lift).max(floor + 1e-6);
            let growth = |value: f64| (2.0 * (value - floor) / (cut - floor) - 1.0).max(1.0).acosh();
            let needed = open.iter().map(|&(value, excess)| (4.0 * excess).ln() / growth(value)).fold(1.0, f64::max);
            let degree = needed.min(longest).min(MAX_GROWTH / growth(1.0)).ceil() as usize;
            block = self.filter(ritz.block, floor, cut, degree, monitor)?;
            products += degree + 1;
            longest = (2.0 * longest).min(2000.0);
        }
    }

    /// A number that is very likely below M's spectrum: the least Lanczos Ritz value, less the last residual.
    fn estimate_floor(&self, seed: u64, monitor: &Monitor) -> Result<f64> {
        let mut current = Block::gaussian(self.graph.n(), LANES, &mut random_stream(seed, u64::MAX - 1));
        let mut previous = Block::zeros(self.graph.n(), LANES);
        let mut tridiagonal = Mat::zeros(LANCZOS_STEPS + 1, LANCZOS_STEPS);
        let mut length = sum_of_squares(&current.values).sqrt();
        for step in 0..LANCZOS_STEPS {
            current.change_rows(|_, x| x / length);
            let mut next = self.multiply(&current);
            let own = sum_over(&next.values, &current.values, |a, b| a * b);
            for ((x, current), previous) in next.values.iter_mut().zip(&current.values).zip(&previous.values) {
                *x -= own * current + length * previous;
            }
            length = sum_of_squares(&next.values).sqrt();
            if length < 1e-8 {
                return Ok(-1.0);
            }
            (tridiagonal[(step, step)], tridiagonal[(step + 1, step)]) = (own, length);
            (previous, current) = (current, next);
            monitor.advance(1)?;
        }
        let (values, _) = symmetric_eigen(tridiagonal.subrows(0, LANCZOS_STEPS))?;
        Ok((values[LANCZOS_STEPS - 1] - length / 2.0).max(-1.0))
    }

    fn rayleigh_ritz(&self, mut block: Block) -> Result<Ritz> {
        block.orthonormalise(|block| self.deflate(block))?;
        let product = self.multiply(&block);
        let (values, rotation) = symmetric_eigen(block.inner(&product).as_ref())?;
        let (block, product) = (block.times(&rotation), product.times(&rotation));
        let mut squares = vec![0.0; block.width];
        for (x, y) in block.values.chunks(block.width).zip(product.values.chunks(block.width)) {
            squares.iter_mut().enumerate().for_each(|(c, square)| *square += (y[c] - values[c] * x[c]).powi(2));
        }
        Ok(Ritz { values, residuals: squares.into_iter().map(f64::sqrt).collect(), block, converged: false })
    }

    /// Applies the Chebyshev polynomial that stays within ±1 between `floor` and `cut`, and grows fastest above.
    fn filter(&self, mut current: Block, floor: f64, cut: f64, degree: usize, monitor: &Monitor) -> Result<Block> {
        let (centre, radius) = (floor.midpoint(cut), (cut - floor) / 2.0);
        current.change_rows(|i, x| x / self.root_degrees[i]);
        let mut previous = Block::zeros(current.n(), current.width);
        for step in 0..degree {
            let walk = if step == 0 { 1.0 } else { 2.0 } / radius;
            Step { walk, own: -walk * centre, previous: -1.0 }.apply(self.graph, &current, &mut previous);
            std::mem::swap(&mut current, &mut previous);
            monitor.advance(1)?;
        }
        current.change_rows(|i, x| x * self.root_degrees[i]);
        Ok(current)
    }
}
