//! The η without false connections, exactly, by following the blocks' optima along t = nη.
//!
//! While the blocks' support stays the same their duals are affine in t, up to shifts. Both the t for which that support
//! is optimal, and those for which some shifts also leave every cross pair inactive (statement 1 of Theorem 2.2), are
//! then intervals. Each solve reveals one such piece, and the pieces are gathered until they cover the axis.

use super::labelled::Labelled;
use super::shifts::{Bound, Direction, Nodes, first_feasible};
use crate::checker::Components;
use crate::solve::exact::{self, linear};
use crate::spectral::scores::members;
use crate::theory::matrix::pairs;
use crate::{Error, Rational, Result};

/// A closed range of η without false connections, or one that is open at 0.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct CleanRange<T> {
    pub low: T,
    pub high: T,
    /// Whether every cluster is connected strictly inside it.
    pub is_connected: bool,
}

/// Optimal duals of every block at one t: n for the rows, then n for the columns.
pub(super) struct BlockDuals {
    pub duals: Vec<Rational>,
    pub support: Vec<(usize, usize)>,
}

impl BlockDuals {
    pub fn new(k: &Labelled, t: &Rational) -> Result<Self> {
        let (mut duals, mut support) = (vec![Rational::ZERO; 2 * k.n()], Vec::new());
        for points in &k.clusters {
            let (dual, optimum) = exact::solve(&k.exact_problem(points, t)?, &k.monitor.quiet())?;
            for ((&i, u), v) in points.iter().zip(dual.u).zip(dual.v) {
                (duals[i], duals[k.n() + i]) = (u, v);
            }
            support.extend(optimum.matrix().entries().map(|(i, j, _)| (points[i], points[j])));
        }
        Ok(Self { duals, support })
    }

    /// u_i + v_j − K_ij.
    pub fn room(&self, k: &Labelled, (i, j): (usize, usize)) -> Rational {
        &self.duals[i] + &self.duals[k.n() + j] - k.entry(i, j)
    }

    /// The duals' derivative in t: along each row and each column of the support, du_i + dv_j sums to −1.
    fn slopes(&self, n: usize) -> Result<Vec<Rational>> {
        let mut matrix = vec![0; 4 * n * n];
        for &(i, j) in &self.support {
            for (equation, unknown) in [(i, i), (i, n + j), (n + j, i), (n + j, n + j)] {
                matrix[equation * 2 * n + unknown] += 1;
            }
        }
        // Each node can be shifted. Holding its first row still makes the matrix definite.
        for rows in members(&Nodes::new(n, self.support.iter().copied(), false).of_row) {
            matrix[rows[0] * (2 * n + 1)] += 1;
        }
        linear::solve(&matrix, &vec![Rational::NEG_ONE; 2 * n]).ok_or_else(inconsistent)
    }

    /// The duals after t has risen by `step`, within one piece.
    fn moved(&self, k: &Labelled, slopes: &[Rational], step: &Rational) -> Self {
        let duals = self.duals.iter().zip(slopes).map(|(dual, slope)| dual + slope * step).collect();
        let moved = Self { duals, support: Vec::new() };
        let support = self.support.iter().copied().filter(|&pair| moved.room(k, pair) < Rational::ZERO).collect();
        Self { support, ..moved }
    }

    /// The steps of t, within `limits`, for which this support stays optimal: in the blocks alone, or in all of K.
    fn optimal_steps(&self, k: &Labelled, slopes: &[Rational], limits: &Range, whole: bool) -> Result<Option<Range>> {
        let nodes = Nodes::new(k.n(), self.support.iter().copied(), false);
        let bound = |pair: (usize, usize)| {
            let (room, slope) = (self.room(k, pair), &slopes[pair.0] + &slopes[k.n() + pair.1]);
            if self.support.contains(&pair) { nodes.bound(pair, -room, -slope) } else { nodes.bound(pair, room, slope) }
        };
        let bounded = pairs(k.n()).filter(|&(i, j)| k.allows(i, j) && (whole || !k.is_cross(i, j)));
        let bounds: Vec<Bound> = bounded.map(bound).collect();
        let end =
            |start: &Rational, direction| first_feasible(nodes.count, &bounds, start.clone(), direction, k.monitor);
        let Some(low) = end(&limits.0, Direction::Up)?.filter(|low| low.x <= limits.1) else { return Ok(None) };
        Ok(end(&limits.1, Direction::Down)?.map(|high| (low.x, high.x)))
    }

    fn connects_clusters(&self, k: &Labelled) -> bool {
        let mut components = Components::new(k.n());
        self.support.iter().for_each(|&(i, j)| _ = components.join(i, j));
        components.count() == k.clusters.len()
    }
}

type Range = (Rational, Rational);

fn inconsistent() -> Error {
    Error::Unfinished("an optimal support failed its own conditions".into())
}

/// In no order. They may touch, or lie within one another's ends.
pub(super) fn clean_ranges(k: &Labelled) -> Result<Vec<CleanRange<Rational>>> {
    let (n, mut clean) = (Rational::from(k.n()), Vec::new());
    // Without false connections, two clusters' mean duals sum to at least 2·min K and at most 2·max K − 4t/n.
    let entries = || pairs(k.n()).map(|(i, j)| k.entry(i, j));
    let last = (entries().max().unwrap_or_default() - entries().min().unwrap_or_default()) * &n;
    let mut gaps = if k.blocks_are_feasible() && !last.is_zero() { vec![(Rational::ZERO, last)] } else { Vec::new() };
    k.monitor.begin("following the path", 0);
    while let Some((low, high)) = gaps.pop() {
        let t = Rational::simplest_in(low.clone(), high.clone());
        let here = BlockDuals::new(k, &t)?;
        let slopes = here.slopes(k.n())?;
        let piece = here.optimal_steps(k, &slopes, &(&low - &t, &high - &t), false)?;
        let piece = piece.ok_or_else(inconsistent)?;
        let mut record = |duals: &BlockDuals, origin: &Rational, steps: Option<Range>| {
            let (eta, is_connected) = (|step: Rational| (origin + step) / &n, duals.connects_clusters(k));
            clean.extend(steps.map(|(low, high)| CleanRange { low: eta(low), high: eta(high), is_connected }));
        };
        record(&here, &t, here.optimal_steps(k, &slopes, &piece, true)?);
        // Where entries vanish the duals gain freedom, so a breakpoint can be clean when nothing beside it is.
        for step in [&piece.0, &piece.1].into_iter().filter(|&step| !(&t + step).is_zero()) {
            let end = here.moved(k, &slopes, step);
            if end.support.len() < here.support.len() {
                record(&end, &(&t + step), end.optimal_steps(k, &slopes, &Range::default(), true)?);
            }
        }
        gaps.extend([(low, &t + piece.0), (&t + piece.1, high)].into_iter().filter(|(low, high)| low < high));
        k.monitor.advance(1)?;
    }
    clean.retain(|range| !range.high.is_zero());
    Ok(clean)
}
