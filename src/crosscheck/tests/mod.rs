mod check;
mod conform;
mod replies;

use super::cases::Problem;
use super::solved::optimum;
use crate::{Diagonal, Eta, Monitor};

/// The optimum of the problem with η times `factor`, row by row.
fn solved(problem: &Problem, factor: f64, diagonal: Diagonal) -> Vec<f64> {
    let (affinity, eta) = (problem.affinity().unwrap(), Eta::new(problem.eta.get() * factor).unwrap());
    let affinity = affinity.with_diagonal(diagonal).unwrap_or_else(|_| affinity.clone());
    optimum(&affinity, eta, 1e-9, &Monitor::default()).unwrap().matrix().to_dense()
}

fn right(problem: &Problem) -> Vec<f64> {
    solved(problem, 1.0, Diagonal::Keep)
}
