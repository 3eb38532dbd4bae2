//! The kernels that users name, prepared as the points and similarity by which the checker defines K.

use faer::linalg::triangular_solve::solve_lower_triangular_in_place;
use faer::{Mat, MatMut, MatRef, Par, Side};
use serde::Serialize;

use crate::checker::Matrix;
use crate::checker::affinity::{Kernel, Similarity};
use crate::checker::sums::{sum_of_squares, sum_over};
use crate::{Error, Result};

/// The ridge that Ding et al. use for LSR.
pub const DEFAULT_GAMMA: f64 = 10.0;
/// The default bandwidth is a median over about this many pairs.
const MEDIAN_PAIRS: usize = 50_000;

/// The kernels that users can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum KernelName {
    /// |⟨x, y⟩| on points scaled to unit length
    AbsInner,
    /// ⟨x, y⟩ on points scaled to unit length
    Cosine,
    /// exp(−‖x − y‖²/h)
    Rbf,
    /// Least squares regression of each unit point on the others
    Lsr,
}

/// A kernel with its parameter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct KernelChoice {
    /// Which kernel.
    pub name: KernelName,
    /// h for `rbf`; by default about the median squared distance.
    pub bandwidth: Option<f64>,
    /// The ridge for `lsr`.
    pub gamma: Option<f64>,
}

impl From<KernelName> for KernelChoice {
    fn from(name: KernelName) -> Self {
        Self { name, bandwidth: None, gamma: None }
    }
}

impl KernelChoice {
    /// The kernel of a matrix with one point in each row, such as nalgebra's `&DMatrix`.
    pub fn prepare_rows<'a>(self, points: impl Into<Matrix<'a>>) -> Result<Kernel> {
        let points = points.into();
        let [_, dimension] = points.shape();
        self.prepare(points.into_dense(), dimension)
    }

    /// `points` holds one point after another.
    pub fn prepare(self, mut points: Vec<f64>, dimension: usize) -> Result<Kernel> {
        if self.bandwidth.is_some() && self.name != KernelName::Rbf {
            return Err(Error::input("a bandwidth applies only to the rbf kernel"));
        }
        if self.gamma.is_some() && self.name != KernelName::Lsr {
            return Err(Error::input("gamma applies only to the lsr kernel"));
        }
        if points.is_empty() || dimension == 0 || !points.len().is_multiple_of(dimension) {
            return Err(Error::input("there are no points, or they differ in dimension"));
        }
        if let Some(at) = points.iter().position(|x| !x.is_finite()) {
            let (point, coordinate, value) = (at / dimension, at % dimension, points[at]);
            return Err(Error::Input(format!("coordinate {coordinate} of point {point} (counting from 0) is {value}")));
        }
        match self.name {
            KernelName::Rbf => centre(&mut points, dimension),
            _ => scale_to_unit_length(&mut points, dimension)?,
        }
        let similarity = match self.name {
            KernelName::AbsInner => Similarity::AbsInner,
            KernelName::Cosine => Similarity::Inner,
            KernelName::Rbf => Similarity::Rbf {
                bandwidth: self.bandwidth.unwrap_or_else(|| median_squared_distance(&points, dimension)),
            },
            KernelName::Lsr => return least_squares(points, dimension, self.gamma.unwrap_or(DEFAULT_GAMMA)),
        };
        Ok(Kernel { similarity, dimension, points })
    }
}

/// Refuses a point that is the zero vector.
pub fn scale_to_unit_length(points: &mut [f64], dimension: usize) -> Result<()> {
    for (index, point) in points.chunks_mut(dimension).enumerate() {
        // Dividing by the largest coordinate first keeps the squares from overflowing or vanishing.
        let largest = point.iter().fold(0.0, |largest, x| x.abs().max(largest));
        if largest == 0.0 {
            return Err(Error::Input(format!(
                "point {index} (counting from 0) is the zero vector, which this kernel cannot scale to unit length"
            )));
        }
        point.iter_mut().for_each(|x| *x /= largest);
        let length = sum_of_squares(point).sqrt();
        point.iter_mut().for_each(|x| *x /= length);
    }
    Ok(())
}

/// Distances are unchanged, and the products that screen them no longer cancel. The centre is a median, so that an
/// outlier cannot drag it away from the rest.
fn centre(points: &mut [f64], dimension: usize) {
    let stride = (points.len() / dimension).div_ceil(255) * dimension;
    let middle = |axis: usize| median(points[axis..].iter().step_by(stride).copied().collect()).unwrap_or(0.0);
    let centre: Vec<f64> = (0..dimension).map(middle).collect();
    points.chunks_mut(dimension).for_each(|point| point.iter_mut().zip(&centre).for_each(|(x, c)| *x -= c));
}

/// Over pairs of distinct points, at evenly spread distances in the list.
fn median_squared_distance(points: &[f64], dimension: usize) -> f64 {
    let n = points.len() / dimension;
    let point = |i: usize| &points[i % n * dimension..][..dimension];
    let pairs = n * (n - 1);
    let sampled = pairs.min(MEDIAN_PAIRS);
    let squared = (0..sampled).map(|k| (k as u128 * pairs as u128 / sampled as u128) as usize).map(|pair| {
        let (first, gap) = (pair % n, 1 + pair / n);
        sum_over(point(first), point(first + gap), |a, b| (a - b) * (a - b))
    });
    median(squared.filter(|&distance| distance > 0.0).collect()).unwrap_or(1.0)
}

fn median(mut values: Vec<f64>) -> Option<f64> {
    let middle = values.len().checked_sub(1)? / 2;
    Some(*values.select_nth_unstable_by(middle, f64::total_cmp).1)
}

/// With one point a row in X, the hat matrix H = X(XᵀX + γI)⁻¹Xᵀ is WWᵀ, where W = XL⁻ᵀ and LLᵀ = XᵀX + γI.
/// The coefficients are C_ij = H_ij/(1 − H_jj) off the diagonal, and K = (|C| + |C|ᵀ)/2.
fn least_squares(mut points: Vec<f64>, mut dimension: usize, gamma: f64) -> Result<Kernel> {
    if !(1e-8..=1e12).contains(&gamma) {
        return Err(Error::Input(format!("gamma is {gamma}; it must lie between 1e-8 and 1e12")));
    }
    let n = points.len() / dimension;
    if dimension > n {
        // Only inner products matter, so n coordinates in the points' own span do as well.
        let factors = MatRef::from_column_major_slice(&points, dimension, n).qr();
        let triangle = factors.thin_R();
        (points, dimension) = ((0..n * n).map(|at| triangle[(at % n, at / n)]).collect(), n);
    }
    let columns = MatMut::from_column_major_slice_mut(&mut points, dimension, n);
    let gram = columns.as_ref() * columns.as_ref().transpose() + Mat::<f64>::identity(dimension, dimension) * gamma;
    let factor = gram.llt(Side::Lower).map_err(|_| Error::input("gamma is too small for these points"))?;
    solve_lower_triangular_in_place(factor.L(), columns, Par::rayon(0));
    let weights = points.chunks(dimension).map(|point| 1.0 / (1.0 - sum_of_squares(point))).collect();
    Ok(Kernel { similarity: Similarity::WeightedAbsInner { weights }, dimension, points })
}
