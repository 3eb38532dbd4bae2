//! A doubly stochastic matrix nearest to K/η in the entrywise ℓ1 norm. There may be many.

use good_lp::{Expression, ProblemVariables, Solution, SolverModel, microlp, variable};

use crate::Matrix;
use crate::{Diagonal, Error, Eta, Result};

/// The most rows for which the linear program is solved.
pub const MAX_PROGRAM_SIZE: usize = 120;
/// As a share of n. It covers the rounding of a row sum.
const ROUNDING: f64 = 1e-12;
/// The largest error accepted in the program's row and column sums, as a share of n.
const FEASIBILITY: f64 = 1e-7;

/// A projection in the ℓ1 norm.
pub struct Nearest {
    /// Its rows and columns sum to n.
    pub matrix: Matrix<'static>,
    /// Whether only the diagonal changed, so that no linear program was needed.
    pub is_closed_form: bool,
}

/// By the closed form where that is valid, and otherwise by a linear program.
pub fn project(k: &Matrix, eta: Eta, diagonal: Diagonal) -> Result<Nearest> {
    let least = least_closed_form_eta(k).filter(|_| diagonal != Diagonal::Forbid);
    if least.is_some_and(|least| least <= eta.get() * (1.0 + ROUNDING)) {
        return Ok(Nearest { matrix: closed_form(k, eta), is_closed_form: true });
    }
    if k.n() > MAX_PROGRAM_SIZE {
        let closed = match least {
            Some(least) => format!("eta of at least {least:e}"),
            None => "a symmetric, non-negative K and a diagonal that is not forbidden".into(),
        };
        return Err(Error::Input(format!(
            "the closed form of the l1 projection needs {closed}, and n = {} is past the limit of {MAX_PROGRAM_SIZE} \
             rows for its linear program",
            k.n()
        )));
    }
    Ok(Nearest { matrix: linear_program(k, eta, diagonal)?, is_closed_form: false })
}

/// The least η at which only the diagonal need change: no row may sum to more than nη off the diagonal.
pub fn least_closed_form_eta(k: &Matrix) -> Option<f64> {
    let applies = k.is_symmetric() && k.entries().all(|(i, j, value)| i == j || value > 0.0);
    applies
        .then(|| (0..k.n()).map(|i| off_diagonal(k, i).map(|entry| entry.1).sum()).fold(0.0, f64::max) / k.n() as f64)
}

fn off_diagonal<'k>(k: &'k Matrix, i: usize) -> impl Iterator<Item = (usize, f64)> + 'k {
    k.row(i).filter(move |entry| entry.0 != i)
}

/// K/η − diag(K1)/η + nI, whose Laplacian is that of the ratio cut.
fn closed_form(k: &Matrix, eta: Eta) -> Matrix<'static> {
    k.with_rows(k.shape(), |i| {
        let mut row: Vec<(usize, f64)> = off_diagonal(k, i).map(|(j, value)| (j, value / eta.get())).collect();
        let rest = k.n() as f64 - row.iter().map(|entry| entry.1).sum::<f64>();
        row.insert(row.partition_point(|entry| entry.0 < i), (i, rest.max(0.0)));
        row
    })
}

/// Each entry starts from K/η, clipped to the range of A, and pays for every unit by which it rises or falls.
pub fn linear_program(k: &Matrix, eta: Eta, diagonal: Diagonal) -> Result<Matrix<'static>> {
    let (n, total) = (k.n(), k.n() as f64);
    let mut starts = vec![0.0; n * n];
    k.entries().for_each(|(i, j, value)| starts[i * n + j] = (value / eta.get()).clamp(0.0, total));
    let (mut variables, mut cost) = (ProblemVariables::new(), Expression::default());
    let (mut entries, mut sums) = (vec![Expression::default(); n * n], vec![Expression::default(); 2 * n]);
    for at in (0..n * n).filter(|at| diagonal.allows(at / n, at % n)) {
        let (rise, fall) = (variables.add(variable().min(0)), variables.add(variable().clamp(0, starts[at])));
        cost += rise + fall;
        entries[at] = starts[at] + rise - fall;
        sums[at / n] += &entries[at];
        sums[n + at % n] += &entries[at];
    }
    // The last column's sum follows from the others.
    let constraints = sums[..2 * n - 1].iter().map(|sum| sum.clone().eq(total));
    let failed = |cause: String| Error::Unfinished(format!("the linear program of the l1 projection failed: {cause}"));
    let model = variables.minimise(cost).using(microlp).with_all(constraints);
    let solution = model.solve().map_err(|error| failed(error.to_string()))?;
    if !sums.iter().all(|sum| (solution.eval(sum) / total - 1.0).abs() <= FEASIBILITY) {
        return Err(failed("its answer is not doubly stochastic".into()));
    }
    let values = entries.iter().map(|entry| solution.eval(entry)).map(|a| if a > ROUNDING * total { a } else { 0.0 });
    let matrix = Matrix::square(values.collect::<Vec<_>>());
    // The mean of two minimisers is another.
    Ok(if k.is_symmetric() { matrix.symmetric_part() } else { matrix })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn nearest(eta: f64, diagonal: Diagonal) -> (Vec<(usize, usize, f64)>, bool) {
        let k = Matrix::square(vec![0.0, 1.0, 1.0, 0.0]);
        let found = project(&k, Eta::new(eta).unwrap(), diagonal).unwrap();
        (found.matrix.entries().collect(), found.is_closed_form)
    }

    #[test]
    fn the_closed_form_is_used_only_where_it_is_feasible() {
        let swap = vec![(0, 1, 2.0), (1, 0, 2.0)];
        assert_eq!(nearest(2.0, Diagonal::Keep), (vec![(0, 0, 1.5), (0, 1, 0.5), (1, 0, 0.5), (1, 1, 1.5)], true));
        assert_eq!(nearest(0.5, Diagonal::Keep), (swap.clone(), true));
        assert_eq!(nearest(0.25, Diagonal::Keep), (swap.clone(), false));
        assert_eq!(nearest(2.0, Diagonal::Forbid), (swap, false));
    }
}
