//! The eigensolver for long graphs, such as chains and meshes: Knyazev's LOBPCG, with multigrid as its preconditioner.
//!
//! Each round takes the best vectors in the span of the current ones X, their preconditioned residuals W, and the last
//! step P. A graph starts from the eigenvectors of its coarse graph, so few rounds are spent on the largest.

use faer::{Accum, MatRef};
use rayon::prelude::*;

use super::block::{Block, as_rows, gram, multiply_into, ritz_pairs, whitening};
use super::chebyshev::{HIGHEST_EIGENVALUE, rayleigh_ritz};
use super::goal::{Goal, Precision, Ritz, Tolerances};
use super::laplacian::Laplacian;
use super::multigrid::{Level, cycle, hierarchy};
use super::product::Operator;
use super::random_stream;
use crate::{Monitor, Result};

pub(super) const SPARE_VECTORS: usize = 2;
/// Multigrid leaves a rough error, whose residual is large for its size. So the angle is a hundredth of its bound or less.
const TOLERANCES: Tolerances = Tolerances { angle: 0.1, least: 1e-14 };
const MOST_ROUNDS: usize = 200;
/// The values have settled once a round lowers each by less than this share. The next would gain a fifth as much.
const SETTLED_SHARE: f64 = 0.01;
/// From this many vertices, settled values are enough for labels. Small residuals would take three times as many rounds.
const HUGE: usize = 200_000;
/// A coarse graph gives a start if it has this many vertices for each vector.
const VERTICES_PER_VECTOR: usize = 30;
/// Directions in which the Gram matrix of the unit columns of X, W and P is below this are left out.
const DEPENDENT: f64 = 1e-8;

/// When the rounds end.
#[derive(Clone, Copy, PartialEq)]
enum Until {
    /// The residuals meet the goal.
    Goal,
    /// They do, or the values have settled.
    Settled,
}

/// For a sparse Laplacian that is not regularised.
pub(super) fn iterate(laplacian: &Laplacian, goal: Goal, seed: u64, monitor: &Monitor) -> Result<Ritz> {
    let levels = hierarchy(laplacian, monitor)?;
    let start = start(laplacian, &levels, goal, seed, monitor)?;
    let is_rough = goal.precision == Precision::Labels && laplacian.n() >= HUGE;
    refine(laplacian, &levels, start, goal, if is_rough { Until::Settled } else { Until::Goal }, monitor)
}

/// The coarse graph's eigenvectors, or random vectors if that graph is too small to have them all.
fn start(laplacian: &Laplacian, levels: &[Level], goal: Goal, seed: u64, monitor: &Monitor) -> Result<Block> {
    let width = goal.width(SPARE_VECTORS);
    let least_vertices = VERTICES_PER_VECTOR * width + laplacian.null.count;
    let Some(coarse) = levels[0].coarse.as_ref().filter(|coarse| coarse.laplacian.n() >= least_vertices) else {
        return Ok(Block::gaussian(laplacian.n(), width, &mut random_stream(seed, u64::MAX)));
    };
    let coarse_start = start(&coarse.laplacian, &levels[1..], goal, seed, monitor)?;
    let found = refine(&coarse.laplacian, &levels[1..], coarse_start, goal, Until::Settled, monitor)?;
    let mut block = Block::zeros(laplacian.n(), width);
    coarse.interpolation.write_product(&found.block, &mut block);
    Ok(block)
}

fn refine(
    laplacian: &Laplacian,
    levels: &[Level],
    mut x: Block,
    goal: Goal,
    until: Until,
    monitor: &Monitor,
) -> Result<Ritz> {
    let mut values = rayleigh_ritz(laplacian, &mut x)?;
    let [mut w, mut p, mut scratch] = [(); 3].map(|()| Block::zeros(x.n(), x.width));
    let (mut rounds_left, mut has_settled) = (MOST_ROUNDS, false);
    loop {
        let residuals = laplacian.residuals(&x, &values, &mut w);
        let open = goal.open_pairs(&values, &residuals, HIGHEST_EIGENVALUE, &TOLERANCES);
        let converged = open.is_empty() || (has_settled && until == Until::Settled);
        if converged || rounds_left == 0 {
            return Ok(Ritz { values, residuals, block: x, converged });
        }
        rounds_left -= 1;
        monitor.advance(1)?;

        cycle(laplacian, levels, &mut w, &mut scratch);
        w.remove_span(&x);
        laplacian.null.deflate(&mut w);
        let blocks = [&x, &w, &p];
        let (spreads, basis) = whitening(gram(&blocks).as_ref())?;
        let dependent = spreads.partition_point(|&spread| spread < DEPENDENT).min(2 * x.width);
        let (all_values, mix) = ritz_pairs(laplacian.form(&blocks).as_ref(), basis.get(.., dependent..))?;
        has_settled =
            (0..goal.values).all(|c| values[c] - all_values[c] <= SETTLED_SHARE * values[c] + TOLERANCES.least);
        values = all_values[..x.width].to_vec();
        step(mix.get(.., ..x.width), &mut x, &w, &mut p);
    }
}

/// With the rows of `mix` in three parts: P ← W·mix_W + P·mix_P, and then X ← X·mix_X + P.
fn step(mix: MatRef<f64>, x: &mut Block, w: &Block, p: &mut Block) {
    let width = x.width;
    let [of_x, of_w, of_p] = [0, 1, 2].map(|part| mix.subrows(part * width, width));
    x.chunks_mut().zip(p.chunks_mut()).for_each(|((rows, x), (_, p))| {
        let mut moved = vec![0.0; x.len()];
        multiply_into(&mut moved, Accum::Replace, w.rows(rows), of_w);
        multiply_into(&mut moved, Accum::Add, as_rows(p, width), of_p);
        p.copy_from_slice(&moved);
        multiply_into(&mut moved, Accum::Add, as_rows(x, width), of_x);
        x.copy_from_slice(&moved);
    });
}
