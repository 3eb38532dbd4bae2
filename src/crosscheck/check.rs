//! Judging one answer by its proved distance from the optimum.

use std::fmt;
use std::time::Instant;

use serde::Serialize;

use super::diagnose::{Diagnosis, diagnose};
use super::distance::{Distance, measure};
use super::rows::{Entry, Rows, convention};
use super::solved::{SolvedProblem, bound_to_resolve, optimum};
use crate::Matrix;
use crate::plot::Plot;
use crate::solve::check_tolerance;
use crate::{Affinity, Error, Eta, Monitor, Result, RowSum};

/// The largest distance that passes, unless the user says otherwise.
pub const DEFAULT_TOLERANCE: f64 = 1e-6;
/// Asks the solver for all that floats can give.
const FINEST: f64 = 1e-15;

/// How an answer is judged.
#[derive(Clone)]
pub struct CheckOptions {
    /// The largest distance that passes.
    pub tolerance: f64,
    /// What the answer's rows should sum to. By default it is recognised.
    pub row_sum: Option<RowSum>,
    /// Is told of progress, and can cancel.
    pub monitor: Monitor,
}

impl Default for CheckOptions {
    fn default() -> Self {
        Self { tolerance: DEFAULT_TOLERANCE, row_sum: None, monitor: Monitor::default() }
    }
}

/// What is proved about an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// It is within the tolerance of the optimum.
    Pass,
    /// It is further than the tolerance from the optimum.
    Wrong,
    /// The tolerance lies inside the interval for its distance.
    Undecided,
}

impl Verdict {
    fn of(distance: Distance, tolerance: f64) -> Self {
        if distance.high <= tolerance {
            Self::Pass
        } else if distance.low > tolerance {
            Self::Wrong
        } else {
            Self::Undecided
        }
    }
}

/// The judgement of one answer.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Check {
    /// It follows from the distance and the tolerance alone.
    pub verdict: Verdict,
    /// From the optimum.
    pub distance: Distance,
    /// The largest distance that passes.
    pub tolerance: f64,
    /// The size of K.
    pub n: usize,
    /// The η that the answer was judged for.
    pub eta: Eta,
    /// The convention that it was judged in.
    pub row_sum: RowSum,
    /// Given unless the verdict is a pass.
    pub worst_entry: Option<Entry>,
    /// Given if the verdict is wrong.
    pub diagnoses: Vec<Diagnosis>,
    /// Solving and judging, without reading files.
    pub seconds: f64,
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { distance, tolerance, n, row_sum, .. } = self;
        let verdict = match self.verdict {
            Verdict::Pass => "pass",
            Verdict::Wrong => "WRONG",
            Verdict::Undecided => "undecided",
        };
        writeln!(f, "{verdict}: the distance from the optimum is {distance} (tolerance {tolerance:e})")?;
        write!(f, "n = {n}, eta = {:?}, row sums taken as {row_sum}", self.eta.get())?;
        self.worst_entry.iter().try_for_each(|entry| write!(f, "\nworst entry: {entry}"))?;
        self.diagnoses.iter().try_for_each(|diagnosis| write!(f, "\n{diagnosis}"))
    }
}

/// Judges `candidate` as an answer to DS-D(K, η). It needs no duals from the candidate.
///
/// ```
/// use dsverify::checker::float::Candidate;
/// use dsverify::crosscheck::{CheckOptions, Verdict, check};
/// use dsverify::{Affinity, Diagonal, Eta, RowSum};
///
/// let k = Affinity::dense(vec![1.0, 0.0, 0.0, 1.0], Diagonal::Keep)?;
/// let answer = Candidate::Dense(&[0.75, 0.25, 0.25, 0.75]);
/// let result = check(&k, Eta::new(1.0)?, answer, &CheckOptions::default())?;
/// assert_eq!((result.verdict, result.row_sum), (Verdict::Pass, RowSum::One));
/// # Ok::<(), dsverify::Error>(())
/// ```
pub fn check<'c>(
    affinity: &Affinity,
    eta: Eta,
    candidate: impl Into<Matrix<'c>>,
    options: &CheckOptions,
) -> Result<Check> {
    Reference::new(affinity, eta, options.clone())?.judge(&candidate.into())
}

/// A problem with its certified optimum, against which answers are judged.
pub struct Reference<'a> {
    solved: SolvedProblem<'a>,
    options: CheckOptions,
    seconds: f64,
}

impl<'a> Reference<'a> {
    /// Solves the problem, well enough to judge at the tolerance.
    pub fn new(affinity: &'a Affinity, eta: Eta, options: CheckOptions) -> Result<Self> {
        check_tolerance(options.tolerance)?;
        let start = Instant::now();
        let optimum = optimum(affinity, eta, bound_to_resolve(options.tolerance).max(FINEST), &options.monitor)?;
        Ok(Self { solved: SolvedProblem { affinity, eta, optimum }, options, seconds: start.elapsed().as_secs_f64() })
    }

    /// Measures an answer, and diagnoses it if it is wrong.
    pub fn judge(&mut self, candidate: &Matrix) -> Result<Check> {
        let start = Instant::now();
        let n = self.solved.affinity.n();
        check_size(candidate, n)?;
        let row_sum = self.options.row_sum.or_else(|| convention(candidate, n)).unwrap_or_default();
        let rows = Rows::new(candidate, n, row_sum);
        let distance = self.decisive_distance(rows)?;

        let CheckOptions { tolerance, ref monitor, .. } = self.options;
        let verdict = Verdict::of(distance, tolerance);
        let worst_entry = if verdict == Verdict::Pass { None } else { rows.worst_entry(self.solved.optimum.matrix()) };
        let diagnoses = match verdict {
            Verdict::Wrong => diagnose(&self.solved, rows, distance, tolerance, monitor)?,
            Verdict::Pass | Verdict::Undecided => Vec::new(),
        };
        let seconds = self.seconds + start.elapsed().as_secs_f64();
        Ok(Check { verdict, distance, tolerance, n, eta: self.solved.eta, row_sum, worst_entry, diagnoses, seconds })
    }

    /// The distance of an answer. If that does not decide, the problem is solved again as finely as floats allow.
    fn decisive_distance(&mut self, rows: Rows) -> Result<Distance> {
        let distance = measure(&self.solved.optimum, rows);
        if Verdict::of(distance, self.options.tolerance) != Verdict::Undecided {
            return Ok(distance);
        }
        let finer = optimum(self.solved.affinity, self.solved.eta, FINEST, &self.options.monitor)?;
        if finer.error_bound() < self.solved.optimum.error_bound() {
            self.solved.optimum = finer;
        }
        Ok(measure(&self.solved.optimum, rows))
    }

    /// The optimum, a candidate that was judged, and the size of their difference, all with row sums n.
    pub fn pictures(&self, candidate: &Matrix, row_sum: RowSum) -> Vec<Plot> {
        let optimum = self.solved.optimum.matrix();
        let n = optimum.n();
        let rows = Rows::new(candidate, n, row_sum);
        let is_finite = |entry: &(usize, usize, f64)| entry.2.is_finite();
        let gaps =
            (0..n).flat_map(|i| rows.beside(optimum, i).map(move |(j, ours, theirs)| (i, j, (ours - theirs).abs())));
        vec![
            Plot::matrix("The optimum", n, optimum.entries().map(|(i, j, &value)| (i, j, value))),
            Plot::matrix("The candidate", n, rows.entries().filter(is_finite)),
            Plot::matrix("Size of the difference", n, gaps.filter(is_finite)),
        ]
    }
}

fn check_size(candidate: &Matrix, n: usize) -> Result<()> {
    if candidate.check_layout().is_err() {
        return Err(Error::input("the candidate is not a square matrix"));
    }
    let [rows, columns] = candidate.shape();
    if [rows, columns] != [n, n] {
        return Err(Error::Input(format!("the candidate is {rows} × {columns}, but K is {n} × {n}")));
    }
    Ok(())
}
