//! Theorem 2.2 on the user's own K and labels.

use std::fmt;
use std::path::Path;

use serde::Serialize;

use super::input::Given;
use super::rows::Rows;
use super::{Input, Labels, Number};
use crate::explain::{Explanation, MAX_EXACT_SIZE, Options, Points, explain};
use crate::formats::{Batch, check_outputs};
use crate::plot::Plot;
use crate::theory::matrix::float;
use crate::{Affinity, Dense, Error, Matrix, Monitor, Rational, Result, report};

/// The subspaces of sparse points are fitted only if the points have at most this many entries, zeros included.
const MAX_DENSIFIED: usize = 4_000_000;

/// The options of `explain`.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// Each point's true cluster. Without them, the input must have a column of labels.
    pub labels: Option<Labels<'a>>,
    /// Where to give the margin. By default it is an η without false connections, or the nearest to one.
    pub eta: Option<Number<'a>>,
    /// Whether η and K's entries mean their exact values, not the nearest floats.
    pub exact: bool,
    /// Where to write a page that plots the sweep over η.
    pub html: Option<&'a Path>,
    /// Where to write the page's plots as one figure.
    pub svg: Option<&'a Path>,
}

/// An explanation, with the names by which the user knows the clusters.
#[derive(Serialize)]
pub struct Explained {
    /// What was found.
    #[serde(flatten)]
    pub explanation: Explanation,
    /// The distinct labels, in the order in which the explanation counts clusters.
    pub cluster_names: Vec<String>,
    #[serde(skip)]
    input_name: String,
}

impl Explained {
    /// The page that `html` gets.
    pub fn page(&self) -> Result<String> {
        report::explain::page(&self.explanation, &self.cluster_names, &self.input_name)
    }
}

impl fmt::Display for Explained {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&report::explain::text(&self.explanation, &self.cluster_names))
    }
}

/// Finds the η at which the projection joins no two points with different labels.
pub fn run(input: &Input, request: &Request, monitor: &Monitor) -> Result<Explained> {
    let eta = request.eta.map(|eta| rational_eta(eta, request.exact)).transpose()?;
    check_outputs(
        &[input.table.path(), request.labels.and_then(|labels| labels.path())],
        &[request.html, request.svg],
    )?;
    let Subject { affinity, exact_entries, points, rows } = Subject::read(input, request)?;
    let labels = rows.truth.ok_or_else(|| Error::input("give the labels, or the column that holds them"))?;

    let options = Options {
        eta,
        exact_entries: exact_entries.as_deref(),
        points: points.as_ref().map(|points| Points { dimension: points.columns, coordinates: &points.values }),
        monitor: monitor.clone(),
    };
    let explanation = explain(&affinity, &labels.ids, &options).map_err(|error| input.table.blame(error))?;
    let result = Explained { explanation, cluster_names: labels.names, input_name: input.table.name("K") };

    let mut batch = Batch::default();
    if let Some(path) = request.html {
        batch.add(path, result.page()?);
    }
    if let Some(path) = request.svg {
        batch.add(path, Plot::svg_of_all(&report::explain::plots(&result.explanation))?);
    }
    batch.write(monitor)?;
    Ok(result)
}

fn rational_eta(eta: Number, is_exact: bool) -> Result<Rational> {
    let nearest = Number::Float(eta.nearest()?.get());
    if is_exact { eta.exact() } else { nearest.exact() }
}

/// K, with whatever lies behind its floats.
struct Subject<'a> {
    affinity: Affinity<'a>,
    exact_entries: Option<Vec<Rational>>,
    /// The points as given. A kernel transforms its own, which would change their angles.
    points: Option<Dense<'a>>,
    rows: Rows,
}

impl<'a> Subject<'a> {
    fn read(input: &'a Input, request: &Request) -> Result<Self> {
        if request.exact && input.kernel.is_none() {
            // Only K is wanted of this problem, so any η serves.
            let name_limit = |error| input.name_exact_limit(error, MAX_EXACT_SIZE);
            let (problem, rows) =
                input.exact_problem(Rational::ONE, MAX_EXACT_SIZE, request.labels).map_err(name_limit)?;
            let [n, _] = problem.shape();
            if n > MAX_EXACT_SIZE {
                return Err(name_limit(Error::TooLarge(format!(
                    "n = {n} is past the limit of {MAX_EXACT_SIZE} points"
                ))));
            }
            let floats: Vec<f64> = problem.entries().iter().map(float).collect();
            input.check_is_no_distance(&Dense::new(n, n, floats.clone()).into())?;
            let affinity = Affinity::dense(floats, problem.diagonal())?;
            return Ok(Self { affinity, exact_entries: Some(problem.entries().to_vec()), points: None, rows });
        }
        let Given { values, rows, .. } = input.read(request.labels)?;
        input.check_is_no_distance(&values)?;
        let [n, dimension] = values.shape();
        let points = match &values {
            _ if input.kernel.is_none() => None,
            Matrix::Dense(points) => Some(points.clone()),
            Matrix::Sparse(points) => {
                (n * dimension <= MAX_DENSIFIED).then(|| Dense::new(n, dimension, points.to_dense()))
            }
        };
        Ok(Self { affinity: input.symmetric_affinity(values)?, exact_entries: None, points, rows })
    }
}
