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
        }
    }
}
