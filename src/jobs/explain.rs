//! Theorem 2.2 on the user's own K and labels.

use std::fmt;
use std::path::Path;

use serde::Serialize;

use super::{Input, Labels, Number};
use crate::explain::{Explanation, MAX_EXACT_SIZE, Options, Points, explain};
use crate::formats::{Batch, check_outputs};
use crate::plot::Plot;
use crate::theory::matrix::float;
use crate::{Affinity, Dense, Monitor, Rational, Result, report};

/// The options of `explain`.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// Each point's true cluster.
    pub labels: Labels<'a>,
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
    check_outputs(&[input.table.path(), request.labels.path()], &[request.html, request.svg])?;
    let Subject { affinity, exact_entries, points } = Subject::read(input, request.exact)?;
    let labels = request.labels.read(affinity.n())?;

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
}

impl<'a> Subject<'a> {
    fn read(input: &'a Input, is_exact: bool) -> Result<Self> {
        if let Some(kernel) = input.kernel {
            let points = input.table.points()?;
            let affinity = input.affinity_of_points(kernel, points.view())?;
            return Ok(Self { affinity, exact_entries: None, points: Some(points) });
        }
        if !is_exact {
            return Ok(Self { affinity: input.affinity()?, exact_entries: None, points: None });
        }
        // Only K is wanted of this problem, so any η serves.
        let problem = input.exact_problem(Rational::ONE, MAX_EXACT_SIZE)?;
        let affinity = Affinity::dense(problem.entries().iter().map(float).collect::<Vec<_>>(), problem.diagonal())?;
        Ok(Self { affinity, exact_entries: Some(problem.entries().to_vec()), points: None })
    }
}
