//! The check of exact duals: W/γ is the optimum as soon as it is feasible.

use dashu::integer::IBig;
use dsverify_matrix::{Dense, Sparse};

use crate::problem::require;
use crate::{Diagonal, Duals, Problem, Rational, Rejection, common_denominator, numerator_over};

/// A matrix and a number whose quotient is P*. Reducing those fractions costs more than finding them.
pub type Quotient = (Sparse<Rational>, Rational);

/// Accepts duals iff `[K − u1ᵀ − 1vᵀ]₊/γ`, over the allowed pairs, has the required sums. That matrix is then the
/// optimum (Proposition 2.1). Rationals have no −∞, so `masked` marks the forbidden pairs row by row, or is empty.
pub fn optimum(problem: &Problem<Dense<Rational>>, masked: &[bool], duals: Duals) -> Result<Quotient, Rejection> {
    let shape = [problem.k.rows, problem.k.columns];
    require(problem.k.check_layout().is_ok(), "K's entries do not fit its shape")?;
    problem.check(shape, duals)?;

    let denominator = common_denominator(duals.u.iter().chain(duals.v));
    let [u, v] =
        [duals.u, duals.v].map(|side| side.iter().map(|x| numerator_over(x, &denominator)).collect::<Vec<_>>());
    let scaled_excess = |i: usize, j: usize| {
        let k = if i == j && problem.diagonal != Diagonal::Keep { &Rational::ZERO } else { problem.k.get(i, j) };
        let excess = k.numerator() * &denominator - (&u[i] + &v[j]) * k.denominator();
        let is_allowed = problem.diagonal.allows(i, j) && masked.get(i * shape[1] + j) != Some(&true);
        (is_allowed && excess > IBig::ZERO).then(|| (j, Rational::from_parts(excess, k.denominator().clone())))
    };
    let multiple = Sparse::from_rows(shape, |i| (0..shape[1]).filter_map(move |j| scaled_excess(i, j)));

    let mut totals = shape.map(|length| vec![Rational::ZERO; length]);
    for (i, j, excess) in multiple.entries() {
        totals[0][i] += excess;
        totals[1][j] += excess;
    }
    let divisor = &problem.scale * &denominator;
    problem.check_sums(totals, &(Rational::ONE / &divisor))?;
    Ok((multiple, divisor))
}
