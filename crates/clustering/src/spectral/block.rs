//! Tall blocks of vectors, and the graph's action on them. Work is split into fixed pieces and faer runs on one
//! thread in each, so rounding does not depend on the number of threads.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::evd::{ComputeEigenvectors, self_adjoint_evd, self_adjoint_evd_scratch};
use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, MatMut, MatRef, Par};
use pulp::{Arch, Simd, WithSimd};
use rand::Rng;
use rand_distr::{Distribution, StandardNormal};
use rayon::prelude::*;

use super::Graph;
use crate::Matrix;
use crate::{Error, Result, Sparse};

/// The graph multiplies blocks whose width is a multiple of this.
pub(super) const LANES: usize = 8;
const ROWS_PER_TASK: usize = 256;

/// Vectors side by side, stored one vertex after another.
#[derive(Clone, Debug)]
pub(super) struct Block {
    pub width: usize,
    pub values: Vec<f64>,
}

impl Block {
    pub fn zeros(n: usize, width: usize) -> Self {
        Self { width, values: vec![0.0; n * width] }
    }

    pub fn gaussian(n: usize, width: usize, random: &mut impl Rng) -> Self {
        Self { width, values: StandardNormal.sample_iter(random).take(n * width).collect() }
    }

    pub fn n(&self) -> usize {
        self.values.len() / self.width
    }

    fn matrix(&self) -> MatRef<'_, f64> {
        MatRef::from_row_major_slice(&self.values, self.n(), self.width)
    }

    /// The first columns, with columns of zeros after them if there are too few.
    pub fn with_width(&self, width: usize) -> Self {
        let row = |row: &[f64]| row.iter().copied().chain(std::iter::repeat(0.0)).take(width).collect::<Vec<_>>();
        Self { width, values: self.values.chunks(self.width).flat_map(row).collect() }
    }

    /// Replaces each entry x of row i by `change(i, x)`.
    pub fn change_rows(&mut self, change: impl Fn(usize, f64) -> f64) {
        for (i, row) in self.values.chunks_mut(self.width).enumerate() {
            row.iter_mut().for_each(|x| *x = change(i, *x));
        }
    }

    /// selfᵀ·other.
    pub fn inner(&self, other: &Self) -> Mat<f64> {
        let mut product = Mat::zeros(self.width, other.width);
        matmul(&mut product, Accum::Replace, self.matrix().transpose(), other.matrix(), 1.0, Par::Seq);
        product
    }

    /// self·right, for a square `right`.
    pub fn times(&self, right: &Mat<f64>) -> Self {
        let (mut product, width) = (Self::zeros(self.n(), self.width), self.width);
        let pieces = product.values.par_chunks_mut(ROWS_PER_TASK * width);
        pieces.zip(self.values.par_chunks(ROWS_PER_TASK * width)).for_each(|(out, rows)| {
            multiply_dense(rows, right.as_ref(), out);
        });
        product
    }

    /// Makes the columns orthonormal, calling `project` before each pass. A pass multiplies by E·Λ^(−1/2), where
    /// EΛEᵀ is the Gram matrix of the unit columns; a column that has collapsed comes back as fresh rounding noise.
    pub fn orthonormalise(&mut self, project: impl Fn(&mut Self)) -> Result<()> {
        for _ in 0..8 {
            project(self);
            let gram = self.inner(self);
            let lengths: Vec<f64> = (0..self.width).map(|c| gram[(c, c)].sqrt().max(1e-150)).collect();
            let cosines = Mat::from_fn(self.width, self.width, |r, c| gram[(r, c)] / (lengths[r] * lengths[c]));
            let (values, vectors) = symmetric_eigen(cosines.as_ref())?;
            let entry = |r: usize, c: usize| vectors[(r, c)] / (lengths[r] * values[c].max(1e-15).sqrt());
            *self = self.times(&Mat::from_fn(self.width, self.width, entry));
            if values[self.width - 1] > 0.01 {
                return Ok(());
            }
        }
        Err(Error::Unfinished("the eigenvectors could not be kept independent".into()))
    }
}

/// Eigenvalues in falling order, and their eigenvectors, from the lower triangle.
pub(super) fn symmetric_eigen(matrix: MatRef<f64>) -> Result<(Vec<f64>, Mat<f64>)> {
    let n = matrix.nrows();
    let (mut values, mut vectors) = (faer::diag::Diag::zeros(n), Mat::zeros(n, n));
    let scratch = self_adjoint_evd_scratch::<f64>(n, ComputeEigenvectors::Yes, Par::Seq, Default::default());
    let mut buffer = MemBuffer::new(scratch);
    let stack = MemStack::new(&mut buffer);
    self_adjoint_evd(matrix, values.as_mut(), Some(vectors.as_mut()), Par::Seq, stack, Default::default())
        .map_err(|_| Error::Unfinished("the dense eigensolver did not converge".into()))?;
    Ok((values.column_vector().iter().rev().copied().collect(), vectors.as_ref().reverse_cols().to_owned()))
}

/// out = rows·right, where `rows` and `out` are stored row by row.
fn multiply_dense(rows: &[f64], right: MatRef<f64>, out: &mut [f64]) {
    let height = rows.len() / right.nrows();
    let out = MatMut::from_row_major_slice_mut(out, height, right.ncols());
    matmul(out, Accum::Replace, MatRef::from_row_major_slice(rows, height, right.nrows()), right, 1.0, Par::Seq);
}

/// One step of a three-term recurrence in the random-walk matrix P = D⁻¹W: y ← walk·Px + own·x + previous·y.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub walk: f64,
    pub own: f64,
    pub previous: f64,
}

impl Step {
    pub fn apply(self, graph: &Graph, x: &Block, y: &mut Block) {
        let (n, width) = (graph.n(), x.width);
        y.values.par_chunks_mut(ROWS_PER_TASK * width).enumerate().for_each(|(task, y)| {
            Arch::new().dispatch(Task { step: self, graph, first: task * ROWS_PER_TASK, n, x, y });
        });
    }
}

struct Task<'t> {
    step: Step,
    graph: &'t Graph<'t>,
    n: usize,
    first: usize,
    x: &'t Block,
    y: &'t mut [f64],
}

impl WithSimd for Task<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) {
        let Self { step, graph, n, first, x, y } = self;
        let groups = x.width / LANES;
        let mut dense_sums = Vec::new();
        if let Matrix::Dense(dense) = graph.weights() {
            dense_sums.resize(y.len(), 0.0);
            multiply_dense(&dense.values[first * n..][..y.len() / x.width * n], x.matrix(), &mut dense_sums);
        }
        let (x, dense_sums) = (x.values.as_chunks::<LANES>().0, dense_sums.as_chunks::<LANES>().0);
        for (offset, y) in y.as_chunks_mut::<LANES>().0.chunks_mut(groups).enumerate() {
            let i = first + offset;
            // A vertex without edges stays where it is.
            let degree = graph.degrees()[i];
            let (walk, own) = if degree > 0.0 { (step.walk, step.own) } else { (0.0, step.walk + step.own) };
            let divisor = if degree > 0.0 { degree } else { 1.0 };
            for (group, y) in y.iter_mut().enumerate() {
                let sum = match graph.weights() {
                    Matrix::Dense(_) => dense_sums[offset * groups + group],
                    Matrix::Sparse(matrix) => sparse_sum(matrix, i, &x[group..], groups),
                };
                let x = &x[i * groups + group];
                for lane in 0..LANES {
                    y[lane] = walk * (sum[lane] / divisor) + own * x[lane] + step.previous * y[lane];
                }
            }
        }
    }
}

#[inline(always)]
fn sparse_sum(matrix: &Sparse<f64>, i: usize, x: &[[f64; LANES]], stride: usize) -> [f64; LANES] {
    let (columns, weights) = matrix.row(i);
    let mut sum = [0.0; LANES];
    for (&j, &w) in columns.iter().zip(weights) {
        let x = &x[j as usize * stride];
        for lane in 0..LANES {
            sum[lane] += w * x[lane];
        }
    }
    sum
}
