//! An approximate inverse of a sparse Laplacian. Jacobi's method removes the rough part of an error, and ever coarser
//! graphs remove the smooth part, so the cost does not grow with a graph's length.

use rayon::prelude::*;

use super::block::Block;
use super::coarsen::{Coarse, Fine};
use super::laplacian::Laplacian;
use super::product::Operator;
use crate::{Monitor, Result};

/// Jacobi's step, as a multiple of the reciprocal of a row's absolute sum. It converges for any multiple below 2.
const RELAXATION: f64 = 1.8;
/// A row's absolute sum below this is rounding.
const LEAST_ROW_SUM: f64 = 1e-14;
/// Coarsening ends at a graph that keeps more than this share of the vertices.
const STALLED_SHARE: f64 = 0.9;

/// One graph of a hierarchy. The next is its coarse graph.
pub(super) struct Level {
    /// Jacobi's step for each row.
    steps: Vec<f64>,
    pub coarse: Option<Coarse>,
}

/// The levels from this Laplacian down. A dense one has none.
pub(super) fn hierarchy(laplacian: &Laplacian, monitor: &Monitor) -> Result<Vec<Level>> {
    let mut levels: Vec<Level> = Vec::new();
    loop {
        monitor.poll()?;
        let next = levels.last().map_or(Some(laplacian), |level| level.coarse.as_ref().map(|coarse| &coarse.laplacian));
        let Some(fine) = next.and_then(|next| Some(Fine { matrix: next.as_sparse()?, null: &next.null })) else {
            return Ok(levels);
        };
        let is_smaller = |coarse: &Coarse| coarse.laplacian.n() as f64 <= STALLED_SHARE * fine.matrix.n() as f64;
        let level = Level { steps: jacobi_steps(fine), coarse: fine.coarsen().filter(is_smaller) };
        levels.push(level);
    }
}

fn jacobi_steps(fine: Fine) -> Vec<f64> {
    let step = |i: usize| {
        let (columns, entries) = fine.matrix.row(i);
        let sum: f64 = columns.iter().zip(entries).map(|(&j, entry)| entry.abs() * fine.null_entry(j as usize)).sum();
        RELAXATION / (sum / fine.null_entry(i)).max(LEAST_ROW_SUM)
    };
    (0..fine.matrix.n()).into_par_iter().map(step).collect()
}

/// Replaces `right` by about L⁻¹·right. `levels` start at this Laplacian, and `x` is scratch space.
pub(super) fn cycle(laplacian: &Laplacian, levels: &[Level], right: &mut Block, x: &mut Block) {
    let Level { steps, coarse } = &levels[0];
    let width = right.width;
    x.chunks_mut().for_each(|(rows, x)| {
        for (i, x) in rows.zip(x.chunks_exact_mut(width)) {
            x.iter_mut().zip(right.row(i)).for_each(|(x, right)| *x = steps[i] * right);
        }
    });
    if let Some(coarse) = coarse {
        // `right` holds the residual for a moment, which saves a block. It is then restored from x = step·right.
        laplacian.multiply(x, right, |_, product, right| right.iter_mut().zip(product).for_each(|(r, p)| *r -= p));
        let mut correction = Block::zeros(coarse.laplacian.n(), width);
        coarse.restriction.write_product(right, &mut correction);
        cycle(&coarse.laplacian, &levels[1..], &mut correction, &mut Block::zeros(coarse.laplacian.n(), width));
        x.chunks_mut().zip(right.chunks_mut()).for_each(|((rows, x), (_, right))| {
            coarse.interpolation.multiply_rows(&correction, rows.clone(), right);
            for (i, (x, right)) in rows.zip(x.chunks_exact_mut(width).zip(right.chunks_exact_mut(width))) {
                let undo = 1.0 / steps[i];
                x.iter_mut().zip(right).for_each(|(x, right)| (*x, *right) = (*x + *right, undo * *x));
            }
        });
    }
    laplacian.multiply(x, right, |i, product, right| {
        for ((right, product), x) in right.iter_mut().zip(product).zip(x.row(i)) {
            *right = x + steps[i] * (*right - product);
        }
    });
}
