//! The exact optimum, in rationals.
//!
//! Floats suggest the support, one linear system gives the duals on it, and the checker accepts or rejects them.
//! Where floats cannot tell a tie from a near tie, Newton steps at ever higher precision improve the guess.

mod lattice;
pub mod linear;
mod support;

use lattice::Lattice;
pub use lattice::MAX_DENOMINATOR_BITS;

use crate::checker::exact::{Dual, Optimum, Problem, check};
use crate::{Error, Monitor, Result};

pub const MAX_SIZE: usize = 500;
const MAX_STEPS: usize = 2000;

/// The optimum, and duals that prove it. They are equal on both sides if K is symmetric.
pub fn solve(problem: &Problem, monitor: &Monitor) -> Result<(Dual, Optimum)> {
    if problem.n() > MAX_SIZE {
        return Err(Error::Input(format!("n = {} is past the exact path's limit of {MAX_SIZE}", problem.n())));
    }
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
