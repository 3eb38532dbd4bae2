//! The exact optimum, as the judge of float answers.

use dsverify_checker::{Monitor, Rational, Sparse};
use dsverify_solver::solve::exact;

use crate::families::Case;

pub fn optimum(case: &Case) -> Sparse<Rational> {
    let solved = exact::solve(&case.exact(), &Monitor::default());
    solved.unwrap_or_else(|error| panic!("{}: {error}", case.name)).1.matrix().clone()
}

/// ‖A − A*‖/‖A*‖. Each difference is exact before it is rounded.
pub fn distance(matrix: &[f64], optimum: &Sparse<Rational>) -> f64 {
    let square = |x: Rational| x.to_f64().value().powi(2);
    let optimum = optimum.to_dense();
    let difference: f64 =
        matrix.iter().zip(&optimum).map(|(&a, best)| square(Rational::try_from(a).unwrap() - best)).sum();
    (difference / optimum.into_iter().map(square).sum::<f64>()).sqrt()
}

/// Runs the seeds in parallel and reports every failure. `DSVERIFY_SCALE` multiplies their number.
pub fn for_seeds(count: u64, check: impl Fn(u64) -> Result<(), String> + Sync) {
    use rayon::prelude::*;
    let scale: u64 = std::env::var("DSVERIFY_SCALE").map_or(1, |scale| scale.parse().unwrap());
    let failures: Vec<String> = (0..count * scale).into_par_iter().filter_map(|seed| check(seed).err()).collect();
    assert!(failures.is_empty(), "{} of {} failed:\n{}", failures.len(), count * scale, failures.join("\n"));
}

pub fn require(holds: bool, case: &Case, figures: impl std::fmt::Debug) -> Result<(), String> {
    if holds { Ok(()) } else { Err(format!("{}: {figures:?}", case.name)) }
}
