use std::path::PathBuf;
use std::time::Instant;

use dsverify::checker::certificate::Certificate;
use dsverify::checker::exact::{Problem, text};
use dsverify::formats::{check_writable, write_json};
use dsverify::solve::{Method, Options, Summary, exact};
use dsverify::{Error, Monitor, Rational, Result, RowSum};
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;

use crate::arguments::{InputArgument, Table, choice, target};
use crate::worker::{OrRaise, Worker};
use crate::{Views, views};

/// Up to this size a solve is over sooner than another thread could take it up.
const INSTANT_SIZE: usize = 64;

type Vector<'py, T> = Bound<'py, PyArray1<T>>;
/// CSR's `(data, indices, indptr)`.
type Csr<'py> = (Vector<'py, f64>, Vector<'py, u32>, Vector<'py, usize>);

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Settings {
    method: String,
    tol: Option<f64>,
    row_sum: String,
    support: bool,
    certificate: Option<PathBuf>,
    threads: Option<usize>,
}

#[pyfunction]
pub fn solve<'py>(
    py: Python<'py>,
    k: InputArgument,
    eta: Option<f64>,
    neighbors: Option<f64>,
    settings: Settings,
) -> PyResult<(Views, Csr<'py>, [Vector<'py, f64>; 2])> {
    let (input, method, row_sum) =
        (k.input()?, choice("method", &settings.method)?, choice::<RowSum>("row_sum", &settings.row_sum)?);
    let target = target(eta, neighbors)?.ok_or(Error::input("give eta or neighbors")).or_raise()?;
    let is_small = matches!(input.table, Table::Dense { rows: ..=INSTANT_SIZE, .. }) && input.kernel.is_none();
    let job = |monitor: &Monitor| -> Result<_> {
        settings.certificate.as_deref().map_or(Ok(()), check_writable)?;
        let (start, affinity) = (Instant::now(), input.affinity()?);
        let options = Options { method, tolerance: settings.tol, monitor: monitor.clone() };
        let solution = dsverify::solve::solve(&affinity, target, &options)?;
        let mut summary = Summary::of(&solution, affinity.diagonal(), method, start.elapsed().as_secs_f64());
        summary.support = settings.support.then(|| solution.support(&affinity, monitor)).transpose()?;
        if let Some(path) = &settings.certificate {
            write_json(path, &solution.certificate(&affinity))?;
        }
        let duals = solution.certified.dual().rounded();
        let (starts, columns, mut values) = solution.certified.into_matrix().into_parts();
        if row_sum != RowSum::N {
            values.iter_mut().for_each(|value| *value /= row_sum.divisor(summary.n));
        }
        Ok((views(&summary, &summary, None)?, (values, columns, starts), duals))
    };
    let (views, (values, columns, starts), duals) = if is_small && method == Method::Dual && settings.threads.is_none()
    {
        py.detach(|| job(&Monitor::default())).or_raise()?
    } else {
        Worker::shared(settings.threads)?.run(py, |monitor, _| job(monitor))?
    };
    let matrix = (values.into_pyarray(py), columns.into_pyarray(py), starts.into_pyarray(py));
    Ok((views, matrix, [duals.rows.into_pyarray(py), duals.columns.into_pyarray(py)]))
}

/// Numerator and denominator in hexadecimal, since Python limits the length of decimal integers.
type Fraction = (String, String);

fn fraction(x: &Rational) -> Fraction {
    (format!("{:x}", x.numerator()), format!("{:x}", x.denominator()))
}

/// The non-zero entries of a matrix, and the number by which to divide them.
type Quotient = (Vec<(usize, usize, Fraction)>, Fraction);

/// `entries` are K's, as text, if floats would round them.
#[pyfunction]
pub fn solve_exactly(
    py: Python,
    k: InputArgument,
    entries: Option<Vec<String>>,
    eta: &str,
    settings: Settings,
) -> PyResult<(Views, Quotient, [Vec<Fraction>; 2])> {
    let (input, row_sum) = (k.input()?, choice::<RowSum>("row_sum", &settings.row_sum)?);
    Worker::shared(settings.threads)?.run(py, |monitor, _| {
        settings.certificate.as_deref().map_or(Ok(()), check_writable)?;
        let (start, affinity, eta) = (Instant::now(), input.affinity()?, exact::parse_eta(eta)?);
        let problem = match entries {
            None => exact::problem_of(&affinity, eta)?,
            Some(entries) => {
                let k = entries.iter().map(|entry| text::parse(entry)).collect::<std::result::Result<_, _>>()?;
                Problem::new(k, eta, affinity.diagonal())?
            }
        };
        let (dual, optimum) = exact::solve(&problem, monitor)?;
        let summary = Summary::of_exact(&problem, &optimum, start.elapsed().as_secs_f64()).rounded_to_floats();
        let (multiple, divisor) = optimum.quotient();
        let divisor = fraction(&(divisor * Rational::from(row_sum.divisor(problem.n()) as u64)));
        let entries = multiple.entries().map(|(i, j, entry)| (i, j, fraction(entry))).collect();
        let duals = [&dual.u, &dual.v].map(|side| side.iter().map(fraction).collect());
        if let Some(path) = &settings.certificate {
            write_json(path, &Certificate::exact(problem, dual))?;
        }
        Ok((views(&summary, &summary, None)?, (entries, divisor), duals))
    })
}
