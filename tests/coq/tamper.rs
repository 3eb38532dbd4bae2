//! Changes to a valid certificate. Some always break it, some never do, and some only on certain problems.

use dsverify::checker::exact::{Dual, Problem, check, text};
use dsverify::coq::Definitions;
use dsverify::{Diagonal, Rational};

#[derive(Clone, Copy, Debug)]
pub enum Tampering {
    Nothing,
    RaiseRowDual,
    LowerColumnDual,
    /// Adds to every u what it takes from every v, which changes no entry.
    ShiftDuals,
    DropDual,
    DoubleEta,
    LowerEntry,
    Transpose,
    OtherDiagonal,
    /// Swaps two slacks in the first row, so that only columns can be wrong.
    BreakColumns,
    /// Claims the optimum with its first two rows swapped, which has the right sums.
    SwapRowsOfAnswer,
}

pub const TAMPERINGS: [Tampering; 11] = {
    use Tampering::*;
    [
        Nothing,
        RaiseRowDual,
        LowerColumnDual,
        ShiftDuals,
        DropDual,
        DoubleEta,
        LowerEntry,
        Transpose,
        OtherDiagonal,
        BreakColumns,
        SwapRowsOfAnswer,
    ]
};

/// A claim that these duals prove `answer` optimal.
pub struct Attempt {
    pub name: String,
    problem: Problem,
    dual: Dual,
    answer: Vec<Rational>,
}

impl Attempt {
    pub fn passes_in_rust(&self) -> bool {
        check(&self.problem, &self.dual).is_ok_and(|optimum| optimum.matrix().to_dense() == self.answer)
    }

    pub fn definitions(&self) -> Definitions<'_> {
        Definitions { problem: &self.problem, dual: &self.dual, optimum: &self.answer }
    }
}

impl Tampering {
    /// `None` if the problem is too small for this change.
    pub fn apply(self, name: &str, problem: &Problem, dual: &Dual) -> Option<Attempt> {
        let (n, mut dual) = (problem.n(), dual.clone());
        let (mut k, mut eta, mut diagonal) = (problem.entries().to_vec(), problem.eta().clone(), problem.diagonal());
        let nudge = &eta * text::parse("1e-40").unwrap();
        match self {
            Self::BreakColumns | Self::SwapRowsOfAnswer if n == 1 => return None,
            Self::Nothing | Self::DropDual | Self::SwapRowsOfAnswer => {}
            Self::RaiseRowDual => dual.u[n / 2] += nudge,
            Self::LowerColumnDual => dual.v[n - 1] -= nudge,
            Self::ShiftDuals => {
                dual.u.iter_mut().for_each(|u| *u += &eta);
                dual.v.iter_mut().for_each(|v| *v -= &eta);
            }
            Self::DoubleEta => eta *= Rational::from(2),
            Self::LowerEntry => k[n - 1] -= nudge,
            Self::Transpose => k = (0..n * n).map(|at| problem.entry(at % n, at / n).clone()).collect(),
            Self::OtherDiagonal if diagonal == Diagonal::Forbid => diagonal = Diagonal::Zero,
            Self::OtherDiagonal => diagonal = Diagonal::Forbid,
            Self::BreakColumns => {
                let difference = &dual.v[n - 1] - &dual.v[n - 2];
                (k[n - 2], k[n - 1]) = (&k[n - 1] - &difference, &k[n - 2] + &difference);
            }
        }
        let problem = Problem::new(k, eta, diagonal).ok()?;
        // The answer follows the tampered numbers, so that Coq must find the fault in the sums, as Rust does.
        let entry = |i: usize, j: usize| {
            let slack = problem.entry(i, j) - &dual.u[i] - &dual.v[j];
            if problem.allows(i, j) { slack.max(Rational::ZERO) / problem.eta() } else { Rational::ZERO }
        };
        let mut answer: Vec<_> = (0..n * n).map(|at| entry(at / n, at % n)).collect();
        match self {
            Self::SwapRowsOfAnswer => answer[..2 * n].rotate_left(n),
            Self::DropDual => drop(dual.v.pop()),
            _ => {}
        }
        Some(Attempt { name: format!("{self:?} on {name}"), problem, dual, answer })
    }
}
