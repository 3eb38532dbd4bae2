//! Moves each node towards the height at which its own sum is right, with its neighbours held still.
//!
//! That mends what a Newton step gets wrong at single nodes, whose active pairs it changed.

use super::graph::{Band, Graph};
use crate::checker::sums::sum_over;

/// Each node takes this many Newton steps of its own.
const STEPS: usize = 3;

/// The rows move first and then the columns, all the way. If they share their nodes, each moves half of the way.
pub fn relax(graph: &Graph, weights: &[f64], t: f64, heights: &mut [f64]) {
    let sides = [graph.row_nodes(), graph.column_nodes()];
    let share = if graph.is_bipartite() { 1.0 } else { 0.5 };
    for side in &sides[..1 + usize::from(graph.is_bipartite())] {
        let old = heights.to_vec();
        let bands = graph.split(heights).filter(|(band, _)| side.contains(&band.first_node));
        graph.run(bands, |(band, heights)| {
            pulp::Arch::new().dispatch(
                #[inline(always)]
                || relax_band(band, weights, t, share, &old, heights),
            )
        });
    }
}

#[inline(always)]
fn relax_band(band: Band, weights: &[f64], t: f64, share: f64, old: &[f64], heights: &mut [f64]) {
    const LANES: usize = 8;
    let others = &old[band.first_neighbour..];
    let mut excesses = Vec::new();
    for ((node, columns, slack), height) in band.lines().zip(heights).filter(|(line, _)| !line.1.is_empty()) {
        excesses.clear();
        excesses.extend(columns.iter().zip(slack).map(|(&j, slack)| slack - (old[node] + others[j as usize])));
        excesses.resize(columns.len().next_multiple_of(LANES), f64::NEG_INFINITY);
        let (mass, mut rise) = (t * weights[node], 0.0);
        for _ in 0..STEPS {
            let sum = sum_over(&excesses, &excesses, |z, _| if z > rise { z - rise } else { 0.0 });
            let count = sum_over(&excesses, &excesses, |z, _| if z > rise { 1.0 } else { 0.0 });
            rise = if count > 0.0 {
                rise + (sum - mass) / count
            } else {
                excesses.iter().copied().fold(f64::NEG_INFINITY, f64::max) - mass
            };
        }
        *height += if mass > 0.0 { share * rise } else { 0.0 };
    }
}
