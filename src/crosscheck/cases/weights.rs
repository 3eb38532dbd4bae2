//! Weights and masks for the transport cases. Like the matrices, they are the same on every machine.

use super::build::{Random, Rows, changed};

/// Shares of the total that are this close count as touching, so that no rounding makes a mask infeasible.
const TOUCHING: f64 = 1e-9;

pub fn normalised(weights: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let weights: Vec<f64> = weights.into_iter().collect();
    let total: f64 = weights.iter().sum();
    weights.iter().map(|weight| weight / total).collect()
}

pub fn equal(length: usize) -> Vec<f64> {
    vec![1.0 / length as f64; length]
}

/// The largest is up to 20 times the smallest.
pub fn uneven(length: usize, random: &mut Random) -> Vec<f64> {
    normalised((0..length).map(|_| 1.0 + random.below(20)))
}

/// About a third are zero, but never the middle one.
pub fn with_zeros(length: usize, random: &mut Random) -> Vec<f64> {
    normalised((0..length).map(|at| if random.below(3) == 0.0 && at != length / 2 { 0.0 } else { 1.0 + random.unit() }))
}

/// Spread over this many orders of magnitude.
pub fn spread(length: usize, orders: u64, random: &mut Random) -> Vec<f64> {
    normalised((0..length).map(|_| (1.0 + random.unit()) * power(10.0, random.below(orders + 1) as usize)))
}

/// A histogram like a Gaussian's, in which the weight at a distance d from `centre` is `ratio` to the power d².
pub fn bell(length: usize, centre: usize, ratio: f64) -> Vec<f64> {
    normalised((0..length).map(|at| power(ratio, at.abs_diff(centre).pow(2))))
}

/// `powi` may round differently from one machine to the next.
pub fn power(base: f64, exponent: usize) -> f64 {
    std::iter::repeat_n(base, exponent).product()
}

/// Rounded to 32 bits, so that their total is 1 only to that precision.
pub fn in_single_precision(weights: &[f64]) -> Vec<f64> {
    weights.iter().map(|&weight| f64::from(weight as f32)).collect()
}

/// Whole numbers that add up to `total`.
pub fn counts(length: usize, total: usize, random: &mut Random) -> Vec<f64> {
    let mut counts = vec![1.0; length];
    (length..total).for_each(|_| counts[random.below(length as u64) as usize] += 1.0);
    counts
}

/// Forbids the pairs that `forbids` picks, but for those of the north-west corner rule, which keep a plan possible.
pub fn masked(costs: &Rows, weights: &[Vec<f64>; 2], mut forbids: impl FnMut(usize, usize) -> bool) -> Rows {
    let [rows, columns] = weights.each_ref().map(|side| {
        let mut ends = vec![0.0];
        normalised(side.iter().copied()).iter().for_each(|share| ends.push(ends[ends.len() - 1] + share));
        ends
    });
    let is_needed = |i: usize, j: usize| rows[i] <= columns[j + 1] + TOUCHING && columns[j] <= rows[i + 1] + TOUCHING;
    changed(costs, |i, j, cost| if forbids(i, j) && !is_needed(i, j) { f64::INFINITY } else { cost })
}
