//! A counterexample as LaTeX displays. They need no package, and hold no text of the user's.

use super::{Case, Counterexample, Example, OtherSolve};
use crate::theory::matrix::Matrix;
use crate::{Diagonal, Rational};

impl Example {
    /// K, η and the labels, and then the optimum.
    pub fn latex(&self) -> String {
        let Case { k, eta, diagonal, labels, .. } = &self.case;
        let labels: Vec<_> = labels.iter().map(usize::to_string).collect();
        let mut given = vec![
            format!("K = {}", matrix(k)),
            format!(r"\eta = {eta}"),
            format!(r"\mathrm{{labels}} = ({})", labels.join(", ")),
        ];
        match diagonal {
            Diagonal::Keep => (),
            Diagonal::Zero => given.push(r"K_{ii} \leftarrow 0".into()),
            Diagonal::Forbid => given.push("A_{ii} = 0".into()),
        }
        display(&given) + &display(&[format!(r"A^*(K, \eta) = {}", matrix(&self.a))])
    }
}

impl Counterexample {
    /// The case, and then the other problems that the statement solved.
    pub fn latex(&self) -> String {
        let mut latex = self.example.latex();
        for (OtherSolve { problem, k, a }, count) in self.shown_solves().zip(1..) {
            let name = if k.is_some() { format!("K_{count}") } else { "K".into() };
            if let Some(k) = k {
                latex += &display(&[format!("{name} = {}", matrix(&k))]);
            }
            latex += &display(&[format!("A^*({name}, {}) = {}", problem.eta(), matrix(&a))]);
        }
        latex
    }
}

fn display(equations: &[String]) -> String {
    format!("\\[\n{}\n\\]\n", equations.join(", \\quad\n"))
}

/// An `array`, since `pmatrix` needs amsmath and stops at ten columns.
/// Entries are written `p/q`, since stacked fractions in neighbouring rows would touch.
fn matrix(matrix: &Matrix) -> String {
    let row = |i| matrix.row(i).iter().map(Rational::to_string).collect::<Vec<_>>().join(" & ");
    let rows: Vec<_> = (0..matrix.n()).map(row).collect();
    let columns = "c".repeat(matrix.n());
    format!("\\left(\\begin{{array}}{{{columns}}}\n{}\n\\end{{array}}\\right)", rows.join(" \\\\\n"))
}
