//! Fits y_ij = r_i + c_j + slope·x_ij over an answer's positive entries.
//!
//! Along a spanning forest of the graph of rows and columns, r and c absorb x and y exactly. Each other entry closes
//! a cycle, and what is left of y there must be the slope times what is left of x.

use crate::crosscheck::rows::Rows;
use crate::{Monitor, Result};

/// What the forest leaves of a constant is rounding, below this share of the constant.
const ROUNDING: f64 = 1e-12;
/// A line fits if x and y are correlated at least this well.
const LEAST_CORRELATION: f64 = 0.95;

pub struct Fit {
    /// The number of rows.
    m: usize,
    /// The tree of each row, then of each column.
    trees: Vec<usize>,
    /// On a forest entry, `[x, y]` is the row's potential minus the column's.
    potentials: Vec<[f64; 2]>,
    /// `None` unless the cycles determine it and a line fits them well.
    pub slope: Option<f64>,
    /// The number of entries that are not in the forest.
    pub cycles: usize,
}

impl Fit {
    /// `point` gives an entry's `[x, y]`. Large entries are the most accurate, so the forest takes entries above each
    /// share of their row's largest in turn, and the slope is weighted by size. A point that is not finite, as at a
    /// forbidden pair, is left out.
    pub fn new(
        rows: Rows,
        shares: &[f64],
        point: impl Fn(usize, usize, f64) -> [f64; 2],
        monitor: &Monitor,
    ) -> Result<Self> {
        let [m, n] = rows.shape();
        let largest: Vec<f64> =
            (0..m).map(|i| rows.row(i).fold(0.0, |largest, (_, value)| value.max(largest))).collect();
        let above = |i: usize, share: f64| {
            let least = largest[i] * share;
            rows.row(i).filter(move |&(_, value)| value > least)
        };
        let point = |i, j, value| Some(point(i, j, value)).filter(|point| point.iter().all(|x| x.is_finite()));
        let mut fit =
            Self { m, trees: (0..m + n).collect(), potentials: vec![[0.0; 2]; m + n], slope: None, cycles: 0 };
        let mut members: Vec<Vec<usize>> = (0..m + n).map(|node| vec![node]).collect();
        for &share in shares {
            for i in 0..m {
                monitor.poll()?;
                if members[fit.trees[0]].len() == m + n {
                    break;
                }
                for (j, value) in above(i, share) {
                    if fit.trees[i] != fit.trees[m + j]
                        && let Some(point) = point(i, j, value)
                    {
                        fit.join(i, j, point, &mut members);
                    }
                }
            }
        }
        let mut entries = 0;
        let [mut xx, mut xy, mut yy, mut x_size, mut y_size] = [0.0; 5];
        for i in 0..m {
            monitor.poll()?;
            for (j, weight) in above(i, shares[shares.len() - 1]) {
                let Some(point) = point(i, j, weight) else { continue };
                entries += 1;
                let [x, y] = fit.remainder(i, j, point);
                [xx, xy, yy] = [xx + weight * x * x, xy + weight * x * y, yy + weight * y * y];
                [x_size, y_size] = [x_size + weight * point[0].powi(2), y_size + weight * point[1].powi(2)];
            }
        }
        let in_forest = members.iter().map(|tree| tree.len().saturating_sub(1)).sum::<usize>();
        fit.cycles = entries - in_forest;
        let is_determined = xx > ROUNDING.powi(2) * x_size && yy > ROUNDING.powi(2) * y_size;
        fit.slope = (is_determined && xy.abs() > LEAST_CORRELATION * xx.sqrt() * yy.sqrt()).then_some(xy / xx);
        Ok(fit)
    }

    fn remainder(&self, i: usize, j: usize, point: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| point[axis] - (self.potentials[i][axis] - self.potentials[self.m + j][axis]))
    }

    /// Shifts the smaller tree so that this entry leaves no remainder.
    fn join(&mut self, i: usize, j: usize, point: [f64; 2], members: &mut [Vec<usize>]) {
        let (remainder, row_tree, column_tree) = (self.remainder(i, j, point), self.trees[i], self.trees[self.m + j]);
        let moves_row = members[row_tree].len() < members[column_tree].len();
        let (from, to, sign) = if moves_row { (row_tree, column_tree, 1.0) } else { (column_tree, row_tree, -1.0) };
        for node in std::mem::take(&mut members[from]) {
            self.potentials[node] = [0, 1].map(|axis| self.potentials[node][axis] + sign * remainder[axis]);
            self.trees[node] = to;
            members[to].push(node);
        }
    }

    /// The y that goes with `x` at this pair, if the forest connects its row and column.
    pub fn predict(&self, i: usize, j: usize, x: f64, slope: f64) -> Option<f64> {
        let [x_left, y_left] = self.remainder(i, j, [x, 0.0]);
        (self.trees[i] == self.trees[self.m + j]).then_some(slope * x_left - y_left)
    }
}
