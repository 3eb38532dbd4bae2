//! Solving DS-D(K, η), in floats with a proved bound or exactly.

use std::fmt;
use std::path::Path;
use std::time::Instant;

use serde::Serialize;

use super::rows::main_output;
use super::target::target;
use super::{Input, Number};
use crate::checker::affinity::Source;
use crate::checker::certificate::Certificate;
use crate::checker::exact::{Dual, Optimum};
use crate::formats::{Batch, Output, check_outputs};
use crate::solve::{Method, Options, Solution, Summary, exact, solve};
use crate::{Affinity, Error, Monitor, Result, RowSum, coq, memory};

/// The options of `solve`. Exactly one of `eta` and `neighbors` must be given.
#[derive(Clone, Copy, Debug, Default)]
pub struct Request<'a> {
    /// The scaling parameter.
    pub eta: Option<Number<'a>>,
    /// The number of non-zeros wanted in a row, from which η is chosen.
    pub neighbors: Option<f64>,
    /// Which solver proposes the answer.
    pub method: Method,
    /// The error bound to reach. The default depends on the method.
    pub tolerance: Option<f64>,
    /// Whether to find the rational optimum.
    pub exact: bool,
    /// Whether to prove which entries of the optimum are zero.
    pub support: bool,
    /// Where to write A.
    pub out: Option<&'a Path>,
    /// Whether that file, and the result, carry the names of the input's rows.
    pub keep_names: bool,
    /// What the rows of the written matrix sum to.
    pub row_sum: RowSum,
    /// Where to write a certificate.
    pub certificate: Option<&'a Path>,
    /// With `exact`, where to write a Coq file.
    pub coq: Option<&'a Path>,
}

/// An answer, and what is proved about it.
#[derive(Serialize)]
pub struct Solved {
    /// The bound and the other figures.
    #[serde(flatten)]
    pub summary: Summary,
    /// The names of the rows, if they were asked for or are a graph's nodes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub names: Option<Vec<String>>,
    /// The matrix and its duals.
    #[serde(skip)]
    pub answer: Answer,
}

/// The matrix, with row sums n, and its duals.
pub enum Answer {
    /// Within the summary's bound of the optimum.
    Float(Box<Solution>),
    /// The optimum itself.
    Exact(Box<(Dual, Optimum)>),
}

impl Solved {
    /// Whether the bound is within the tolerance. It is a true bound either way.
    pub fn reached(&self) -> bool {
        self.summary.error_bound <= self.summary.tolerance
    }
}

impl fmt::Display for Solved {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.summary.fmt(f)
    }
}

/// Solves, and writes the files that `request` names, even if the tolerance is not reached.
pub fn run(input: &Input, request: &Request, monitor: &Monitor) -> Result<Solved> {
    check_outputs(&[input.table.path()], &[request.out, request.certificate, request.coq])?;
    let out = main_output(request.out, request.keep_names)?;
    let solve = if request.exact { solve_exactly } else { solve_in_floats };
    solve(input, request, out, monitor)
}

fn solve_in_floats(input: &Input, request: &Request, out: Option<Output>, monitor: &Monitor) -> Result<Solved> {
    if request.coq.is_some() {
        return Err(Error::input("coq needs exact"));
    }
    let target = target(request.eta, request.neighbors)?.ok_or_else(|| Error::input("give eta or neighbors"))?;
    let (affinity, rows) = input.affinity_to_scan()?;
    let out = rows.name(out, request.keep_names);
    if let Some(out) = &out {
        out.check_size(affinity.n())?;
    }
    if request.certificate.is_some() {
        memory::admit("K and its copy in the certificate", 2.0 * stored_bytes(&affinity) as f64)?;
    }

    let options = Options { method: request.method, tolerance: request.tolerance, monitor: monitor.clone() };
    let start = Instant::now();
    let solution = solve(&affinity, target, &options)?;
    let mut summary = Summary::of(&solution, affinity.diagonal(), request.method, start.elapsed().as_secs_f64());
    if request.support {
        summary.support = Some(solution.support(&affinity, monitor)?);
    }

    let mut batch = Batch::default();
    if let Some(out) = &out {
        out.add_sparse(&mut batch, solution.certified.matrix(), request.row_sum)?;
    }
    if let Some(path) = request.certificate {
        batch.add_json(path, solution.certificate(&affinity));
    }
    batch.write(monitor)?;
    let names = rows.into_reported_names(&input.table, request.keep_names);
    Ok(Solved { summary, names, answer: Answer::Float(Box::new(solution)) })
}

fn solve_exactly(input: &Input, request: &Request, out: Option<Output>, monitor: &Monitor) -> Result<Solved> {
    let Request { eta: Some(eta), neighbors: None, method: Method::Dual, tolerance: None, support: false, .. } =
        request
    else {
        return Err(Error::input("exact needs eta, and cannot be used with neighbors, method, tol or support"));
    };
    let (problem, rows) = input.exact_problem(eta.exact()?, exact::MAX_SIZE, None)?;
    let out = rows.name(out, request.keep_names);

    let start = Instant::now();
    let (dual, optimum) = exact::solve(&problem, monitor)?;
    let mut summary = Summary::of_exact(&problem, &optimum, start.elapsed().as_secs_f64());

    let mut batch = Batch::default();
    if let Some(out) = &out {
        out.add_exact(&mut batch, optimum.matrix(), request.row_sum)?;
        if !out.keeps_fractions() {
            summary = summary.rounded_to_floats();
        }
    }
    if let Some(path) = request.coq {
        let optimum = &optimum.matrix().to_dense();
        batch.add(path, coq::Definitions { problem: &problem, dual: &dual, optimum }.file());
    }
    if let Some(path) = request.certificate {
        batch.add_json(path, Certificate::exact(problem, dual.clone()));
    }
    batch.write(monitor)?;
    let names = rows.into_reported_names(&input.table, request.keep_names);
    Ok(Solved { summary, names, answer: Answer::Exact(Box::new((dual, optimum))) })
}

/// The memory that K's entries, or a kernel's points, take.
fn stored_bytes(affinity: &Affinity) -> usize {
    match affinity.source() {
        Source::Matrix(matrix) => matrix.bytes(),
        Source::Kernel(kernel) => kernel.points.bytes(),
    }
}
