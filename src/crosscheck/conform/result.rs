//! What a conformance run found.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::reply::{NoAnswer, Reason};
use super::shrink::Trial;
use crate::crosscheck::cases::{Case, Problem};
use crate::crosscheck::check::optimum;
use crate::crosscheck::{Check, CheckOptions, Diagnosis, Distance, Entry, Verdict};
use crate::{Result, RowSum};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Conformance {
    pub format: u32,
    pub counts: Counts,
    pub tolerance: f64,
    /// The convention in which every answer was judged.
    pub row_sum: RowSum,
    /// A few failures of different kinds, shrunk. The smallest wrong answer is first.
    pub failures: Vec<Failure>,
    pub cases: Vec<CaseResult>,
    /// The names of the files that were written, if the run had a folder.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    pub pass: usize,
    pub wrong: usize,
    pub undecided: usize,
    pub no_answer: usize,
}

impl Counts {
    pub(super) fn of(results: &[CaseResult]) -> Self {
        let count = |verdict| results.iter().filter(|result| result.verdict == verdict).count();
        let [pass, wrong, undecided, no_answer] =
            [CaseVerdict::Pass, CaseVerdict::Wrong, CaseVerdict::Undecided, CaseVerdict::NoAnswer].map(count);
        Self { pass, wrong, undecided, no_answer }
    }

    /// A run passes only if it had cases and all of them passed.
    pub fn verdict(self) -> Verdict {
        match self {
            Self { wrong: 1.., .. } => Verdict::Wrong,
            Self { pass: 1.., undecided: 0, no_answer: 0, .. } => Verdict::Pass,
            _ => Verdict::Undecided,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum CaseVerdict {
    Pass,
    Wrong,
    Undecided,
    NoAnswer,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CaseResult {
    pub id: String,
    pub verdict: CaseVerdict,
    pub family: String,
    pub hunts: String,
    pub n: usize,
    pub distance: Option<Distance>,
    pub worst_entry: Option<Entry>,
    pub diagnoses: Vec<Diagnosis>,
    pub no_answer: Option<NoAnswer>,
    /// How long the solver took to reply, its start included.
    pub seconds: f64,
}

impl CaseResult {
    pub(super) fn new(case: &Case, checked: std::result::Result<Check, NoAnswer>, seconds: f64) -> Self {
        let verdict = checked.as_ref().map_or(CaseVerdict::NoAnswer, |check| match check.verdict {
            Verdict::Pass => CaseVerdict::Pass,
            Verdict::Wrong => CaseVerdict::Wrong,
            Verdict::Undecided => CaseVerdict::Undecided,
        });
        let check = checked.as_ref().ok();
        Self {
            id: case.problem.id.clone(),
            verdict,
            family: case.family.clone(),
            hunts: case.hunts.clone(),
            n: case.problem.n(),
            distance: check.map(|check| check.distance),
            worst_entry: check.and_then(|check| check.worst_entry),
            diagnoses: check.map(|check| check.diagnoses.clone()).unwrap_or_default(),
            no_answer: checked.err(),
            seconds,
        }
    }

    /// The kind of failure: the first diagnosis, or the reason for no answer. `None` unless the solver failed.
    pub fn symptom(&self) -> Option<String> {
        match &self.no_answer {
            Some(NoAnswer { reason: Reason::Missing | Reason::Skipped, .. }) => None,
            Some(NoAnswer { reason, .. }) => Some(reason.to_string()),
            None => self.diagnoses.first().map(|diagnosis| diagnosis.fault.kind()),
        }
    }

    /// What was found, in a line or a few.
    pub fn findings(&self) -> Vec<String> {
        let distance = self.distance.map(|distance| format!("the distance from the optimum is {distance}"));
        let no_answer = self.no_answer.as_ref().map(|NoAnswer { reason, message }| format!("{reason}: {message}"));
        distance.into_iter().chain(self.diagnoses.iter().map(Diagnosis::to_string)).chain(no_answer).collect()
    }
}

/// A failure, as small as it could be made.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Failure {
    /// The id of the case that it came from.
    pub from: String,
    pub is_shrunk: bool,
    pub case: Case,
    /// The solver's answer and the optimum, in the run's convention.
    pub answer: Option<Vec<Vec<f64>>>,
    pub expected: Vec<Vec<f64>>,
    pub result: CaseResult,
    /// A shell command that runs this case alone, if the solver is a program.
    pub replay: Option<String>,
}

impl Failure {
    pub(super) fn new(from: &Problem, Trial { case, reply, result }: Trial, options: &CheckOptions) -> Result<Self> {
        let (problem, n) = (&case.problem, case.problem.n());
        let rows = |values: &[f64]| values.chunks(n).map(<[f64]>::to_vec).collect();
        let divisor = options.row_sum.unwrap_or_default().divisor(n);
        let expected =
            optimum(&problem.affinity()?, problem.eta, 1e-12, &options.monitor)?.matrix().map(|a| a / divisor);
        let (answer, expected) = (reply.matrix().map(rows), rows(&expected.to_dense()));
        Ok(Self { from: from.id.clone(), is_shrunk: problem != from, case, answer, expected, result, replay: None })
    }
}

impl fmt::Display for Conformance {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { counts: Counts { pass, wrong, undecided, no_answer }, tolerance, row_sum, .. } = self;
        let total = self.cases.len();
        writeln!(
            f,
            "{pass} of {total} cases pass; {wrong} wrong, {undecided} undecided, {no_answer} without an answer"
        )?;
        write!(f, "tolerance {tolerance:e}, row sums taken as {row_sum}")?;
        for family in self.cases.chunk_by(|a, b| a.family == b.family) {
            let name = |result: &CaseResult| match (&result.no_answer, result.verdict) {
                (_, CaseVerdict::Pass) => None,
                (Some(no_answer), _) => Some(no_answer.reason.to_string()),
                _ => Some(result.symptom().unwrap_or_else(|| "undecided".into())),
            };
            let mut names: Vec<String> = family.iter().filter_map(name).collect();
            names.sort();
            let tally: Vec<String> =
                names.chunk_by(String::eq).map(|same| format!("{} {}", same.len(), same[0])).collect();
            if !tally.is_empty() {
                write!(f, "\n  {:<14}{}", family[0].family, tally.join(", "))?;
            }
        }
        for Failure { from, is_shrunk, case, result, replay, .. } in &self.failures {
            let shrunk = if *is_shrunk { ", shrunk to" } else { "," };
            write!(f, "\n\n{from}{shrunk} n = {}, eta = {:?}", result.n, case.problem.eta.get())?;
            if result.n <= 4 {
                write!(f, ", K = {:?}", case.problem.k)?;
            }
            result.findings().iter().try_for_each(|finding| write!(f, "\n  {finding}"))?;
            replay.iter().try_for_each(|replay| write!(f, "\n  replay: {replay}"))?;
        }
        Ok(())
    }
}
