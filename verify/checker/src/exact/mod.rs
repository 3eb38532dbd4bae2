//! A problem in rationals, as files store it. The reference checker judges it.

mod problem;
pub mod text;

use std::sync::OnceLock;

use dsverify_reference::{Duals, Quotient, Rejection, Side, optimum};
pub use dsverify_reference::{Rational, common_denominator, numerator_over};
use serde::{Deserialize, Serialize};

pub use problem::Problem;

use crate::Sparse;

/// The exact optimum of a problem. Only [`check`] can make one.
#[derive(Clone, Debug)]
pub struct Optimum {
    quotient: Quotient,
    reduced: OnceLock<Sparse<Rational>>,
}

impl Optimum {
    /// The optimum. It stores exactly the positive entries.
    pub fn matrix(&self) -> &Sparse<Rational> {
        let (multiple, divisor) = self.quotient();
        self.reduced.get_or_init(|| multiple.map(|entry| entry / divisor))
    }

    /// A matrix and a number whose quotient is the optimum. Reducing those fractions costs more than finding them.
    pub fn quotient(&self) -> (&Sparse<Rational>, &Rational) {
        (&self.quotient.0, &self.quotient.1)
    }
}

/// Row duals u and column duals v. For a symmetric K both can be the paper's α.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Dual {
    /// One for each row.
    #[serde(with = "text::list")]
    #[cfg_attr(feature = "schema", schemars(with = "Vec<String>"))]
    pub u: Vec<Rational>,
    /// One for each column.
    #[serde(with = "text::list")]
    #[cfg_attr(feature = "schema", schemars(with = "Vec<String>"))]
    pub v: Vec<Rational>,
}

impl Dual {
    /// u = v = α.
    pub fn symmetric(alpha: Vec<Rational>) -> Self {
        Self { u: alpha.clone(), v: alpha }
    }
}

/// Why duals were rejected: where, and by how much. Rows and columns count from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}", describe(.0))]
pub struct Violation(pub Rejection);

/// A sum that is nearly right can be a very long fraction, so only its miss is shown.
fn describe(rejection: &Rejection) -> String {
    let Rejection::Sum { side, index, found, required } = rejection else { return rejection.to_string() };
    let side = if *side == Side::Row { "row" } else { "column" };
    let (sign, miss) = if found > required { ('+', found - required) } else { ('-', required - found) };
    let [required, miss] = [required, &miss].map(text::brief);
    format!("{side} {index} sums to {required} {sign} {miss}, not to {required}")
}

/// Accepts duals iff every row and column of `[K − u1ᵀ − 1vᵀ]₊/η`, over the allowed pairs, has its sum.
/// That matrix is then the optimum (Proposition 2.1).
pub fn check(problem: &Problem, dual: &Dual) -> Result<Optimum, Violation> {
    let quotient = optimum(problem.general(), problem.masked(), Duals { u: &dual.u, v: &dual.v }).map_err(Violation)?;
    Ok(Optimum { quotient, reduced: OnceLock::new() })
}
