//! Judging one answer by its proved distance from the optimum.

use std::fmt;
use std::time::Instant;

use serde::{Serialize, Serializer};

use super::diagnose::{Diagnosis, diagnose};
use super::rows::{Rows, convention};
use crate::checker::float::{Candidate, Certified};
use crate::plot::{Plot, short};
use crate::solve::{Options, Target, solve};
use crate::{Affinity, Error, Eta, Monitor, Result, RowSum};

pub const DEFAULT_TOLERANCE: f64 = 1e-6;
/// Asks the solver for all that floats can give.
const FINEST: f64 = 1e-15;

#[derive(Clone)]
pub struct CheckOptions {
    /// The largest distance that passes.
    pub tolerance: f64,
    /// By default it is recognised.
    pub row_sum: Option<RowSum>,
    pub monitor: Monitor,
}

impl Default for CheckOptions {
    fn default() -> Self {
        Self { tolerance: DEFAULT_TOLERANCE, row_sum: None, monitor: Monitor::default() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Pass,
    Wrong,
    Undecided,
}

/// An interval that is proved to contain ‖C − A*‖_F/‖A*‖_F.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Distance {
    pub low: f64,
    pub high: f64,
}

impl Distance {
    fn verdict(self, tolerance: f64) -> Verdict {
        match (self.high <= tolerance, self.low > tolerance) {
            (true, _) => Verdict::Pass,
            (false, true) => Verdict::Wrong,
            (false, false) => Verdict::Undecided,
        }
    }
}

/// `[low, high]`. JSON has no infinity, so the largest float stands for it.
impl Serialize for Distance {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        [self.low.min(f64::MAX), self.high.min(f64::MAX)].serialize(serializer)
    }
}

impl fmt::Display for Distance {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // Widened by more than the rounding to three digits can take back.
        let (low, high) = (short(self.low * 0.994), short(self.high * 1.006));
        match () {
            _ if self.low == f64::INFINITY => write!(f, "infinite"),
            _ if self.low == 0.0 => write!(f, "at most {high}"),
            _ if self.high <= self.low * 1.001 => write!(f, "about {}", short(self.high)),
            _ => write!(f, "between {low} and {high}"),
        }
    }
}

/// One entry of the candidate beside the optimum's, both in the candidate's convention. Indices count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Entry {
    pub row: usize,
    pub column: usize,
    pub found: f64,
    pub expected: f64,
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { row, column, found, expected } = self;
        write!(f, "row {row}, column {column} (counting from 0) is {found:?}, where the optimum has {expected:?}")
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Check {
    pub verdict: Verdict,
    pub distance: Distance,
    pub tolerance: f64,
    pub n: usize,
    pub eta: Eta,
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
pub fn check(affinity: &Affinity, eta: Eta, candidate: Candidate, options: &CheckOptions) -> Result<Check> {
    Reference::new(affinity, eta, options.clone())?.judge(candidate)
}

/// A problem with its certified optimum, against which answers are judged.
pub struct Reference<'a> {
    pub(super) affinity: &'a Affinity<'a>,
    pub(super) eta: Eta,
    pub(super) options: CheckOptions,
    pub(super) optimum: Certified,
    seconds: f64,
}

impl<'a> Reference<'a> {
    pub fn new(affinity: &'a Affinity, eta: Eta, options: CheckOptions) -> Result<Self> {
        check_tolerance(options.tolerance)?;
        let start = Instant::now();
        let optimum = optimum(affinity, eta, (options.tolerance * 1e-3).clamp(FINEST, 1e-9), &options.monitor)?;
        Ok(Self { affinity, eta, options, optimum, seconds: start.elapsed().as_secs_f64() })
    }

    pub fn judge(&mut self, candidate: Candidate) -> Result<Check> {
        let (start, n, tolerance) = (Instant::now(), self.affinity.n(), self.options.tolerance);
        let size = match candidate {
            Candidate::Dense(values) if values.len().isqrt().pow(2) == values.len() => values.len().isqrt(),
            Candidate::Dense(_) => return Err(Error::input("the candidate is not a square matrix")),
            Candidate::Sparse(matrix) => matrix.n(),
        };
        if size != n {
            return Err(Error::Input(format!("the candidate is {size} × {size}, but K is {n} × {n}")));
        }
        let row_sum = self.options.row_sum.or_else(|| convention(candidate, n)).unwrap_or_default();
        let rows = Rows::new(candidate, n, row_sum);
        let mut distance = measure(&self.optimum, rows);
        if distance.verdict(tolerance) == Verdict::Undecided {
            let finer = optimum(self.affinity, self.eta, FINEST, &self.options.monitor)?;
            if finer.error_bound() < self.optimum.error_bound() {
                (distance, self.optimum) = (measure(&finer, rows), finer);
            }
        }
        let verdict = distance.verdict(tolerance);
        let worst_entry = (verdict != Verdict::Pass).then(|| rows.worst_entry(self.optimum.matrix())).flatten();
        let diagnoses = if verdict == Verdict::Wrong { diagnose(self, rows, distance)? } else { Vec::new() };
        let seconds = self.seconds + start.elapsed().as_secs_f64();
        Ok(Check { verdict, distance, tolerance, n, eta: self.eta, row_sum, worst_entry, diagnoses, seconds })
    }

    /// The optimum, a candidate that was judged, and the size of their difference, all with row sums n.
    pub fn pictures(&self, candidate: Candidate, row_sum: RowSum) -> Vec<Plot> {
        let (n, optimum) = (self.affinity.n(), self.optimum.matrix());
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

pub(super) fn check_tolerance(tolerance: f64) -> Result<()> {
    if tolerance > 0.0 && tolerance.is_finite() {
        return Ok(());
    }
    Err(Error::Input(format!("the tolerance is {tolerance}; it must be positive and finite")))
}

pub(super) fn optimum(affinity: &Affinity, eta: Eta, tolerance: f64, monitor: &Monitor) -> Result<Certified> {
    let options = Options { tolerance: Some(tolerance), monitor: monitor.clone(), ..Options::default() };
    Ok(solve(affinity, Target::Eta(eta), &options)?.certified)
}

pub(super) fn measure(optimum: &Certified, rows: Rows) -> Distance {
    let [low, high] = optimum.distance(rows.candidate, rows.scale);
    Distance { low, high }
}
