//! DS-D in rationals, as files store it. The reference checker judges it.

mod problem;
pub mod text;

use dsverify_reference::{Duals, Rejection, Side, optimum};
pub use dsverify_reference::{Optimum, Rational, common_denominator, numerator_over};
use serde::{Deserialize, Serialize};

pub use problem::Problem;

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
    format!("{side} {index} sums to {required} {sign} {}, not to {required}", text::brief(&miss))
}

/// Accepts duals iff every row and column of `[K − u1ᵀ − 1vᵀ]₊/η`, over the allowed pairs, sums to n.
/// That matrix is then the optimum (Proposition 2.1).
pub fn check(problem: &Problem, dual: &Dual) -> Result<Optimum, Violation> {
    optimum(problem.general(), Duals { u: &dual.u, v: &dual.v }).map_err(Violation)
}
