use std::fmt;

use serde::Serialize;

use super::{Method, Solution};
use crate::checker::exact::{Optimum, Problem};
use crate::checker::float::Residuals;
use crate::{Diagonal, Sparse};

/// What a solve reports, apart from its matrix.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    pub n: usize,
    pub eta: f64,
    pub diagonal: Diagonal,
    pub method: Method,
    pub exact: bool,
    /// A proved upper bound on ‖A − A*‖_F/‖A*‖_F.
    pub error_bound: f64,
    pub tolerance: f64,
    pub residuals: Residuals,
    pub nonzeros_per_row: f64,
    pub components: usize,
    pub seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub support: Option<SupportCounts>,
}

/// Every entry of the optimum that is not counted here is proved zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "verdict", rename_all = "kebab-case")]
pub enum SupportCounts {
    Proved { positive: usize, undecided: usize },
    Unknown,
}

impl Summary {
    pub fn of(solution: &Solution, diagonal: Diagonal, method: Method, seconds: f64) -> Self {
        let Solution { eta, certified, tolerance } = solution;
        let exact = Self::of_matrix(certified.matrix(), eta.get(), diagonal, seconds);
        let (error_bound, residuals) = (certified.error_bound(), certified.residuals());
        Self { method, exact: false, error_bound, tolerance: *tolerance, residuals, ..exact }
    }

    pub fn of_exact(problem: &Problem, optimum: &Optimum, seconds: f64) -> Self {
        Self::of_matrix(optimum.quotient().0, problem.eta().to_f64().value(), problem.diagonal(), seconds)
    }

    /// For an exact optimum that is handed over as the nearest floats.
    pub fn rounded_to_floats(self) -> Self {
        Self { error_bound: f64::EPSILON, tolerance: f64::EPSILON, ..self }
    }

    fn of_matrix<T>(matrix: &Sparse<T>, eta: f64, diagonal: Diagonal, seconds: f64) -> Self {
        Self {
            n: matrix.n(),
            eta,
            diagonal,
            method: Method::Dual,
            exact: true,
            error_bound: 0.0,
            tolerance: 0.0,
            residuals: Residuals::default(),
            nonzeros_per_row: matrix.nonzeros() as f64 / matrix.n() as f64,
            components: matrix.components().count(),
            seconds,
            support: None,
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { n, eta, error_bound, tolerance, nonzeros_per_row, components, seconds, .. } = *self;
        // Rounded up, so that the printed bound is a bound too.
        let bound = error_bound * 1.05;
        match () {
            _ if error_bound == 0.0 => writeln!(f, "exact optimum"),
            _ if self.exact => writeln!(f, "exact optimum; as floats it is within {bound:.1e}"),
            _ if error_bound <= tolerance => writeln!(f, "proved within {bound:.1e} of the optimum"),
            _ => writeln!(f, "tolerance {tolerance:e} NOT reached: proved only within {bound:.1e} of the optimum"),
        }?;
        writeln!(f, "n = {n}, eta = {eta:?}, solved in {seconds:.4} s")?;
        write!(f, "non-zeros per row: {nonzeros_per_row:.2}; components: {components}")?;
        match self.support {
            Some(SupportCounts::Proved { positive, undecided }) => {
                write!(
                    f,
                    "\nsupport: {positive} entries proved positive, {undecided} undecided, all others proved zero"
                )
            }
            Some(SupportCounts::Unknown) => write!(f, "\nsupport: floats cannot decide it here; --exact can"),
            None => Ok(()),
        }
    }
}
