//! Semismooth Newton on a list of pairs.
//!
//! The unknown x is each dual's height above its floor. With the weights w it minimises
//! ¼Σ[slack_ij − x_i − x_j]₊² + tΣw_i·x_i, whose gradient is t·w less each node's sum.

use super::active::ActiveSet;
use super::graph::Graph;
use super::hessian::{Hessian, Stiffness, dot};
use super::masses::Masses;
use super::relax::{lift, relax};
use crate::solve::line_search::{Slope, bracket_root};
use crate::{Monitor, Result};

const MAX_STEPS: usize = 300;
/// Once residuals are this small, a dual below its floor is taken to stay there.
const SETTLED: f64 = 3e-3;
/// So it is after this many steps.
const PATIENCE: usize = 20;
/// A residual within this many times its rounding has stalled, unless it has just shrunk to the share that follows.
const NEAR_NOISE: f64 = 100.0;
const PROGRESS: f64 = 0.5;
/// The ridge is never smaller, so that rounding cannot move a component that is free to slide.
const LEAST_RIDGE: f64 = 1e-10;
/// The damping falls by this factor after a nearly full step, and rises by it after a short one.
const DAMPING_FACTOR: f64 = 4.0;
const FIRST_DAMPING: f64 = 0.1;
const DAMPING_RANGE: [f64; 2] = [1e-6, 1e2];
const SHORT_STEP: f64 = 0.5;
const NEARLY_FULL_STEP: f64 = 0.9;
/// Nodes are relaxed one by one if the worst residual is above the first of these after a short step, or above the second.
const WORTH_RELAXING: f64 = 0.05;
const FAR_OFF: f64 = 4.0;
/// A descent that starts with a residual above this first lifts the nodes that have this share of it, up to so many times.
const SUNKEN: f64 = 1000.0;
const SHARE_OF_DEEPEST: f64 = 0.1;
const MAX_LIFTS: usize = 4;
/// A linear solve shrinks its residual to at most this share.
const ROUGHEST_SOLVE: f64 = 0.1;
/// The next residual is about the square of this one, so a solve need only reach this share of that square.
const SHARE_OF_SQUARE: f64 = 0.3;
/// Nor need it go below this share of the precision that was asked for.
const SHARE_OF_PRECISION: f64 = 0.2;
/// A full step that makes progress is kept if it ends uphill by no more than this share of its first slope.
const OVERSHOOT: f64 = 0.3;

/// A step of this many times t shows that some component is not balanced after all.
const RUNAWAY: f64 = 3.0;
/// A step whose moves were cut short must keep this share of its slope.
const SHORTENED_SLOPE: f64 = 0.1;

/// Stands in for the pairs that the graph does not list. Sums and steps are in units of t.
pub trait Unlisted: Sync {
    /// Adds each node's sum over these pairs, and remembers what the other methods need of these heights.
    fn add_sums(&mut self, _graph: &Graph, _heights: &[f64], _t: f64, _sums: &mut [f64]) {}

    /// Adds their part of the Hessian's diagonal.
    fn add_curvatures(&self, _diagonal: &mut [f64]) {}

    /// Adds the rest of their part of the Hessian, times a vector.
    fn add_product(&self, _vector: &[f64], _product: &mut [f64]) {}

    /// Whether they add nothing along a step from these heights to those that were summed last.
    fn is_flat(&self, _graph: &Graph, _heights: &[f64]) -> bool {
        true
    }

    /// How far a node can fall while these pairs surely add nothing. There is no answer if they must always be reckoned
    /// with, and then no node is moved by its listed pairs alone.
    fn longest_fall(&self, node: usize) -> Option<f64>;

    /// Notes that a node needs to fall further than that.
    fn starve(&mut self, _node: usize) {}

    /// The step, with each move cut short where it would run far into a mass of these pairs. There is none if no move does.
    fn shorten(&self, _graph: &Graph, _heights: &[f64], _t: f64, _step: &[f64]) -> Option<Vec<f64>> {
        None
    }

    /// Whether the sums at these heights are the true ones.
    fn is_exact(&self, _graph: &Graph, _heights: &[f64]) -> bool {
        true
    }

    /// The number of these pairs that are active, counted from both of their nodes.
    fn total_degree(&self) -> usize {
        0
    }

    /// The largest sum's rounding error, over ε.
    fn rounding(&self) -> f64 {
        0.0
    }
}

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

/// How a run of Newton's method ended.
pub struct Descent {
    pub stop: Stop,
    pub steps: usize,
}

/// The duals on one graph, with their active pairs.
pub struct Iterate<U> {
    pub graph: Graph,
    pub unlisted: U,
    pub masses: Masses,
    /// x.
    pub heights: Vec<f64>,
    pub active: ActiveSet,
    /// Each node's sum, divided by t, less its weight.
    pub residual: Vec<f64>,
    stiffness: Stiffness,
}

/// The largest absolute value.
pub fn largest(values: &[f64]) -> f64 {
    values.iter().fold(0.0, |largest, value| if value.abs() > largest { value.abs() } else { largest })
}

impl<U: Unlisted> Iterate<U> {
    pub fn new(graph: Graph, masses: &Masses, heights: Vec<f64>, unlisted: U) -> Self {
        let residual = vec![0.0; heights.len()];
        Self {
            graph,
            unlisted,
            masses: masses.clone(),
            heights,
            active: ActiveSet::default(),
            residual,
            stiffness: Stiffness::default(),
        }
    }

    /// The mean number of active pairs at a node.
    pub fn mean_degree(&self) -> f64 {
        (self.active.total_degree() + self.unlisted.total_degree()) as f64 / self.heights.len() as f64
    }

    /// The largest residual. That of a heavy node counts as a share of its weight.
    pub fn worst(&self) -> f64 {
        let nodes = self.residual.iter().zip(self.masses.weights());
        nodes
            .fold(0.0, |worst, (r, &weight)| if r.abs() > worst { worst.max(r.abs() / weight.max(1.0)) } else { worst })
    }

    /// The size of rounding errors in the residual.
    pub fn noise(&self, t: f64) -> f64 {
        f64::EPSILON * (1.0 + largest(&self.heights) / t * self.mean_degree().max(1.0) + self.unlisted.rounding() / t)
    }

    /// Runs until the worst residual is at most `precision`. If `is_final`, it ends only above the floors.
    pub fn descend(&mut self, t: f64, precision: f64, is_final: bool, monitor: &Monitor) -> Result<Descent> {
        monitor.begin("solving", 0);
        self.evaluate(t);
        let (mut damping, mut best, mut was_short) = (FIRST_DAMPING, f64::INFINITY, false);
        let is_local = self.unlisted.longest_fall(0).is_some();
        if is_local {
            self.lift_sunken(t);
        }
        for steps in 0..MAX_STEPS {
            monitor.advance(1)?;
            let worst = self.worst();
            let noise = self.noise(t);
            let has_stalled = worst <= noise || (worst <= NEAR_NOISE * noise && worst > PROGRESS * best);
            let stop = if worst <= precision { Some(Stop::Converged) } else { has_stalled.then_some(Stop::Stalled) };
            if ((is_final && (stop.is_some() || worst <= SETTLED)) || steps >= PATIENCE) && !self.is_exact() {
                return Ok(Descent { stop: Stop::BelowFloors, steps });
            } else if let Some(stop) = stop {
                return Ok(Descent { stop, steps });
            }
            let is_slow = was_short || worst > PROGRESS * best;
            best = best.min(worst);

            let is_uneven = was_short || (steps == 0 && self.graph.is_bipartite());
            if is_local && (worst > FAR_OFF || (worst > WORTH_RELAXING && is_uneven)) {
                relax(&self.graph, self.masses.weights(), t, &mut self.heights);
                self.evaluate(t);
            }
            // While steps do well, the bipartite components of a symmetric graph are taken to be balanced.
            let may_slide = self.graph.is_bipartite() || is_slow || self.active.degrees().contains(&0.0);
            let right =
                if is_local && may_slide { self.balance(t, precision.max(noise)) } else { Some(self.residual.clone()) };
            let Some(right) = right else { return Ok(Descent { stop: Stop::BelowFloors, steps }) };

            // The ridge bounds the step of a part of the graph that is barely attached, and fades with the residual.
            let ridge = (damping * worst.min(1.0)).max(self.least_ridge());
            let step = self.newton_step(right, ridge, SHARE_OF_PRECISION * precision.max(noise) / worst, monitor)?;
            if is_local && !may_slide && largest(&step) > RUNAWAY {
                was_short = true;
                continue;
            }
            let length = self.advance(t, step);
            was_short = length < NEARLY_FULL_STEP;
            if length < SHORT_STEP {
                damping = (damping * DAMPING_FACTOR).min(DAMPING_RANGE[1]);
            } else if length > NEARLY_FULL_STEP {
                damping = (damping / DAMPING_FACTOR).max(DAMPING_RANGE[0]);
            }
        }
        Ok(Descent { stop: if self.is_exact() { Stop::Lost } else { Stop::BelowFloors }, steps: MAX_STEPS })
    }

    /// A node that sank far below its floor meets a mass of pairs in the next screen. It must rise alone, or its
    /// neighbours would rise with it.
    fn lift_sunken(&mut self, t: f64) {
        for _ in 0..MAX_LIFTS {
            let (worst, weights) = (self.worst(), self.masses.weights());
            if worst <= SUNKEN {
                break;
            }
            let is_sunken = |&node: &usize| self.residual[node] > SHARE_OF_DEEPEST * worst * weights[node].max(1.0);
            lift(&self.graph, weights, t, (0..self.residual.len()).filter(is_sunken), &mut self.heights);
            self.evaluate(t);
        }
    }

    /// Moves the nodes, if that leaves smaller residuals at t.
    pub fn try_moves(&mut self, t: f64, moves: &[f64]) {
        self.evaluate(t);
        let (start, size) = (self.heights.clone(), dot(&self.residual, &self.residual));
        self.heights.iter_mut().zip(moves).for_each(|(height, change)| *height += change);
        self.evaluate(t);
        if dot(&self.residual, &self.residual) >= size {
            self.heights = start;
            self.evaluate(t);
        }
    }

    fn is_exact(&self) -> bool {
        self.unlisted.is_exact(&self.graph, &self.heights)
    }

    /// A chain of m nodes has an eigenvalue near 10/m², which the ridge must not drown.
    fn least_ridge(&self) -> f64 {
        LEAST_RIDGE.min((self.heights.len() as f64).powi(-2))
    }

    /// The step in units of t. Shrinking the linear system's residual below `sufficient` of itself is wasted.
    fn newton_step(&mut self, right: Vec<f64>, ridge: f64, sufficient: f64, monitor: &Monitor) -> Result<Vec<f64>> {
        let mut diagonal: Vec<f64> = self.active.degrees().into_iter().map(|degree| degree + ridge).collect();
        self.unlisted.add_curvatures(&mut diagonal);
        let typical = (dot(&right, &right) / self.heights.len() as f64).sqrt();
        let accuracy = (SHARE_OF_SQUARE * typical).max(sufficient).min(ROUGHEST_SOLVE);
        let hessian =
            Hessian { graph: &self.graph, active: &self.active, diagonal: &diagonal, unlisted: &self.unlisted };
        hessian.solve(right, accuracy, &mut self.stiffness, monitor)
    }

    /// Moves by t·`step`, or by the best part of it if that overshoots. Returns the part taken.
    fn advance(&mut self, t: f64, mut step: Vec<f64>) -> f64 {
        let start = self.heights.clone();
        let residual = self.residual.clone();
        let size = dot(&residual, &residual);
        let is_acceptable = |iterate: &Self, first_slope: f64, last_slope: f64| {
            let made_progress = || dot(&iterate.residual, &iterate.residual) <= PROGRESS * size;
            last_slope <= 0.0 || (last_slope <= -OVERSHOOT * first_slope && made_progress())
        };

        let mut first_slope = -dot(&residual, &step);
        let mut last_slope = self.move_to(&start, t, &step, 1.0);
        if !is_acceptable(self, first_slope, last_slope)
            && let Some(shortened) = self.unlisted.shorten(&self.graph, &start, t, &step)
            && -dot(&residual, &shortened) <= SHORTENED_SLOPE * first_slope
        {
            step = shortened;
            first_slope = -dot(&residual, &step);
            last_slope = self.move_to(&start, t, &step, 1.0);
        }
        if is_acceptable(self, first_slope, last_slope) {
            return 1.0;
        }

        if !self.unlisted.is_flat(&self.graph, &start) {
            return bracket_root(first_slope, last_slope, |length| self.move_to(&start, t, &step, length));
        }
        let length =
            self.listed_slopes(&start, t, &step).into_iter().fold(Slope::default(), Slope::merge).root(first_slope);
        let length = if length > 0.0 { length } else { 0.0 };
        self.move_to(&start, t, &step, length);
        length
    }

    /// Moves this part of a step away from `start`, and returns the slope there.
    fn move_to(&mut self, start: &[f64], t: f64, step: &[f64], length: f64) -> f64 {
        let moved = start.iter().zip(step).map(|(start, rate)| start + length * t * rate);
        self.heights.iter_mut().zip(moved).for_each(|(height, moved)| *height = moved);
        self.evaluate(t);
        -dot(&self.residual, step)
    }

    /// One for each band of rows, in units of t. If rows and columns share their nodes, a pair is met from both ends.
    fn listed_slopes(&self, heights: &[f64], t: f64, step: &[f64]) -> Vec<Slope> {
        let per_t = 1.0 / t;
        let weight = if self.graph.is_bipartite() { 1.0 } else { 0.5 };
        self.graph.run(self.graph.bands().filter(|band| band.first_node < self.graph.row_nodes().end), |band| {
            let mut slope = Slope::default();
            for (i, columns, slack) in band.lines() {
                for (j, s) in columns.iter().map(|&j| band.first_neighbour + j as usize).zip(slack) {
                    slope.add(weight, (s - (heights[i] + heights[j])) * per_t, step[i] + step[j]);
                }
            }
            slope
        })
    }

    /// Brings the active pairs and the residual up to date with the heights.
    pub fn evaluate(&mut self, t: f64) {
        self.active.update(&self.graph, &self.heights, &mut self.residual);
        self.residual.iter_mut().zip(self.masses.weights()).for_each(|(sum, w)| *sum = (*sum - t * w) / t);
        self.unlisted.add_sums(&self.graph, &self.heights, t, &mut self.residual);
    }
}
