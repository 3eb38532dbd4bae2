//! The exact half of the checker. It uses no floats.

mod problem;
pub mod text;

use std::sync::OnceLock;

use dashu::base::Gcd;
use dashu::integer::{IBig, UBig};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use problem::Problem;

use crate::Sparse;

pub type Rational = dashu::rational::RBig;

/// Row duals u and column duals v. For a symmetric K both can be the paper's α.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Dual {
    #[serde(with = "text::list")]
    #[schemars(with = "Vec<String>")]
    pub u: Vec<Rational>,
    #[serde(with = "text::list")]
    #[schemars(with = "Vec<String>")]
    pub v: Vec<Rational>,
}

impl Dual {
    pub fn symmetric(alpha: Vec<Rational>) -> Self {
        Self { u: alpha.clone(), v: alpha }
    }
}

/// The exact optimum of a problem. Only [`check`] can make one.
#[derive(Clone, Debug)]
pub struct Optimum {
    multiple: Sparse<Rational>,
    divisor: Rational,
    reduced: OnceLock<Sparse<Rational>>,
}

impl Optimum {
    /// A*. It stores exactly the positive entries.
    pub fn matrix(&self) -> &Sparse<Rational> {
        self.reduced.get_or_init(|| self.multiple.map(|entry| entry / &self.divisor))
    }

    /// A matrix and a number whose quotient is A*. Reducing those fractions costs more than finding them.
    pub fn quotient(&self) -> (&Sparse<Rational>, &Rational) {
        (&self.multiple, &self.divisor)
    }
}

/// Why duals were rejected: where, and by how much. Rows and columns count from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Violation {
    #[error("row {row} sums to {required} {}", excess(found, required))]
    RowSum { row: usize, found: Rational, required: Rational },
    #[error("column {column} sums to {required} {}", excess(found, required))]
    ColumnSum { column: usize, found: Rational, required: Rational },
    #[error("a dual has {found} numbers, but the problem has {required} rows")]
    DualLength { found: usize, required: usize },
}

fn excess(found: &Rational, required: &Rational) -> String {
    let (sign, amount) = if found > required { ('+', found - required) } else { ('-', required - found) };
    format!("{sign} {}, not to {required}", text::brief(&amount))
}

/// Accepts duals iff every row and column of `[K − u1ᵀ − 1vᵀ]₊/η`, over the allowed pairs, sums to n.
/// That matrix is then the optimum (Proposition 2.1).
pub fn check(problem: &Problem, dual: &Dual) -> Result<Optimum, Violation> {
    let n = problem.n();
    if let Some(found) = [dual.u.len(), dual.v.len()].into_iter().find(|&length| length != n) {
        return Err(Violation::DualLength { found, required: n });
    }
    // In units of 1/scale the duals are integers, which spares a long gcd at every addition.
    let scale = common_denominator(dual.u.iter().chain(&dual.v));
    let whole = |duals: &[Rational]| -> Vec<IBig> { duals.iter().map(|x| numerator_over(x, &scale)).collect() };
    let (u, v) = (whole(&dual.u), whole(&dual.v));
    let active = Sparse::from_fn(n, |i, j| {
        let k = problem.entry(i, j);
        let excess = k.numerator() * &scale - (&u[i] + &v[j]) * k.denominator();
        (problem.allows(i, j) && excess > IBig::ZERO).then(|| Rational::from_parts(excess, k.denominator().clone()))
    });

    let (mut row_sums, mut column_sums) = (vec![Rational::ZERO; n], vec![Rational::ZERO; n]);
    for (i, j, excess) in active.entries() {
        row_sums[i] += excess;
        column_sums[j] += excess;
    }
    let (divisor, required) = (problem.eta() * scale, Rational::from(n));
    let target = &required * &divisor;
    if let Some(row) = row_sums.iter().position(|sum| *sum != target) {
        return Err(Violation::RowSum { row, found: &row_sums[row] / &divisor, required });
    }
    if let Some(column) = column_sums.iter().position(|sum| *sum != target) {
        return Err(Violation::ColumnSum { column, found: &column_sums[column] / &divisor, required });
    }
    Ok(Optimum { multiple: active, divisor, reduced: OnceLock::new() })
}

/// The least common multiple of the denominators.
pub fn common_denominator<'a>(numbers: impl IntoIterator<Item = &'a Rational>) -> UBig {
    numbers.into_iter().fold(UBig::ONE, |multiple, x| x.denominator() / (&multiple).gcd(x.denominator()) * multiple)
}

/// x·multiple, for a multiple of x's denominator.
pub fn numerator_over(x: &Rational, multiple: &UBig) -> IBig {
    x.numerator() * (multiple / x.denominator())
}
