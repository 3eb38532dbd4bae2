//! A k-d tree over the columns' points, which rules out a whole box of them by one bound.
//!
//! Each kernel here falls with the squared distance, so an entry reaches its floors only within some *reach*. A box is
//! passed over if all of it lies beyond the reach of its lowest floor. How the points are split affects only speed.

use rayon::prelude::*;

use crate::affinity::{Kernel, Similarity};
use crate::sums::sum_of_squares;
use crate::{Dense, Matrix};

/// The most points in a leaf.
pub(super) const LEAF: usize = 16;
/// A tree is quicker than a product once there are this many points for each of the 2^d corners of space.
const POINTS_PER_CORNER: usize = 128;
const MAX_DIMENSION: usize = 10;
/// Far more than the relative rounding of a sum of that many terms, and than what it can lose by underflow.
const ROUNDING: f64 = 1e-13;
const UNDERFLOW: f64 = 1e-290;
/// More than the relative errors of a logarithm and an exponential together.
const TRANSCENDENTAL: f64 = 1e-9;
/// Deeper than any tree.
const MAX_DEPTH: usize = 32;
/// Fewer points than this are not worth handing to another thread.
const PARALLEL_POINTS: usize = 4096;

/// Node 1 is the root, and node k has the children 2k and 2k + 1. The last `leaves` nodes are the leaves.
pub(super) struct Tree {
    dimension: usize,
    leaves: usize,
    /// The columns, leaf after leaf.
    order: Vec<u32>,
    /// For each leaf and axis, its points' coordinates. A short leaf repeats its last point.
    lanes: Vec<[f64; LEAF]>,
    /// For each node and axis, the least and the greatest coordinate.
    boxes: Vec<[f64; 2]>,
    /// The largest squared norm of a column's point.
    largest_norm: f64,
}

/// A tree, with the column floors of one scan.
pub(super) struct TreeFloors<'a> {
    tree: &'a Tree,
    kernel: &'a Kernel,
    /// For each node, a number c such that each of its points y has a floor of at least c + ⟨tilt, y − least corner⟩.
    lowest: Vec<f64>,
    /// For each node and axis. The floors of a transport problem slope steeply, and a level bound would be too loose.
    /// Other kernels have none.
    tilts: Vec<f64>,
    /// Each leaf's floors, if there are tilts.
    of_leaves: Vec<[f64; LEAF]>,
}

/// One row's way through the tree, nearer boxes first.
pub(super) struct Search<'a> {
    floors: &'a TreeFloors<'a>,
    point: &'a [f64],
    norms: f64,
    /// The nodes still to visit, each with its [`TreeFloors::gap`].
    stack: [(usize, f64); MAX_DEPTH],
    depth: usize,
}

impl Tree {
    /// There is none if it would not help.
    pub fn new(kernel: &Kernel) -> Option<Self> {
        let Matrix::Dense(points) = kernel.column_points() else { return None };
        let (n, dimension) = (points.rows, points.columns);
        let has_weights = matches!(kernel.similarity, Similarity::WeightedAbsInner { .. });
        if has_weights || dimension > MAX_DIMENSION || n < POINTS_PER_CORNER << dimension {
            return None;
        }
        let leaves = n.div_ceil(LEAF).next_power_of_two();
        let mut keyed: Vec<(f64, u32)> = (0..n as u32).map(|j| (0.0, j)).collect();
        split(points, &mut keyed, 0..leaves, leaves);
        let order = keyed.into_iter().map(|(_, j)| j).collect();
        let largest_norm = (0..n).map(|j| sum_of_squares(points.row(j))).fold(0.0, f64::max);
        let mut tree = Self { dimension, leaves, order, lanes: Vec::new(), boxes: Vec::new(), largest_norm };

        let lane = |at: usize| tree.of_leaf(at / dimension, |j| *points.get(j, at % dimension));
        tree.lanes = (0..leaves * dimension).into_par_iter().with_min_len(PARALLEL_POINTS).map(lane).collect();
        let span = |ends: &[f64]| [least(ends.iter().copied()), -least(ends.iter().map(|x| -x))];
        tree.boxes = vec![[0.0; 2]; leaves * dimension];
        tree.boxes.extend(tree.lanes.iter().map(|lane| span(lane)));
        for at in (dimension..leaves * dimension).rev() {
            let left = 2 * at - at % dimension;
            tree.boxes[at] = span([tree.boxes[left], tree.boxes[left + dimension]].as_flattened());
        }
        Some(tree)
    }

    pub fn order(&self) -> &[u32] {
        &self.order
    }

    /// A leaf's columns. There is at least one.
    #[inline(always)]
    fn columns(&self, leaf: usize) -> &[u32] {
        let start = |leaf: usize| (leaf * self.order.len()) >> self.leaves.ilog2();
        &self.order[start(leaf)..start(leaf + 1)]
    }

    /// One value for each of a leaf's lanes.
    fn of_leaf(&self, leaf: usize, of_column: impl Fn(usize) -> f64) -> [f64; LEAF] {
        let columns = self.columns(leaf);
        std::array::from_fn(|lane| of_column(columns[lane.min(columns.len() - 1)] as usize))
    }

    #[inline(always)]
    fn per_axis<'v, T>(&self, values: &'v [T], node: usize) -> &'v [T] {
        &values[node * self.dimension..][..self.dimension]
    }

    pub fn with_floors<'a>(&'a self, kernel: &'a Kernel, floors: &[f64]) -> TreeFloors<'a> {
        let of_leaves = (0..self.leaves).map(|leaf| self.of_leaf(leaf, |j| floors[j]));
        let mut lowest = vec![0.0; self.leaves];
        if kernel.similarity != Similarity::Sqeuclidean {
            lowest.extend(of_leaves.map(|floors| least(floors.into_iter())));
            (1..self.leaves).rev().for_each(|node| lowest[node] = lowest[2 * node].min(lowest[2 * node + 1]));
            return TreeFloors { tree: self, kernel, lowest, tilts: Vec::new(), of_leaves: Vec::new() };
        }
        let of_leaves: Vec<[f64; LEAF]> = of_leaves.collect();
        let mut tilts = vec![0.0; self.boxes.len()];
        let nodes = tilts.par_chunks_mut(self.dimension).enumerate().with_min_len(PARALLEL_POINTS / LEAF);
        lowest = nodes.map(|(node, tilt)| self.fit_plane(node.max(1), &of_leaves, tilt)).collect();
        TreeFloors { tree: self, kernel, lowest, tilts, of_leaves }
    }

    /// Chooses a node's tilt, and returns the height at its least corner of a plane that lies below all its floors.
    fn fit_plane(&self, node: usize, floors: &[[f64; LEAF]], tilt: &mut [f64]) -> f64 {
        let levels = self.leaves.ilog2() - node.ilog2();
        let leaves = (node << levels) - self.leaves..((node + 1) << levels) - self.leaves;
        let bounds = self.per_axis(&self.boxes, node);
        let mut rests: Vec<[f64; LEAF]> = floors[leaves.clone()].to_vec();
        let level = least(rests.as_flattened().iter().copied());

        // Any tilt is sound. Each axis in turn takes the slope of what the others left.
        let mut rise = 0.0;
        for (axis, (slope, &[low, high])) in tilt.iter_mut().zip(bounds).enumerate() {
            let offsets = || leaves.clone().flat_map(|leaf| self.lanes[leaf * self.dimension + axis]).map(|y| y - low);
            *slope = regression_slope(offsets().zip(rests.as_flattened().iter().copied()));
            rests.as_flattened_mut().iter_mut().zip(offsets()).for_each(|(rest, offset)| *rest -= *slope * offset);
            rise += slope.abs() * (high - low);
        }
        let height = least(rests.as_flattened().iter().copied());
        let at_middle: f64 = tilt.iter().zip(bounds).map(|(slope, [low, high])| slope * (high - low) / 2.0).sum();
        let height = height - ROUNDING * (height.abs() + rise);
        if height + at_middle > level && rise.is_finite() {
            return height;
        }
        tilt.fill(0.0);
        level
    }
}

fn least(values: impl Iterator<Item = f64>) -> f64 {
    values.fold(f64::INFINITY, |least, x| if x < least { x } else { least })
}

/// The slope of the least-squares line through the points whose height is not huge, or zero.
fn regression_slope(points: impl Iterator<Item = (f64, f64)>) -> f64 {
    let mut sums = [0.0; 5];
    for (x, y) in points.filter(|point| point.1 < crate::MAX_MAGNITUDE) {
        sums.iter_mut().zip([1.0, x, y, x * x, x * y]).for_each(|(sum, term)| *sum += term);
    }
    let [count, x, y, xx, xy] = sums;
    Some((count * xy - x * y) / (count * xx - x * x)).filter(|slope| slope.is_finite()).unwrap_or(0.0)
}

/// Orders the points of some of the tree's `total` leaves, by halving them along their widest axis.
fn split(points: &Dense, keyed: &mut [(f64, u32)], leaves: std::ops::Range<usize>, total: usize) {
    const SAMPLED_POINTS: usize = 32;
    if leaves.len() == 1 {
        return;
    }
    let width = |&axis: &usize| {
        let sample = keyed.iter().step_by(keyed.len().div_ceil(SAMPLED_POINTS));
        let coordinates = sample.map(|key| *points.get(key.1 as usize, axis));
        (-least(coordinates.clone().map(|x| -x)) - least(coordinates)).abs().to_bits()
    };
    let axis = (0..points.columns).max_by_key(width).unwrap_or(0);
    keyed.iter_mut().for_each(|key| key.0 = *points.get(key.1 as usize, axis));
    let middle = leaves.start + leaves.len() / 2;
    let count = middle * points.rows / total - leaves.start * points.rows / total;
    keyed.select_nth_unstable_by(count, |a, b| a.0.total_cmp(&b.0));
    let (left, right) = keyed.split_at_mut(count);
    let mut halves =
        (|| split(points, left, leaves.start..middle, total), || split(points, right, middle..leaves.end, total));
    if count < PARALLEL_POINTS {
        ((halves.0)(), (halves.1)())
    } else {
        rayon::join(halves.0, halves.1)
    };
}

impl<'a> TreeFloors<'a> {
    #[inline(always)]
    pub fn search(&'a self, row: usize) -> Search<'a> {
        let point = self.tree.per_axis(self.kernel.points.stored(), row);
        let norms = sum_of_squares(point) + self.tree.largest_norm;
        Search { floors: self, point, norms, stack: [(1, f64::NEG_INFINITY); MAX_DEPTH], depth: 1 }
    }

    /// At most ‖x − y‖² + ⟨tilt, y − least corner⟩ for any y in a node's box. Under an absolute value, −x counts as x.
    #[inline(always)]
    fn gap(&self, x: &[f64], node: usize) -> f64 {
        let bounds = self.tree.per_axis(&self.tree.boxes, node);
        if self.tilts.is_empty() {
            let outside = |x: f64, [low, high]: [f64; 2]| (low - x).max(x - high).max(0.0).powi(2);
            let from = |sign: f64| x.iter().zip(bounds).map(|(x, &ends)| outside(sign * x, ends)).sum::<f64>();
            return if self.kernel.similarity == Similarity::AbsInner { from(1.0).min(from(-1.0)) } else { from(1.0) };
        }
        let mut gap = 0.0;
        for ((x, [low, high]), slope) in x.iter().zip(bounds).zip(self.tree.per_axis(&self.tilts, node)) {
            let (x, width) = (x - low, high - low);
            let y = (x - slope / 2.0).max(0.0).min(width);
            gap += (x - y).powi(2) + slope * y - ROUNDING * (x * x + width * (width + slope.abs()));
        }
        gap
    }
}

impl Search<'_> {
    /// The next leaf that the row's present floor does not rule out: a bit for each point that may reach its floors, and
    /// the leaf's columns.
    #[inline(always)]
    pub fn next_leaf(&mut self, row_floor: f64) -> Option<(u32, &[u32])> {
        let TreeFloors { tree, lowest, .. } = self.floors;
        while self.depth > 0 {
            self.depth -= 1;
            let (node, gap) = self.stack[self.depth];
            let reach = self.reach(row_floor + lowest[node]);
            if gap > reach {
                continue;
            } else if let Some(leaf) = node.checked_sub(tree.leaves) {
                let columns = tree.columns(leaf);
                return Some((self.within(leaf, row_floor, reach) & ((1 << columns.len()) - 1), columns));
            }
            let mut children = [2 * node, 2 * node + 1].map(|child| (child, self.floors.gap(self.point, child)));
            let remoteness =
                |(child, gap): (usize, f64)| if self.floors.tilts.is_empty() { gap } else { gap + lowest[child] };
            if remoteness(children[0]) < remoteness(children[1]) {
                children.swap(0, 1);
            }
            self.stack[self.depth..][..2].copy_from_slice(&children);
            self.depth += 2;
        }
        None
    }

    /// An entry is below `floors` if its squared distance, as computed in any order, is above this.
    #[inline(always)]
    fn reach(&self, floors: f64) -> f64 {
        let reach = match self.floors.kernel.similarity {
            Similarity::Rbf { .. } if floors < UNDERFLOW => f64::INFINITY,
            Similarity::Rbf { bandwidth } => {
                let exponent = -floors.ln();
                bandwidth * (exponent + TRANSCENDENTAL * (1.0 + exponent.abs()))
            }
            Similarity::Sqeuclidean => -floors,
            // 2⟨x, y⟩ = ‖x‖² + ‖y‖² − ‖x − y‖².
            _ => self.norms * (1.0 + ROUNDING) - 2.0 * floors,
        };
        reach + ROUNDING * reach.abs() + UNDERFLOW
    }

    /// One bit for each lane of a leaf, which is clear if its point is out of reach.
    #[inline(always)]
    fn within(&self, leaf: usize, row_floor: f64, reach: f64) -> u32 {
        let TreeFloors { tree, kernel, of_leaves, .. } = self.floors;
        let bits = |sign: f64| {
            let mut distances = [0.0; LEAF];
            for (x, lane) in self.point.iter().zip(tree.per_axis(&tree.lanes, leaf)) {
                distances.iter_mut().zip(lane).for_each(|(sum, y)| *sum += (sign * x - y).powi(2));
            }
            let is_out = |lane: usize| match of_leaves.get(leaf) {
                Some(floors) => UNDERFLOW - distances[lane] * (1.0 - ROUNDING) < row_floor + floors[lane],
                None => distances[lane] > reach,
            };
            (0..LEAF).fold(0, |word, lane| word | u32::from(!is_out(lane)) << lane)
        };
        if kernel.similarity == Similarity::AbsInner { bits(1.0) | bits(-1.0) } else { bits(1.0) }
    }
}
