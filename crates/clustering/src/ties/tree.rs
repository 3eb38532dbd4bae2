//! A k-d tree, for the nearest points in few dimensions.

use crate::Dense;

/// A leaf has at most this many points. There are few searches, so a shallow tree is the cheapest.
const LEAF_POINTS: usize = 256;
/// The widest axis is judged on about this many points.
const SAMPLED_POINTS: usize = 32;

pub(super) enum Tree {
    Leaf(Vec<u32>),
    /// The points at or below `cut` on this axis, and those at or above it.
    Split {
        axis: usize,
        cut: f64,
        halves: Box<[Tree; 2]>,
    },
}

impl Tree {
    pub fn new(points: &Dense) -> Self {
        Self::of(points, &mut (0..points.rows as u32).map(|i| (0.0, i)).collect::<Vec<_>>())
    }

    /// Each member has room for one coordinate, so that sorting does not chase the points through memory.
    fn of(points: &Dense, members: &mut [(f64, u32)]) -> Self {
        if members.len() <= LEAF_POINTS {
            return Self::Leaf(members.iter().map(|member| member.1).collect());
        }
        let extent = |axis: usize| {
            let sample = members.iter().step_by(members.len() / SAMPLED_POINTS);
            let coordinates = sample.map(|member| *points.get(member.1 as usize, axis));
            coordinates.clone().fold(f64::NEG_INFINITY, f64::max) - coordinates.fold(f64::INFINITY, f64::min)
        };
        let axis = (0..points.columns).max_by(|&a, &b| extent(a).total_cmp(&extent(b))).expect("there is an axis");
        members.iter_mut().for_each(|member| member.0 = *points.get(member.1 as usize, axis));
        let middle = members.len() / 2;
        let cut = members.select_nth_unstable_by(middle, |a, b| a.0.total_cmp(&b.0)).1.0;
        let (low, high) = members.split_at_mut(middle);
        Self::Split { axis, cut, halves: Box::new([Self::of(points, low), Self::of(points, high)]) }
    }

    /// Visits points, the nearest to `place` early. Each visit returns the squared distance beyond which none is wanted.
    pub fn search(&self, place: &[f64], mut visit: impl FnMut(usize) -> f64) {
        let mut reach = f64::INFINITY;
        // Subtrees, each with a squared distance within which it has no point.
        let mut pending = vec![(self, 0.0)];
        while let Some((tree, distance)) = pending.pop() {
            match tree {
                _ if distance > reach => {}
                Self::Leaf(members) => members.iter().for_each(|&j| reach = visit(j as usize)),
                Self::Split { axis, cut, halves } => {
                    let offset = place[*axis] - cut;
                    let near = usize::from(offset > 0.0);
                    pending
                        .extend([(&halves[1 - near], f64::max(distance, offset * offset)), (&halves[near], distance)]);
                }
            }
        }
    }
}
