//! The active pairs at some duals, and the Newton system on them.
//!
//! With S the 0/1 matrix of active pairs, the Hessian is the signless Laplacian diag(S1) + S. Clusters do not make it
//! ill-conditioned, so a few steps of conjugate gradients mostly solve it. Long chains and grids do, and then an
//! approximate Cholesky factor preconditions it.

use super::cholesky::Cholesky;
use super::graph::{Band, Graph};
use crate::checker::sums::sum_over;
use crate::{Monitor, Result};

/// Factoring costs about as much as this many plain steps, so they are tried first.
const PLAIN_STEPS: usize = 100;
/// Fewer are tried if the last system needed the factor.
const PLAIN_STEPS_WHEN_STIFF: usize = 12;
const MAX_PRECONDITIONED_STEPS: usize = 300;
/// Sums over a row are taken this many terms at a time, so that the additions need not wait for each other.
const UNROLLED: usize = 4;

/// The active neighbours of one band's nodes.
#[derive(Default)]
struct ActiveBand {
    neighbours: Vec<u32>,
    ends: Vec<usize>,
}

/// The listed pairs that are active.
#[derive(Default)]
pub struct ActiveSet {
    bands: Vec<ActiveBand>,
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    sum_over(a, b, |a, b| a * b)
}

impl ActiveSet {
    /// Finds the pairs with slack_ij > x_i + x_j, and each node's sum of that excess.
    pub fn update(&mut self, graph: &Graph, heights: &[f64], sums: &mut [f64]) {
        self.bands.resize_with(graph.bands().count(), ActiveBand::default);
        graph.run(graph.split(sums).zip(&mut self.bands), |((band, sums), active)| active.update(band, heights, sums));
    }

    /// Each node's number of active pairs.
    pub fn degrees(&self) -> impl Iterator<Item = usize> {
        self.bands.iter().flat_map(ActiveBand::lines).map(<[u32]>::len)
    }

    /// Each node's active neighbours.
    fn neighbours<'a>(&'a self, graph: &'a Graph) -> impl Iterator<Item = (usize, &'a [u32])> {
        let of_band = |(band, active): (Band, &'a ActiveBand)| {
            let first = band.first_neighbour;
            active.lines().map(move |line| (first, line))
        };
        graph.bands().zip(&self.bands).flat_map(of_band)
    }
}

/// diag(`diagonal`) + S, and whatever `add_unlisted` adds to a product.
pub struct Hessian<'a, F> {
    pub graph: &'a Graph,
    pub active: &'a ActiveSet,
    pub diagonal: &'a [f64],
    pub add_unlisted: F,
}

/// A solution so far, and what is left of the right side.
struct Estimate {
    solution: Vec<f64>,
    residual: Vec<f64>,
    /// The squared norm of a residual that is small enough.
    goal: f64,
}

impl<F: Fn(&[f64], &mut [f64])> Hessian<'_, F> {
    /// Solves until the residual has shrunk by `accuracy`. `is_stiff` records whether that took a factorisation.
    pub fn solve(&self, right: &[f64], accuracy: f64, is_stiff: &mut bool, monitor: &Monitor) -> Result<Vec<f64>> {
        let goal = accuracy * accuracy * dot(right, right);
        let mut estimate = Estimate { solution: vec![0.0; right.len()], residual: right.to_vec(), goal };
        let inverse: Vec<f64> = self.diagonal.iter().map(|entry| 1.0 / entry).collect();
        let by_diagonal = |residual: &[f64], scaled: &mut [f64]| {
            scaled.iter_mut().zip(residual.iter().zip(&inverse)).for_each(|(z, (r, inverse))| *z = r * inverse);
            sum_over(residual, &inverse, |r, inverse| r * r * inverse)
        };
        let plain_steps = if *is_stiff { PLAIN_STEPS_WHEN_STIFF } else { PLAIN_STEPS };
        *is_stiff = !self.conjugate_gradients(&mut estimate, plain_steps, by_diagonal, monitor)?;
        if *is_stiff {
            let neighbours: Vec<(usize, &[u32])> = self.active.neighbours(self.graph).collect();
            let factor = Cholesky::new(&neighbours, self.diagonal);
            let by_factor = |residual: &[f64], solved: &mut [f64]| {
                factor.solve(residual, solved);
                dot(residual, solved)
            };
            self.conjugate_gradients(&mut estimate, MAX_PRECONDITIONED_STEPS, by_factor, monitor)?;
        }
        Ok(estimate.solution)
    }

    /// Says whether it ended before the steps ran out. `precondition` writes z = M⁻¹r, and returns ⟨r, z⟩.
    fn conjugate_gradients(
        &self,
        Estimate { solution, residual, goal }: &mut Estimate,
        max_steps: usize,
        precondition: impl Fn(&[f64], &mut [f64]) -> f64,
        monitor: &Monitor,
    ) -> Result<bool> {
        let mut direction = vec![0.0; solution.len()];
        let mut product = direction.clone();
        let mut size = precondition(residual, &mut direction);
        for _ in 0..max_steps {
            monitor.poll()?;
            self.multiply(&direction, &mut product);
            let length = size / dot(&direction, &product);
            if !(length > 0.0 && length.is_finite()) {
                return Ok(true);
            }
            solution.iter_mut().zip(&direction).for_each(|(d, p)| *d += length * p);
            residual.iter_mut().zip(&product).for_each(|(r, q)| *r -= length * q);
            if dot(residual, residual) <= *goal {
                return Ok(true);
            }
            let preconditioned = &mut product;
            let previous_size = std::mem::replace(&mut size, precondition(residual, preconditioned));
            let kept = size / previous_size;
            direction.iter_mut().zip(preconditioned.iter()).for_each(|(p, z)| *p = z + kept * *p);
        }
        Ok(false)
    }

    fn multiply(&self, vector: &[f64], product: &mut [f64]) {
        let diagonal = self.diagonal;
        self.graph.run(self.graph.split(product).zip(&self.active.bands), |((band, product), active)| {
            active.multiply(band, diagonal, vector, product);
        });
        (self.add_unlisted)(vector, product);
    }
}

impl ActiveBand {
    fn lines(&self) -> impl Iterator<Item = &[u32]> {
        self.ends.windows(2).map(|ends| &self.neighbours[ends[0]..ends[1]])
    }

    fn update(&mut self, band: Band, heights: &[f64], sums: &mut [f64]) {
        self.neighbours.resize(band.pairs(), 0);
        self.ends.clear();
        self.ends.push(0);
        let others = &heights[band.first_neighbour..];
        let neighbours = &mut self.neighbours[..];
        let mut end = 0;
        for ((node, columns, slack), sum) in band.lines().zip(sums) {
            let own = heights[node];
            // Writing always and advancing sometimes avoids a branch that cannot be predicted.
            let mut excess = |j: u32, slack: f64| {
                let excess = slack - (own + others[j as usize]);
                neighbours[end] = j;
                end += usize::from(excess > 0.0);
                if excess > 0.0 { excess } else { 0.0 }
            };
            let (column_groups, column_rest) = columns.as_chunks::<UNROLLED>();
            let (slack_groups, slack_rest) = slack.as_chunks::<UNROLLED>();
            let mut total = 0.0;
            for (j, s) in column_groups.iter().zip(slack_groups) {
                total += (excess(j[0], s[0]) + excess(j[1], s[1])) + (excess(j[2], s[2]) + excess(j[3], s[3]));
            }
            *sum = column_rest.iter().zip(slack_rest).fold(total, |total, (&j, &s)| total + excess(j, s));
            self.ends.push(end);
        }
    }

    fn multiply(&self, band: Band, diagonal: &[f64], vector: &[f64], product: &mut [f64]) {
        let others = &vector[band.first_neighbour..];
        let at = |j: u32| others[j as usize];
        for (node, (neighbours, product)) in (band.first_node..).zip(self.lines().zip(product)) {
            let (groups, rest) = neighbours.as_chunks::<UNROLLED>();
            let total = groups.iter().fold(0.0, |total, j| total + ((at(j[0]) + at(j[1])) + (at(j[2]) + at(j[3]))));
            *product = rest.iter().fold(total, |total, &j| total + at(j)) + diagonal[node] * vector[node];
        }
    }
}
