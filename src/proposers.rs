//! This crate's solvers, offered to the claims of the theory crate, which checks whatever they propose.

use crate::checker::{exact, float};
use crate::solve::{self, Method, Options, Target, lp};
use crate::theory::solvers::{
    ExactProjector, FloatProjector, LinearSolver, PairBound, Proposed, Route, Search, Solvers,
};
use crate::{Affinity, Eta, Monitor, Result};

/// The solvers that the report and the theorem checks use.
pub const SOLVERS: Solvers<'static> = Solvers { exact: &Ours, float: &Ours, linear: &Ours };

struct Ours;

fn proposed<T>(result: Result<T>) -> Proposed<T> {
    result.map_err(|error| error.to_string())
}

impl ExactProjector for Ours {
    fn duals(&self, problem: &exact::Problem) -> Proposed<exact::Dual> {
        proposed(solve::exact::solve(problem, &Monitor::default())).map(|(dual, _)| dual)
    }
}

impl FloatProjector for Ours {
    fn approximate_duals(&self, affinity: &Affinity, eta: Eta, route: Route) -> Proposed<float::Dual> {
        let method = match route {
            Route::Dual => Method::Dual,
            Route::Qp => Method::Qp,
        };
        let options = Options { method, tolerance: Some(route.tolerance()), ..Options::default() };
        proposed(solve::solve(affinity, Target::Eta(eta), &options)).map(|solution| solution.certified.dual().clone())
    }
}

impl LinearSolver for Ours {
    fn assignment(&self, n: usize, weights: &[f64]) -> Proposed<Vec<usize>> {
        proposed(lp::assignment(n, weights))
    }

    fn search(&self, n: usize, bounds: &[PairBound<f64>]) -> Proposed<Search> {
        proposed(lp::search(n, bounds))
    }
}
