//! Any matrix's distance from the optimum, by way of a certified one.

use rayon::prelude::*;

use super::Certified;
use crate::sums::sum_of_squares;
use crate::{Matrix, Sparse};

/// Makes the [`Matrix`] for somebody else's answer to DS-D, which is square.
pub enum Candidate {}

#[expect(non_snake_case, reason = "they are named for the variants that they make")]
impl Candidate {
    /// All n² entries, row by row.
    pub fn Dense(values: &[f64]) -> Matrix<'_> {
        Matrix::square(values)
    }

    /// Compressed rows.
    pub fn Sparse(matrix: &Sparse<f64>) -> Matrix<'_> {
        matrix.into()
    }
}

impl Certified {
    /// An interval that contains ‖scale·C − A*‖_F/‖A*‖_F, where `scale` is exact. A candidate with an entry that is
    /// not finite is infinitely far away. Panics unless the candidate has A's size.
    pub fn distance(&self, candidate: &Matrix, scale: f64) -> [f64; 2] {
        let shape @ [m, n] = self.matrix.shape();
        assert_eq!(candidate.shape(), shape);
        let row_squares = |difference: &mut Vec<f64>, i: usize| {
            let (columns, values) = self.matrix.row(i);
            let ours = columns.iter().zip(values);
            difference.clear();
            match candidate {
                Matrix::Dense(theirs) => {
                    difference.extend(theirs.row(i).iter().map(|c| scale * c));
                    ours.for_each(|(&j, a)| difference[j as usize] -= a);
                }
                Matrix::Sparse(theirs) => {
                    let (stored, theirs) = theirs.row(i);
                    difference.extend(theirs.iter().map(|c| scale * c));
                    let mut at = 0;
                    for (j, &a) in ours {
                        at += stored[at..].iter().take_while(|&other| other < j).count();
                        if stored.get(at) == Some(j) { difference[at] -= a } else { difference.push(a) }
                    }
                }
            }
            sum_of_squares(difference)
        };
        let rows: Vec<f64> = (0..m).into_par_iter().with_min_len(128).map_init(Vec::new, row_squares).collect();
        let squares: f64 = rows.iter().sum();
        if squares.is_nan() {
            return [f64::INFINITY; 2];
        }
        // The norms are sums of under m + n + 256 terms in sequence; rounding scale·C moves it by at most ε‖scale·C‖.
        let error = self.error_bound() + (2 * (m + n) + 512) as f64 * f64::EPSILON;
        if error >= 1.0 {
            return [0.0, f64::INFINITY];
        }
        // ‖A − A*‖ ≤ error·‖A*‖ puts ‖A‖/‖A*‖ within 1 ± error. An overflowed sum was at least the largest float.
        let (least, most) = (squares.min(f64::MAX).sqrt() / self.norm, squares.sqrt() / self.norm);
        let shift = self.error_bound() + 2.0 * f64::EPSILON;
        [(least * (1.0 - error) - shift).max(0.0), most * (1.0 + error) + shift]
    }
}
