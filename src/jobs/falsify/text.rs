//! A search's result as plain text.

use std::fmt;

use super::{Case, Counterexample, Example, Falsification, OtherSolve, Search};
use crate::theory::claim::{Counts, Verdict};
use crate::theory::matrix::Matrix;

impl fmt::Display for Falsification {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Counts { held, vacuous, undecided, refuted } = self.counts;
        writeln!(f, "{}: {}", self.statement, self.verdict.name())?;
        writeln!(f, "{held} held, {vacuous} vacuous, {undecided} undecided, {refuted} refuted")?;
        if let Some(first) = &self.first_undecided {
            writeln!(f, "Case {} is undecided: {}", first.index, first.cause)?;
        }
        match (&self.counterexample, self.verdict) {
            (Some(found), _) => {
                let keywords = keywords(&Search { index: Some(found.index), ..self.search });
                write!(f, "The smallest counterexample found, which replays with {keywords}:\n{found}")
            }
            (None, Verdict::Vacuous) => writeln!(f, "No case met the hypothesis, with {}.", keywords(&self.search)),
            (None, _) => writeln!(f, "No counterexample was found with {}. That is no proof.", keywords(&self.search)),
        }
    }
}

/// The Python keywords that choose these cases, without those that have their default.
fn keywords(Search { family, seed, index, .. }: &Search) -> String {
    let usual = Search::default().family;
    let keywords = [
        Some(format!("seed={seed}")),
        index.map(|index| format!("index={index}")),
        (!family.symmetric).then(|| "symmetric=False".into()),
        (!family.nonnegative).then(|| "nonnegative=False".into()),
        family.psd.then(|| "psd=True".into()),
        (family.diagonal != usual.diagonal).then(|| format!("diagonal={:?}", family.diagonal.name())),
        family.clusters.map(|clusters| format!("clusters={clusters}")),
        (family.min_n != usual.min_n).then(|| format!("min_n={}", family.min_n)),
        (family.max_n != usual.max_n).then(|| format!("max_n={}", family.max_n)),
    ];
    keywords.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

impl fmt::Display for Counterexample {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.example.fmt(f)?;
        for OtherSolve { problem, k, a } in self.shown_solves() {
            let which = if k.is_some() { "another K" } else { "the same K" };
            writeln!(f, "The statement also solved {which} at eta = {}:", problem.eta())?;
            k.map_or(Ok(()), |k| write_matrix(f, "K", &k))?;
            write_matrix(f, "A", &a)?;
        }
        if let more @ 1.. = self.solves.len().saturating_sub(1 + Self::SHOWN_SOLVES) {
            writeln!(f, "Solves that are not shown, but would be saved: {more}")?;
        }
        if !self.repeats {
            writeln!(f, "Asked again, the statement gave another answer. Draw its random choices from case.seed.")?;
        }
        Ok(())
    }
}

impl fmt::Display for Example {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Case { k, eta, diagonal, labels, seed } = &self.case;
        let (n, diagonal) = (k.n(), diagonal.name());
        writeln!(f, "n = {n}, eta = {eta}, labels = {labels:?}, diagonal = {diagonal}, case.seed = {seed}")?;
        write_matrix(f, "K", k)?;
        write_matrix(f, "A", &self.a)
    }
}

/// `name = `, and then the rows with their columns aligned.
fn write_matrix(f: &mut fmt::Formatter, name: &str, matrix: &Matrix) -> fmt::Result {
    let width = matrix.entries().iter().map(|entry| entry.to_string().len()).max().unwrap_or(0);
    for i in 0..matrix.n() {
        let cells: Vec<_> = matrix.row(i).iter().map(|entry| format!("{:>width$}", entry.to_string())).collect();
        let margin = if i == 0 { format!("{name} =") } else { " ".repeat(name.len() + 2) };
        writeln!(f, "{margin} [{}]", cells.join("  "))?;
    }
    Ok(())
}
