//! Sums that vectorise, yet round in the same way on every machine.

/// Σ term(x_k, y_k), in eight interleaved partial sums.
#[inline(always)]
pub fn sum_over(x: &[f64], y: &[f64], term: impl Fn(f64, f64) -> f64) -> f64 {
    let ((x_groups, x_rest), (y_groups, y_rest)) = (x.as_chunks::<8>(), y.as_chunks::<8>());
    let mut s = [0.0; 8];
    for (a, b) in x_groups.iter().zip(y_groups) {
        s = std::array::from_fn(|lane| s[lane] + term(a[lane], b[lane]));
    }
    let grouped = ((s[0] + s[4]) + (s[2] + s[6])) + ((s[1] + s[5]) + (s[3] + s[7]));
    x_rest.iter().zip(y_rest).fold(grouped, |sum, (&a, &b)| sum + term(a, b))
}

/// Σ x_k², summed as [`sum_over`] does.
#[inline(always)]
pub fn sum_of_squares(x: &[f64]) -> f64 {
    sum_over(x, x, |a, b| a * b)
}
