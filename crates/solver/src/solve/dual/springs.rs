//! Stands in for the pairs that a screen left out.
//!
//! The screened pairs may admit no feasible matrix, and then the duals would fall without end. So a spring holds each
//! dual once it is far below its floor.

use super::graph::Graph;
use super::newton::Unlisted;
use crate::solve::line_search::Slope;

/// How far below its floor, in margins, a dual meets its spring.
const DEPTH: f64 = 2.0;

pub struct Springs {
    /// Each node's height above its floor when K was screened.
    pub margins: Vec<f64>,
}

struct Spring {
    stiffness: f64,
    /// In units of t. It is negative while the spring is slack.
    stretch: f64,
}

impl Springs {
    /// A spring takes a whole row's mass within one margin.
    fn at(&self, heights: &[f64], t: f64) -> impl Iterator<Item = Spring> {
        let spring = move |(margin, height): (&f64, &f64)| Spring {
            stiffness: (t / margin).max(1.0),
            stretch: (-DEPTH * margin - height) / t,
        };
        self.margins.iter().zip(heights).map(spring)
    }
}

impl Unlisted for Springs {
    fn add_sums(&mut self, _: &Graph, heights: &[f64], t: f64, sums: &mut [f64]) {
        for (sum, spring) in sums.iter_mut().zip(self.at(heights, t)) {
            *sum += spring.stiffness * spring.stretch.max(0.0);
        }
    }

    fn add_curvatures(&self, heights: &[f64], t: f64, diagonal: &mut [f64]) {
        for (entry, spring) in diagonal.iter_mut().zip(self.at(heights, t)) {
            *entry += if spring.stretch > 0.0 { spring.stiffness } else { 0.0 };
        }
    }

    fn slope(&self, _: &Graph, heights: &[f64], t: f64, step: &[f64]) -> Option<Slope> {
        let mut slope = Slope::default();
        self.at(heights, t).zip(step).for_each(|(spring, &rate)| slope.add(spring.stiffness, spring.stretch, rate));
        Some(slope)
    }

    /// Above their floors, the duals leave every pair that was left out inactive.
    fn is_exact(&self, graph: &Graph, heights: &[f64]) -> bool {
        let least = |side: &[f64]| side.iter().fold(f64::INFINITY, |least, &x| if x < least { x } else { least });
        least(&heights[graph.row_nodes()]) + least(&heights[graph.column_nodes()]) >= 0.0
    }
}
