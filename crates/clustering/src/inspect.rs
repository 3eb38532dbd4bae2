//! What a matrix is, beside what it was given as: distances, or symmetric but for rounding.

use std::fmt;

use faer::{Mat, Side};
use rayon::prelude::*;

use crate::Matrix;

/// Distances are recognised on this many evenly spread rows and their columns.
const SAMPLED_ROWS: usize = 200;
/// Fewer points than this have no structure to tell by.
const LEAST_ROWS: usize = 4;
/// Only equal points are at distance zero, whereas a graph lacks many of its edges.
const LEAST_POSITIVE_SHARE: f64 = 0.8;
/// A diagonal this small beside the mean entry is a zero with the error of ‖x‖² + ‖x‖² − 2⟨x, x⟩ under a root.
const DIAGONAL_SHARE: f64 = 1e-3;
/// Random weights have eigenvalues of both signs and about one size, so the negative one must be this much larger.
const DOMINANCE: f64 = 3.0;
/// What a formula such as exp(−‖x − y‖²) may lose to rounding, as a share of the entries, in double precision
const DOUBLE_ROUNDING: f64 = 1e-10;
/// and in single precision.
const SINGLE_ROUNDING: f64 = 2e-5;

/// Whether a square matrix seems to hold distances, which are large where similarities are small.
///
/// Centred by rows and by columns, a matrix of similarities has a positive dominant eigenvalue, and one of distances a
/// negative one.
pub fn looks_like_distances(matrix: &Matrix) -> bool {
    let size = matrix.n().min(SAMPLED_ROWS);
    if size < LEAST_ROWS {
        return false;
    }
    let entry = |a: usize, b: usize| matrix.get(a * matrix.n() / size, b * matrix.n() / size);
    // The larger of two mirrored entries serves a table with only one triangle filled in.
    let mut sample = Mat::from_fn(size, size, |a, b| entry(a, b).max(entry(b, a)));
    let pairs: Vec<f64> = (0..size).flat_map(|a| (0..a).map(move |b| (a, b))).map(|pair| sample[pair]).collect();
    let mean = pairs.iter().sum::<f64>() / pairs.len() as f64;
    let positive = pairs.iter().filter(|&&x| x > 0.0).count() as f64;
    let has_zero_diagonal = (0..size).all(|a| sample[(a, a)].abs() <= DIAGONAL_SHARE * mean);
    let are_lengths = pairs.iter().all(|&x| x >= 0.0) && positive >= LEAST_POSITIVE_SHARE * pairs.len() as f64;
    if !(has_zero_diagonal && are_lengths && mean.is_normal()) {
        return false;
    }

    // A zero diagonal alone lowers each eigenvalue by the mean entry, for similarities too. So it is filled in.
    (0..size).for_each(|a| sample[(a, a)] = mean);
    let row_means: Vec<f64> = (0..size).map(|a| sample.col_as_slice(a).iter().sum::<f64>() / size as f64).collect();
    let centred = Mat::from_fn(size, size, |a, b| (sample[(a, b)] - row_means[a] - row_means[b]) / mean + 1.0);
    let Ok(eigenvalues) = centred.self_adjoint_eigenvalues(Side::Lower) else { return false };
    let (negative, positive) = (-eigenvalues[0], eigenvalues[size - 1]);
    negative > positive + DOUBLE_ROUNDING && negative + 1.0 > DOMINANCE * (positive - 1.0)
}

/// How a square matrix compares with its transpose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Symmetry {
    /// They are equal.
    Exact,
    /// They differ by no more than rounding explains.
    UpToRounding,
    /// They differ.
    Broken(Asymmetry),
}

/// The two mirrored entries that differ most.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Asymmetry {
    /// The row and column of the one above the diagonal, counting from 0.
    pub place: [usize; 2],
    /// The absolute difference.
    pub size: f64,
}

impl fmt::Display for Asymmetry {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { place: [i, j], size } = self;
        write!(f, "K[{i},{j}] and K[{j},{i}] (counting from 0) differ by {size:.2e}")
    }
}

impl Symmetry {
    /// That of a matrix with finite entries.
    pub fn of(matrix: &Matrix) -> Self {
        if matrix.is_symmetric() {
            return Self::Exact;
        }
        let roots: Vec<f64> = (0..matrix.n()).map(|i| matrix.get(i, i).abs().sqrt()).collect();
        // Whole numbers fit single precision too, but were not rounded to it.
        let is_single = matrix.stored().iter().all(|&x| f64::from(x as f32) == x)
            && matrix.stored().iter().any(|x| x.fract() != 0.0);
        let share = if is_single { SINGLE_ROUNDING } else { DOUBLE_ROUNDING };
        let worst_in_row = |i: usize| {
            let beyond_rounding = matrix.row(i).filter_map(|(j, entry)| {
                let size = (entry - matrix.get(j, i)).abs();
                // An inner product may cancel, and then its error is a share of the two lengths.
                let scale = entry.abs().max(roots[i] * roots[j]);
                (size > share * scale).then_some(Asymmetry { place: [i.min(j), i.max(j)], size })
            });
            beyond_rounding.max_by(Asymmetry::compare)
        };
        let worst = (0..matrix.n()).into_par_iter().filter_map(worst_in_row).max_by(Asymmetry::compare);
        worst.map_or(Self::UpToRounding, Self::Broken)
    }
}

impl Asymmetry {
    /// By size, and among equals the first place is the largest.
    fn compare(&self, other: &Self) -> std::cmp::Ordering {
        self.size.total_cmp(&other.size).then(other.place.cmp(&self.place))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A function of the distances between points on a line, in three groups.
    fn of_distances(n: usize, entry: impl Fn(f64) -> f64) -> Matrix<'static> {
        let place = |i: usize| (i % 3) as f64 * 4.0 + (i as f64).sin();
        let at = |at: usize| if at / n == at % n { 0.0 } else { entry((place(at / n) - place(at % n)).abs()) };
        Matrix::square((0..n * n).map(at).collect::<Vec<_>>())
    }

    #[test]
    fn distances_are_told_from_similarities_with_a_zero_diagonal() {
        for n in [6, 9, 30, 500] {
            assert!(looks_like_distances(&of_distances(n, |d| d)), "{n}");
            assert!(looks_like_distances(&of_distances(n, |d| d * d)), "{n}");
            // Distances that level off need groups of three: between pairs, both eigenvalues have one size.
            assert!(n < 9 || looks_like_distances(&of_distances(n, |d| 1.0 - (-d).exp())), "{n}");
            assert!(!looks_like_distances(&of_distances(n, |_| 1.0)), "{n}");
            for bandwidth in [1.0, 30.0, 1e5] {
                assert!(!looks_like_distances(&of_distances(n, |d| (-d * d / bandwidth).exp())), "{n}, {bandwidth}");
            }
        }
    }

    #[test]
    fn only_rounding_is_forgiven() {
        let with = |above: f64, below: f64| Symmetry::of(&Matrix::square(vec![1.0, above, below, 1.0]));
        assert_eq!(with(0.3, 0.3), Symmetry::Exact);
        assert_eq!(with(0.3, 0.1 + 0.2), Symmetry::UpToRounding);
        assert_eq!(with(1e-17, 0.0), Symmetry::UpToRounding);
        assert_eq!(with(0.3_f32.into(), 0.3_f32.next_up().into()), Symmetry::UpToRounding);
        assert!(matches!(with(0.3, 0.300001), Symmetry::Broken(_)));
        assert_eq!(with(1e6, 1e6 + 1.0), Symmetry::Broken(Asymmetry { place: [0, 1], size: 1.0 }));
    }
}
