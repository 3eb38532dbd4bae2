use std::sync::Arc;

use dsverify::crosscheck::cases::{self, Problem};
use dsverify::crosscheck::{CheckOptions, ConformOptions, NoAnswer, Reason, Reply};
use dsverify::report::crosscheck::conform_page;
use dsverify::{Eta, Monitor};
use numpy::{PyArray1, PyArrayMethods, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::arguments::{Array, InputArgument, choice};
use crate::worker::{OrRaise, Worker};
use crate::{Views, views};

/// `(tol, row_sum, threads)`.
#[derive(FromPyObject)]
pub struct Judging(f64, String, Option<usize>);

impl Judging {
    fn options(&self) -> PyResult<CheckOptions> {
        let row_sum = (self.1 != "auto").then(|| choice("row_sum", &self.1)).transpose()?;
        Ok(CheckOptions { tolerance: self.0, row_sum, monitor: Monitor::default() })
    }
}

#[pyfunction]
pub fn check(py: Python, k: InputArgument, candidate: Array, eta: f64, judging: Judging) -> PyResult<Views> {
    let (input, candidate, options) = (k.input()?, candidate.table()?, judging.options()?);
    Worker::shared(judging.2)?.run(py, |monitor, _| {
        let options = CheckOptions { monitor: monitor.clone(), ..options };
        let result = dsverify::crosscheck::check(&input.affinity()?, Eta::new(eta)?, candidate.candidate()?, &options)?;
        views(&result, &result, None)
    })
}

/// What the Python half makes of a solver's return value or exception.
#[derive(FromPyObject)]
enum Answer<'py> {
    Matrix(PyReadonlyArray2<'py, f64>),
    /// Whether the solver raised, and what went wrong.
    None(bool, String),
}

#[pyfunction]
pub fn conform(
    py: Python,
    solver: Py<PyAny>,
    name: &str,
    only: Vec<String>,
    non_symmetric: bool,
    shrink: bool,
    judging: Judging,
) -> PyResult<Views> {
    let (solver, options) = (Arc::new(solver), judging.options()?);
    let cases = cases::select(&only, non_symmetric).or_raise()?;
    // Its own threads, since the solver under test may call this package.
    Worker::new(judging.2)?.run(py, |monitor, caller| {
        let ask = |problem: &Problem| {
            let (solver, n, eta, k) = (solver.clone(), problem.n(), problem.eta.get(), problem.affinity()?.to_dense());
            caller.ask(move |py| {
                let k = PyArray1::from_vec(py, k).reshape([n, n])?;
                Ok(match solver.bind(py).call1((k, eta))?.extract()? {
                    Answer::Matrix(a) => Reply::Matrix(a.to_vec()?),
                    Answer::None(raised, message) => {
                        Reply::None(NoAnswer { reason: if raised { Reason::Crash } else { Reason::Garbage }, message })
                    }
                })
            })
        };
        let options = ConformOptions { check: CheckOptions { monitor: monitor.clone(), ..options }, shrink };
        let result = dsverify::crosscheck::conform(&cases, ask, &options)?;
        views(&result, &result, Some(conform_page(&result, name)?))
    })
}
