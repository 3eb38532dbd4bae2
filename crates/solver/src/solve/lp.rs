//! The linear programs, through good_lp. They share nothing with the dual path or the QP path.
//!
//! The assignment problem is the limit of DS-D as η → 0, and it also gives the Frank-Wolfe gap of any feasible matrix.
//! The dual search decides statement 1 of Theorem 2.2. The theory crate verifies each answer in rationals.

use good_lp::{Expression, ProblemVariables, ResolutionError, Solution, SolverModel, Variable, microlp, variable};

use crate::theory::solvers::{PairBound, Search};
use crate::{Error, Result};

/// The column of each row in a permutation of the greatest total weight. `weights` is n × n, row by row.
pub fn assignment(n: usize, weights: &[f64]) -> Result<Vec<usize>> {
    let mut variables = ProblemVariables::new();
    let shares = variables.add_vector(variable().min(0), n * n);
    let mut program = variables.maximise(weighted(&shares, weights.iter().copied())).using(microlp);
    for i in 0..n {
        program.add_constraint(shares[i * n..][..n].iter().sum::<Expression>().eq(1));
        program.add_constraint(shares[i..].iter().step_by(n).sum::<Expression>().eq(1));
    }
    // The simplex method ends on a vertex, and each vertex is a permutation matrix.
    let solution = program.solve().map_err(failure)?;
    Ok((0..n * n).filter(|&at| solution.value(shares[at]) > 0.5).map(|at| at % n).collect())
}

/// An α ∈ Rⁿ that meets the bounds, or multipliers that show that there is none.
pub fn search(n: usize, bounds: &[PairBound<f64>]) -> Result<Search> {
    let mut variables = ProblemVariables::new();
    let alpha = variables.add_vector(variable(), n);
    let mut program = variables.minimise(0).using(microlp);
    for &PairBound { pair: (i, j), value, tight } in bounds {
        let total = alpha[i] + alpha[j];
        program.add_constraint(if tight { total.eq(value) } else { total.geq(value) });
    }
    match program.solve() {
        Ok(solution) => Ok(Search::Point(alpha.iter().map(|&dual| solution.value(dual)).collect())),
        Err(ResolutionError::Infeasible) => obstruction(n, bounds).map(Search::Obstruction),
        Err(error) => Err(failure(error)),
    }
}

/// Farkas' alternative: a combination of the bounds in which α cancels, with the greatest right side.
fn obstruction(n: usize, bounds: &[PairBound<f64>]) -> Result<Vec<f64>> {
    let mut variables = ProblemVariables::new();
    let multipliers: Vec<_> =
        bounds.iter().map(|bound| variables.add(variable().clamp(if bound.tight { -1 } else { 0 }, 1))).collect();
    let mut program = variables.maximise(weighted(&multipliers, bounds.iter().map(|bound| bound.value))).using(microlp);
    let mut coefficients = vec![Expression::default(); n];
    for (bound, &multiplier) in bounds.iter().zip(&multipliers) {
        coefficients[bound.pair.0] += multiplier;
        coefficients[bound.pair.1] += multiplier;
    }
    for coefficient in coefficients {
        program.add_constraint(coefficient.eq(0));
    }
    let solution = program.solve().map_err(failure)?;
    Ok(multipliers.iter().map(|&multiplier| solution.value(multiplier)).collect())
}

fn weighted(variables: &[Variable], weights: impl Iterator<Item = f64>) -> Expression {
    variables.iter().zip(weights).map(|(&variable, weight)| weight * variable).sum()
}

fn failure(error: ResolutionError) -> Error {
    Error::Unfinished(format!("the linear program failed: {error}"))
}
