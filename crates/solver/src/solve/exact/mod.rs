//! The exact optimum, in rationals.
//!
//! Floats suggest the support, one linear system gives the duals on it, and the checker accepts or rejects them.
//! Where floats cannot tell a tie from a near tie, Newton steps at ever higher precision improve the guess.

mod lattice;
pub mod linear;
mod support;

use lattice::Lattice;
pub use lattice::MAX_DENOMINATOR_BITS;

use crate::checker::exact::{Dual, Optimum, Problem, check, text};
use crate::{Affinity, Error, Eta, Monitor, Rational, Result};

/// The most rows. Each step solves a dense system over the rationals.
pub const MAX_SIZE: usize = 500;
const MAX_STEPS: usize = 2000;

/// The optimum, and duals that prove it. They are equal on both sides if K is symmetric.
pub fn solve(problem: &Problem, monitor: &Monitor) -> Result<(Dual, Optimum)> {
    check_size(problem.n())?;
    let mut lattice = Lattice::new(problem, monitor)?;
    monitor.begin("solving exactly", 0);
    for _ in 0..MAX_STEPS {
        if let Some(dual) = lattice.guess()
            && let Ok(optimum) = check(problem, &dual)
        {
            return Ok((dual, optimum));
        }
        monitor.advance(1)?;
        lattice.improve();
    }
    Err(Error::Unfinished(format!("the exact optimum was not found in {MAX_STEPS} steps")))
}

/// The exact value of a decimal or of `p/q`, if it is a valid η.
pub fn parse_eta(written: &str) -> Result<Rational> {
    let eta = text::parse(written).map_err(|cause| Error::Input(format!("eta: {cause}")))?;
    Eta::new(eta.to_f64().value())?;
    Ok(eta)
}

/// The problem whose entries are exactly K's floats.
pub fn problem_of(affinity: &Affinity, eta: Rational) -> Result<Problem> {
    check_size(affinity.n())?;
    affinity.check_entries()?;
    let k = affinity.to_dense().into_iter().map(|k| Rational::try_from(k).map_err(Error::input));
    Ok(Problem::new(k.collect::<Result<_>>()?, eta, affinity.diagonal())?)
}

fn check_size(n: usize) -> Result<()> {
    if n > MAX_SIZE {
        return Err(Error::TooLarge(format!("n = {n} is past the exact path's limit of {MAX_SIZE}")));
    }
    Ok(())
}
