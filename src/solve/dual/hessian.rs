//! The active pairs at some duals, and the Newton system on them.
//!
//! With S the 0/1 matrix of active pairs, the Hessian is the signless Laplacian diag(S1) + S. Clusters do not make it
//! ill-conditioned, so a few steps of conjugate gradients solve it.

use super::graph::{Band, Graph};
use crate::checker::sums::sum_over;
use crate::{Monitor, Result};

const MAX_CG_STEPS: usize = 2000;

/// The active neighbours of one band's nodes.
#[derive(Default)]
struct ActiveBand {
    neighbours: Vec<u32>,
    ends: Vec<usize>,
}

#[derive(Default)]
pub struct ActiveSet {
    bands: Vec<ActiveBand>,
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    sum_over(a, b, |a, b| a * b)
}

impl ActiveSet {
    /// Finds the pairs with slack_ij > x_i + x_j, and each node's sum of that excess.
    pub fn update(&mut self, graph: &Graph, x: &[f64], sums: &mut [f64]) {
        self.bands.resize_with(graph.bands().count(), ActiveBand::default);
        graph.run(graph.split(sums).zip(&mut self.bands), |((band, sums), active)| active.update(band, x, sums));
    }

    /// Each node's number of active pairs.
    pub fn degrees(&self) -> impl Iterator<Item = usize> {
        self.bands.iter().flat_map(ActiveBand::lines).map(<[u32]>::len)
    }

    /// Solves (diag(`diagonal`) + S)·d = b, until the residual has shrunk by `accuracy`.
    pub fn solve(
        &self,
        graph: &Graph,
        diagonal: &[f64],
        b: &[f64],
        accuracy: f64,
        monitor: &Monitor,
    ) -> Result<Vec<f64>> {
        let inverse: Vec<f64> = diagonal.iter().map(|entry| 1.0 / entry).collect();
        let weighted = |r: &[f64]| sum_over(r, &inverse, |r, inverse| r * r * inverse);
        let (mut d, mut product, mut r) = (vec![0.0; b.len()], vec![0.0; b.len()], b.to_vec());
        let mut p: Vec<f64> = r.iter().zip(&inverse).map(|(r, inverse)| r * inverse).collect();
        let mut size = weighted(&r);
        let goal = accuracy * accuracy * dot(b, b);
        for _ in 0..MAX_CG_STEPS {
            monitor.poll()?;
            graph.run(graph.split(&mut product).zip(&self.bands), |((band, product), active)| {
                active.multiply(band, diagonal, &p, product);
            });
            let step = size / dot(&p, &product);
            if !(step > 0.0 && step.is_finite()) {
                break;
            }
            d.iter_mut().zip(&p).for_each(|(d, p)| *d += step * p);
            r.iter_mut().zip(&product).for_each(|(r, q)| *r -= step * q);
            if dot(&r, &r) <= goal {
                break;
            }
            let previous = std::mem::replace(&mut size, weighted(&r));
            let keep = size / previous;
            p.iter_mut().zip(r.iter().zip(&inverse)).for_each(|(p, (r, inverse))| *p = r * inverse + keep * *p);
        }
        Ok(d)
    }
}

impl ActiveBand {
    fn lines(&self) -> impl Iterator<Item = &[u32]> {
        self.ends.windows(2).map(|ends| &self.neighbours[ends[0]..ends[1]])
    }

    fn update(&mut self, band: Band, x: &[f64], sums: &mut [f64]) {
        self.neighbours.resize(band.strip.columns.len(), 0);
        self.ends.clear();
        self.ends.push(0);
        let (others, neighbours, mut end) = (&x[band.neighbour_offset..], &mut self.neighbours[..], 0);
        for ((i, columns, slack), sum) in band.strip.lines().zip(sums) {
            let own = x[band.node_offset + i];
            // Writing always and advancing sometimes avoids a branch that cannot be predicted.
            let mut excess = |j: u32, slack: f64| {
                let excess = slack - (own + others[j as usize]);
                neighbours[end] = j;
                end += usize::from(excess > 0.0);
                if excess > 0.0 { excess } else { 0.0 }
            };
            let ((column_groups, column_rest), (slack_groups, slack_rest)) =
                (columns.as_chunks::<4>(), slack.as_chunks::<4>());
            let mut total = 0.0;
            for (j, s) in column_groups.iter().zip(slack_groups) {
                total += (excess(j[0], s[0]) + excess(j[1], s[1])) + (excess(j[2], s[2]) + excess(j[3], s[3]));
            }
            *sum = column_rest.iter().zip(slack_rest).fold(total, |total, (&j, &s)| total + excess(j, s));
            self.ends.push(end);
        }
    }

    fn multiply(&self, band: Band, diagonal: &[f64], p: &[f64], product: &mut [f64]) {
        let (first, others) = (band.node_offset + band.strip.rows.start, &p[band.neighbour_offset..]);
        for (node, (neighbours, product)) in (first..).zip(self.lines().zip(product)) {
            let at = |j: u32| others[j as usize];
            let (groups, rest) = neighbours.as_chunks::<4>();
            let total = groups.iter().fold(0.0, |total, j| total + ((at(j[0]) + at(j[1])) + (at(j[2]) + at(j[3]))));
            *product = rest.iter().fold(total, |total, &j| total + at(j)) + diagonal[node] * p[node];
        }
    }
}
