//! A certificate as a stream of numbers, for the checker that is extracted from Coq (`verify/proofs/verified`).
//!
//! Nothing here is trusted. That checker verifies the evidence, and prints digests of the matrices that it was sent.
//!
//! The stream is a line that names its format, the size n, and then one line for each of: η; whether there is a
//! candidate; the claimed bound; `negligible`; the candidate's factor; the common denominators of K and of the
//! candidate; the units of the duals and of the feasible matrix; and the 2n duals in their unit. Each row follows as a
//! size and that many cells. A cell is a column, and that pair's entries of K, the candidate and the feasible matrix.
//! Sizes and columns take four bytes, highest first. [`Number`] has the form of an entry.

use std::io::{self, BufWriter, Write};

use dashu::integer::{IBig, UBig};
use rayon::prelude::*;

use crate::checker::certificate::{Claim, ExactClaim, FloatClaim};
use crate::checker::exact::{common_denominator, numerator_over};
use crate::checker::reference::Plan as Feasible;
use crate::crosscheck::{check_size, convention};
use crate::{Dense, Error, Matrix, Monitor, Rational, Result, RowSum, Sparse, recheck, repair};

/// All n² entries of a kernel are sent, which for this many points takes a few minutes.
const MAX_KERNEL_POINTS: usize = 20_000;

/// Another solver's answer.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    /// Its entries.
    pub matrix: &'a Matrix<'a>,
    /// Its entries before they were rounded to floats. If they are known, they are judged instead.
    pub exact: Option<&'a Dense<'a, Rational>>,
    /// What its rows should sum to. By default it is recognised.
    pub row_sum: Option<RowSum>,
}

/// The byte `0`; or `f` and a float's eight bytes, lowest first; or `q` and a line with a fraction.
enum Number<'a> {
    /// In K, −∞ forbids the pair.
    Float(f64),
    Fraction(&'a Rational),
    Count(&'a UBig),
}

/// A certificate of either kind, with the evidence for its claim.
pub struct Transcript<'a> {
    claim: &'a Claim,
    candidate: Option<Candidate<'a>>,
    eta: Rational,
    k_denominator: UBig,
    duals: [Vec<Rational>; 2],
    feasible: Feasible,
}

impl<'a> Transcript<'a> {
    /// Finds the evidence. The candidate is judged if there is one, and otherwise the certificate's own claim.
    pub fn new(claim: &'a Claim, candidate: Option<Candidate<'a>>, monitor: &Monitor) -> Result<Self> {
        let (eta, k_denominator, duals, feasible) = match claim {
            Claim::Exact(exact) => {
                let (duals, feasible) = exact_evidence(exact);
                (exact.problem.eta().clone(), common_denominator(exact.problem.entries()), duals, feasible)
            }
            Claim::Float(float) => {
                let denominator = float_denominator(float)?;
                let (duals, feasible) = float_evidence(float, monitor)?;
                (exactly(float.eta.get()), denominator, duals, feasible)
            }
        };
        candidate.map_or(Ok(()), |candidate| check_size(candidate.matrix, duals[0].len()))?;
        Ok(Self { claim, candidate, eta, k_denominator, duals, feasible })
    }

    /// Writes the stream.
    pub fn write(&self, out: impl Write) -> io::Result<()> {
        let out = &mut BufWriter::with_capacity(1 << 16, out);
        self.write_heading(out)?;
        let [u, v] = &self.duals;
        let mut rising: Vec<usize> = (0..v.len()).collect();
        rising.sort_by(|&a, &b| v[a].cmp(&v[b]));
        for (i, dual) in u.iter().enumerate() {
            let limit = -dual;
            let columns = self.columns(i, rising.iter().copied().take_while(|&j| v[j] < limit));
            out.write_all(&(columns.len() as u32).to_be_bytes())?;
            for j in columns {
                out.write_all(&(j as u32).to_be_bytes())?;
                self.k(i, j).write(out)?;
                self.given(i, j).write(out)?;
                self.feasible.counts.get(i, j).map_or(Number::Float(0.0), Number::Count).write(out)?;
            }
        }
        out.flush()
    }

    fn write_heading(&self, out: &mut impl Write) -> io::Result<()> {
        let Self { candidate, eta, k_denominator, duals, feasible, .. } = self;
        let n = duals[0].len();
        let [bound, negligible] = match self.claim {
            Claim::Exact(_) => [0.0; 2],
            Claim::Float(float) => [float.error_bound, float.dual.negligible],
        }
        .map(exactly);
        let row_sum = candidate.and_then(|Candidate { matrix, row_sum, .. }| row_sum.or_else(|| convention(matrix, n)));
        let factor = exactly(row_sum.unwrap_or_default().divisor(n));
        let given_places = candidate.and_then(|candidate| candidate.matrix.entries().map(|(.., x)| places(x)).max());
        let given_denominator = match candidate.and_then(|candidate| candidate.exact) {
            Some(exact) => common_denominator(exact.values.iter()),
            None => UBig::ONE << given_places.unwrap_or(0),
        };

        // The duals' unit must divide those of K, and of η times the other two matrices.
        let units = [Rational::ONE / k_denominator, eta * &feasible.unit, eta * &factor / &given_denominator];
        let denominator = common_denominator(duals.iter().flatten().chain(&units));

        out.write_all(b"dsverify stream 1\n")?;
        out.write_all(&(n as u32).to_be_bytes())?;
        writeln!(out, "{eta}\n{}\n{bound}\n{negligible}\n{factor}", candidate.is_some())?;
        writeln!(out, "{k_denominator}\n{given_denominator}\n1/{denominator}\n{}", feasible.unit)?;
        duals.iter().flatten().try_for_each(|dual| writeln!(out, "{}", numerator_over(dual, &denominator)))
    }

    /// The columns to list in row i. For a sparse K, `active_zeros` are those at which an unstored entry is active.
    fn columns(&self, i: usize, active_zeros: impl Iterator<Item = usize>) -> Vec<usize> {
        let sparse = if let Claim::Float(float) = self.claim { float.affinity.as_sparse() } else { None };
        let Some(k) = sparse else { return (0..self.duals[1].len()).collect() };
        let stored = k.row(i).0.iter().chain(self.feasible.counts.row(i).0).map(|&j| j as usize);
        let given = self.candidate.into_iter().flat_map(|candidate| candidate.matrix.row(i).map(|(j, _)| j));
        let mut columns: Vec<usize> = stored.chain(given).chain(active_zeros).chain([i]).collect();
        columns.sort();
        columns.dedup();
        columns
    }

    fn given(&self, i: usize, j: usize) -> Number<'_> {
        match self.candidate {
            Some(Candidate { exact: Some(exact), .. }) => Number::Fraction(exact.get(i, j)),
            Some(Candidate { matrix, .. }) => Number::Float(matrix.get(i, j)),
            None => Number::Float(0.0),
        }
    }

    fn k(&self, i: usize, j: usize) -> Number<'_> {
        match self.claim {
            Claim::Exact(exact) if exact.problem.allows(i, j) => Number::Fraction(exact.problem.entry(i, j)),
            Claim::Float(float) if float.affinity.diagonal().allows(i, j) => Number::Float(float.affinity.entry(i, j)),
            _ => Number::Float(f64::NEG_INFINITY),
        }
    }
}

impl Number<'_> {
    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        match *self {
            Self::Float(0.0) => out.write_all(b"0"),
            Self::Float(x) => out.write_all(b"f").and_then(|()| out.write_all(&x.to_le_bytes())),
            Self::Count(count) => writeln!(out, "q{count}"),
            // A digest must not depend on how a number was stored.
            Self::Fraction(x) => match x.to_f64().value() {
                float if Rational::try_from(float).is_ok_and(|value| value == *x) => Self::Float(float).write(out),
                _ => writeln!(out, "q{x}"),
            },
        }
    }
}

/// The duals, and their own matrix as the feasible one. If it is feasible, the proved distance is zero.
fn exact_evidence(ExactClaim { problem, dual }: &ExactClaim) -> ([Vec<Rational>; 2], Feasible) {
    let n = problem.n();
    // Lists of the wrong length prove nothing, so they are offered with an empty matrix.
    let fits = dual.u.len() == n && dual.v.len() == n;
    let duals = [&dual.u, &dual.v].map(|side| if fits { side.clone() } else { vec![Rational::ZERO; n] });
    let denominator = common_denominator(duals.iter().flatten().chain(problem.entries()));
    let [u, v] = duals.each_ref().map(|side| side.iter().map(|x| numerator_over(x, &denominator)).collect::<Vec<_>>());
    let counts = Sparse::from_fn(n, |i, j| {
        let slack: IBig = numerator_over(problem.entry(i, j), &denominator) - &u[i] - &v[j];
        UBig::try_from(slack).ok().filter(|_| fits && problem.allows(i, j))
    });
    (duals, Feasible { counts, unit: Rational::ONE / (problem.eta() * &denominator) })
}

/// The duals, and the feasible matrix that `recheck` gives the reference checker.
fn float_evidence(claim: &FloatClaim, monitor: &Monitor) -> Result<([Vec<Rational>; 2], Feasible)> {
    let feasible = repair::evidence_for(&claim.affinity, recheck::certify(claim, monitor)?.matrix(), monitor)?;
    let feasible = feasible.feasible.unwrap_or(feasible.near);
    let add = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(&a, &b)| exactly(a) + exactly(b)).collect();
    let (offset, correction) = (&claim.dual.offset, &claim.dual.correction);
    Ok(([add(&offset.rows, &correction.rows), add(&offset.columns, &correction.columns)], feasible))
}

/// A power of two that makes every entry of K whole.
fn float_denominator(FloatClaim { affinity, .. }: &FloatClaim) -> Result<UBig> {
    let n = affinity.n();
    if affinity.as_kernel().is_some() && n > MAX_KERNEL_POINTS {
        return Err(Error::TooLarge(format!(
            "the verified checker reads every entry of a kernel, so it takes at most {MAX_KERNEL_POINTS} points, not \
             {n}; use `dsverify recheck`"
        )));
    }
    let most = match affinity.as_sparse() {
        Some(sparse) => sparse.entries().map(|(.., &k)| places(k)).max(),
        None => (0..n).into_par_iter().filter_map(|i| (0..n).map(|j| places(affinity.entry(i, j))).max()).max(),
    };
    Ok(UBig::ONE << most.unwrap_or(0))
}

/// At least the number of binary places that a finite float has after the point.
fn places(x: f64) -> usize {
    const LAST_PLACE: u64 = 1075;
    if x == 0.0 { 0 } else { LAST_PLACE.saturating_sub(x.abs().to_bits() >> 52) as usize }
}

fn exactly(x: f64) -> Rational {
    Rational::try_from(x).expect("a claim's numbers are finite")
}
