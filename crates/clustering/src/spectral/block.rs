//! Tall blocks of vectors. Work is split into fixed pieces and faer runs on one thread in each, so rounding does not
//! depend on the number of threads.

use std::ops::Range;

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::evd::{ComputeEigenvectors, self_adjoint_evd, self_adjoint_evd_scratch};
use faer::linalg::matmul::matmul;
use faer::linalg::matmul::triangular::{self, BlockStructure};
use faer::{Accum, Mat, MatMut, MatRef, Par};
use rand::Rng;
use rand_distr::{Distribution, StandardNormal};
use rayon::prelude::*;

use crate::{Error, Result};

/// Rows are handled this many at a time, so that they stay in the cache from one step to the next.
pub(super) const CHUNK_ROWS: usize = 256;
/// A sum over all rows has at most this many parts, which threads share,
const MOST_PARTS: usize = 16;
/// and a part has at least this many rows.
const LEAST_PART_ROWS: usize = 8 * CHUNK_ROWS;
/// If the Gram matrix of unit columns has no eigenvalue below this, one pass makes them orthonormal to about 1e-12.
const WELL_SPREAD: f64 = 1e-4;
/// An eigenvalue of that matrix below this is rounding.
const COLLAPSED: f64 = 1e-15;
const MOST_PASSES: usize = 8;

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

    #[inline(always)]
    pub fn row(&self, i: usize) -> &[f64] {
        &self.values[i * self.width..][..self.width]
    }

    pub fn rows(&self, rows: Range<usize>) -> MatRef<'_, f64> {
        as_rows(&self.values[rows.start * self.width..rows.end * self.width], self.width)
    }

    /// The block whose row r is row `rows[r]` of this one.
    pub fn select(&self, rows: &[usize]) -> Self {
        let mut values = vec![0.0; rows.len() * self.width];
        let copy = |(row, &i): (&mut [f64], &usize)| row.copy_from_slice(self.row(i));
        values.par_chunks_mut(self.width).zip(rows).with_min_len(LEAST_PART_ROWS).for_each(copy);
        Self { width: self.width, values }
    }

    /// A few rows at a time, with their numbers.
    pub fn chunks_mut(&mut self) -> impl IndexedParallelIterator<Item = (Range<usize>, &mut [f64])> {
        let width = self.width;
        let chunks = self.values.par_chunks_mut(CHUNK_ROWS * width).enumerate();
        chunks.map(move |(chunk, values)| (chunk * CHUNK_ROWS..chunk * CHUNK_ROWS + values.len() / width, values))
    }

    /// Replaces the block by self·right, for a square `right`.
    pub fn rotate(&mut self, right: MatRef<f64>) {
        let width = self.width;
        self.chunks_mut().for_each(|(_, values)| {
            let old = values.to_vec();
            multiply_into(values, Accum::Replace, as_rows(&old, width), right);
        });
    }

    /// Removes from every column its part in the span of the orthonormal `basis`.
    pub fn remove_span(&mut self, basis: &Self) {
        let parts = sum_over_chunks(self.n(), [basis.width, self.width], |rows, sum| {
            matmul(sum, Accum::Add, basis.rows(rows.clone()).transpose(), self.rows(rows), -1.0, Par::Seq);
        });
        self.chunks_mut()
            .for_each(|(rows, values)| multiply_into(values, Accum::Add, basis.rows(rows), parts.as_ref()));
    }

    /// The length of each column.
    pub fn lengths(&self) -> Vec<f64> {
        let squares = sum_over_chunks(self.n(), [self.width, 1], |rows, sum| {
            let sum = sum.col_as_slice_mut(0);
            rows.for_each(|i| sum.iter_mut().zip(self.row(i)).for_each(|(sum, x)| *sum += x * x));
        });
        squares.col_as_slice(0).iter().map(|square| square.sqrt()).collect()
    }

    /// Makes the columns orthonormal.
    pub fn orthonormalise(&mut self) -> Result<()> {
        let last_pass = self.nearly_orthonormalise(|_| ())?;
        self.rotate(last_pass.as_ref());
        Ok(())
    }

    /// Spreads the columns until the matrix that is returned would make them orthonormal, so that a caller can fold it
    /// into a rotation of its own. `project` is called before each pass. A column that has collapsed comes back as
    /// fresh rounding noise.
    pub fn nearly_orthonormalise(&mut self, project: impl Fn(&mut Self)) -> Result<Mat<f64>> {
        for _ in 0..MOST_PASSES {
            project(self);
            let (spreads, pass) = whitening(gram(&[self]).as_ref())?;
            if spreads[0] > WELL_SPREAD {
                return Ok(pass);
            }
            self.rotate(pass.as_ref());
        }
        Err(Error::Unfinished("the eigenvectors could not be kept independent".into()))
    }
}

/// Numbers that are stored row by row, as a matrix.
pub(super) fn as_rows(values: &[f64], width: usize) -> MatRef<'_, f64> {
    MatRef::from_row_major_slice(values, values.len() / width, width)
}

/// Writes or adds left·right to `out`, which is stored row by row.
pub(super) fn multiply_into(out: &mut [f64], accumulate: Accum, left: MatRef<f64>, right: MatRef<f64>) {
    let out = MatMut::from_row_major_slice_mut(out, left.nrows(), right.ncols());
    matmul(out, accumulate, left, right, 1.0, Par::Seq);
}

/// A matrix of this shape, to which `add` has added the share of every chunk of n rows.
fn sum_over_chunks(n: usize, shape: [usize; 2], add: impl Fn(Range<usize>, &mut Mat<f64>) + Sync) -> Mat<f64> {
    let part_rows = n.div_ceil(MOST_PARTS).max(LEAST_PART_ROWS);
    let sum_of_part = |part: usize| {
        let end = n.min((part + 1) * part_rows);
        let mut sum = Mat::zeros(shape[0], shape[1]);
        (part * part_rows..end).step_by(CHUNK_ROWS).for_each(|first| add(first..end.min(first + CHUNK_ROWS), &mut sum));
        sum
    };
    let parts: Vec<Mat<f64>> = (0..n.div_ceil(part_rows)).into_par_iter().map(sum_of_part).collect();
    let total = parts.into_iter().reduce(|mut total, part| {
        total += part;
        total
    });
    total.expect("there is a row")
}

/// ZᵀZ, where Z is these blocks of one width, side by side.
pub(super) fn gram(blocks: &[&Block]) -> Mat<f64> {
    symmetric_form(blocks, |block, rows, out| {
        out.copy_from_slice(&block.values[rows.start * block.width..][..out.len()])
    })
}

/// ZᵀSZ for a symmetric S. `multiply(block, rows, out)` writes those rows of S·block, which is never stored whole.
pub(super) fn symmetric_form(
    blocks: &[&Block],
    multiply: impl Fn(&Block, Range<usize>, &mut [f64]) + Sync,
) -> Mat<f64> {
    let width = blocks[0].width;
    let size = blocks.len() * width;
    let lower = sum_over_chunks(blocks[0].n(), [size, size], |rows, sum| {
        let mut product = vec![0.0; rows.len() * width];
        for (column, right) in blocks.iter().enumerate() {
            multiply(right, rows.clone(), &mut product);
            for (row, left) in blocks.iter().enumerate().skip(column) {
                let whole = BlockStructure::Rectangular;
                let wanted = if row == column { BlockStructure::TriangularLower } else { whole };
                let tile = sum.as_mut().submatrix_mut(row * width, column * width, width, width);
                let left = left.rows(rows.clone()).transpose();
                triangular::matmul(
                    tile,
                    wanted,
                    Accum::Add,
                    left,
                    whole,
                    as_rows(&product, width),
                    whole,
                    1.0,
                    Par::Seq,
                );
            }
        }
    });
    Mat::from_fn(size, size, |r, c| lower[(r.max(c), r.min(c))])
}

/// With EΛEᵀ the Gram matrix of the columns at unit length: Λ in rising order, and the matrix that scales the columns
/// and multiplies them by E·Λ^(−1/2), which makes them orthonormal.
pub(super) fn whitening(gram: MatRef<f64>) -> Result<(Vec<f64>, Mat<f64>)> {
    let size = gram.nrows();
    let lengths: Vec<f64> = (0..size).map(|c| gram[(c, c)].sqrt().max(1e-150)).collect();
    let cosines = Mat::from_fn(size, size, |r, c| gram[(r, c)] / (lengths[r] * lengths[c]));
    let (spreads, vectors) = symmetric_eigen(cosines.as_ref())?;
    let pass = Mat::from_fn(size, size, |r, c| vectors[(r, c)] / (lengths[r] * spreads[c].max(COLLAPSED).sqrt()));
    Ok((spreads, pass))
}

/// The Rayleigh–Ritz step. Given ZᵀLZ, and a `basis` B for which ZB is orthonormal, it returns the Ritz values in rising
/// order, and the C for which ZC are their vectors.
pub(super) fn ritz_pairs(form: MatRef<f64>, basis: MatRef<f64>) -> Result<(Vec<f64>, Mat<f64>)> {
    let product = |left: MatRef<f64>, right: MatRef<f64>| {
        let mut product = Mat::zeros(left.nrows(), right.ncols());
        matmul(&mut product, Accum::Replace, left, right, 1.0, Par::Seq);
        product
    };
    let (values, vectors) = symmetric_eigen(product(basis.transpose(), product(form, basis).as_ref()).as_ref())?;
    Ok((values, product(basis, vectors.as_ref())))
}

/// Eigenvalues in rising order, and their eigenvectors, from the lower triangle.
pub(super) fn symmetric_eigen(matrix: MatRef<f64>) -> Result<(Vec<f64>, Mat<f64>)> {
    let n = matrix.nrows();
    let (mut values, mut vectors) = (faer::diag::Diag::zeros(n), Mat::zeros(n, n));
    let scratch = self_adjoint_evd_scratch::<f64>(n, ComputeEigenvectors::Yes, Par::Seq, Default::default());
    let mut buffer = MemBuffer::new(scratch);
    let stack = MemStack::new(&mut buffer);
    self_adjoint_evd(matrix, values.as_mut(), Some(vectors.as_mut()), Par::Seq, stack, Default::default())
        .map_err(|_| Error::Unfinished("the dense eigensolver did not converge".into()))?;
    Ok((values.column_vector().iter().copied().collect(), vectors))
}
