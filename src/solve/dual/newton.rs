//! Semismooth Newton on the screened pairs.
//!
//! The unknown x is each dual's height above its floor. With t = nη it minimises ¼Σ[slack_ij − x_i − x_j]₊² + tΣx_i,
//! whose gradient is t less each node's sum. The screened pairs may admit no feasible matrix, and then the duals would
//! fall without end. So a spring, standing in for the pairs left out, holds each dual once it is far below its floor.

use super::graph::Graph;
use super::hessian::{ActiveSet, dot};
use crate::solve::line_search::Slope;
use crate::{Monitor, Result};

const MAX_STEPS: usize = 300;
/// Once residuals are this small, a dual below its floor is taken to stay there.
const SETTLED: f64 = 3e-3;
/// So it is after this many steps.
const PATIENCE: usize = 20;
/// How far below its floor, in margins, a dual meets its spring.
const SPRING_DEPTH: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    Converged,
    /// Rounding hides any further progress.
    Stalled,
    /// The steps ran out.
    Lost,
    /// The duals need pairs that were not screened.
    BelowFloors,
}

/// The duals on one graph, with their active pairs.
pub struct Iterate {
    pub graph: Graph,
    pub x: Vec<f64>,
    /// Each node's height above its floor when the graph was screened.
    pub margins: Vec<f64>,
    pub active: ActiveSet,
    /// Each node's sum, divided by t, less 1.
    pub residual: Vec<f64>,
}

pub fn largest(values: &[f64]) -> f64 {
    values.iter().fold(0.0, |largest, value| if value.abs() > largest { value.abs() } else { largest })
}

impl Iterate {
    pub fn new(graph: Graph, x: Vec<f64>, margins: Vec<f64>) -> Self {
        Self { graph, residual: vec![0.0; x.len()], x, margins, active: ActiveSet::default() }
    }

    pub fn is_above_floors(&self) -> bool {
        let n = self.graph.screen.floors().rows.len();
        let least = |side: &[f64]| side.iter().fold(f64::INFINITY, |least, &x| if x < least { x } else { least });
        least(&self.x[..n]) + least(&self.x[self.x.len() - n..]) >= 0.0
    }

    pub fn mean_degree(&self) -> f64 {
        self.active.degrees().sum::<usize>() as f64 / self.x.len() as f64
    }

    /// The size of rounding errors in the residual.
    pub fn noise(&self, t: f64) -> f64 {
        f64::EPSILON * (1.0 + largest(&self.x) / t * self.mean_degree().max(1.0))
    }

    /// Runs until no node's sum is further than `precision`·t from t.
    pub fn descend(&mut self, t: f64, precision: f64, monitor: &Monitor) -> Result<(Stop, usize)> {
        self.evaluate(t);
        let (mut damping, mut best) = (1.0, f64::INFINITY);
        for steps in 0..MAX_STEPS {
            monitor.advance(1)?;
            let (worst, size) = (largest(&self.residual), dot(&self.residual, &self.residual));
            let typical = (size / self.x.len() as f64).sqrt();
            let noise = self.noise(t);
            let stop = match () {
                _ if worst <= precision => Some(Stop::Converged),
                _ if worst <= noise || (worst <= 100.0 * noise && worst > 0.5 * best) => Some(Stop::Stalled),
                _ => None,
            };
            if (stop.is_some() || worst <= SETTLED || steps >= PATIENCE) && !self.is_above_floors() {
                return Ok((Stop::BelowFloors, steps));
            } else if let Some(stop) = stop {
                return Ok((stop, steps));
            }
            best = best.min(worst);

            // The ridge bounds the step of a part of the graph that is unbalanced, and fades with the residual.
            let ridge = (damping * worst.min(1.0)).max(1e-10);
            let diagonal: Vec<f64> = (self.active.degrees().zip(self.springs(t)))
                .map(|(degree, (stiffness, stretch))| {
                    degree as f64 + ridge + if stretch > 0.0 { stiffness } else { 0.0 }
                })
                .collect();
            // The next residual is about the square of this one, so solving more accurately than that is wasted.
            let accuracy = (0.3 * typical).max(0.2 * precision.max(noise) / worst).min(0.1);
            let step = self.active.solve(&self.graph, &diagonal, &self.residual, accuracy, monitor)?;
            let length = self.advance(t, &step, size);
            damping = if length < 0.5 {
                (damping * 4.0).min(1e2)
            } else if length > 0.9 {
                (damping / 4.0).max(1e-6)
            } else {
                damping
            };
        }
        Ok((if self.is_above_floors() { Stop::Lost } else { Stop::BelowFloors }, MAX_STEPS))
    }

    /// Moves by t·`step`, or by the best part of it if that overshoots. Returns the part taken.
    fn advance(&mut self, t: f64, step: &[f64], size: f64) -> f64 {
        let (start, slope) = (self.x.clone(), -dot(&self.residual, step));
        let move_by = |iterate: &mut Self, length: f64| {
            iterate.x.iter_mut().zip(start.iter().zip(step)).for_each(|(x, (start, d))| *x = start + length * t * d);
            iterate.evaluate(t);
        };
        move_by(self, 1.0);
        let end_slope = -dot(&self.residual, step);
        if end_slope <= 0.0 || (end_slope <= -0.3 * slope && dot(&self.residual, &self.residual) <= 0.5 * size) {
            return 1.0;
        }
        self.x.clone_from(&start);
        let length = self.slope_along(t, step).root(slope);
        let length = if length > 0.0 { length } else { 0.0 };
        move_by(self, length);
        length
    }

    /// In units of t. Each pair is met from both ends, so it counts half each time.
    fn slope_along(&self, t: f64, step: &[f64]) -> Slope {
        let (x, per_t) = (&self.x, 1.0 / t);
        let of_pairs = self.graph.run(self.graph.bands(), |band| {
            let mut slope = Slope::default();
            for (i, columns, slack) in band.strip.lines() {
                let i = band.node_offset + i;
                for (j, s) in columns.iter().map(|&j| band.neighbour_offset + j as usize).zip(slack) {
                    slope.add(0.5, (s - (x[i] + x[j])) * per_t, step[i] + step[j]);
                }
            }
            slope
        });
        let mut of_springs = Slope::default();
        self.springs(t).zip(step).for_each(|((stiffness, stretch), &d)| of_springs.add(stiffness, stretch, d));
        of_pairs.into_iter().fold(of_springs, Slope::merge)
    }

    /// Each node's stiffness, and its stretch in units of t. A spring takes a whole row's mass within one margin.
    fn springs(&self, t: f64) -> impl Iterator<Item = (f64, f64)> {
        self.margins
            .iter()
            .zip(&self.x)
            .map(move |(margin, x)| ((t / margin).max(1.0), (-SPRING_DEPTH * margin - x) / t))
    }

    fn evaluate(&mut self, t: f64) {
        let mut sums = std::mem::take(&mut self.residual);
        self.active.update(&self.graph, &self.x, &mut sums);
        for (sum, (stiffness, stretch)) in sums.iter_mut().zip(self.springs(t)) {
            *sum = (*sum - t) / t + stiffness * stretch.max(0.0);
        }
        self.residual = sums;
    }
}
