//! The views of `cluster` and `explain`.

use std::path::PathBuf;

use dsverify::jobs::{self, Input, Labels, Number};
use pyo3::prelude::*;

use crate::arguments::{EtaArgument, InputArgument, choice};
use crate::worker::Worker;
use crate::{Views, views};

/// The keywords of `dsverify.cluster`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct ClusterSettings {
    clusters: usize,
    eta: Option<f64>,
    neighbors: Option<f64>,
    normalize: String,
    labels: Option<Vec<String>>,
    power_steps: Option<usize>,
    unit_rows: bool,
    restarts: usize,
    seed: u64,
    out: Option<PathBuf>,
    html: Option<PathBuf>,
    threads: Option<usize>,
}

/// Clusters K.
#[pyfunction]
pub fn cluster(py: Python, k: InputArgument, settings: ClusterSettings) -> PyResult<Views> {
    let input = k.input()?;
    let request = jobs::cluster::Request {
        clusters: settings.clusters,
        eta: settings.eta.map(Number::Float),
        neighbors: settings.neighbors,
        normalize: choice("normalize", &settings.normalize)?,
        labels: settings.labels.as_deref().map(Labels::Words),
        power_steps: settings.power_steps,
        unit_rows: settings.unit_rows,
        restarts: settings.restarts,
        seed: settings.seed,
        out: settings.out.as_deref(),
        html: settings.html.as_deref(),
    };
    Worker::shared(settings.threads)?.run(py, |monitor, _| {
        let result = jobs::cluster::run(&input, &request, monitor)?;
        views(&result, &result, None)
    })
}

/// The keywords of `dsverify.explain`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct ExplainSettings {
    labels: Vec<String>,
    eta: Option<EtaArgument>,
    exact: bool,
    html: Option<PathBuf>,
    threads: Option<usize>,
}

/// `exact_entries` are K's, as text, if floats would round them.
#[pyfunction]
pub fn explain(
    py: Python,
    k: InputArgument,
    exact_entries: Option<Vec<String>>,
    settings: ExplainSettings,
) -> PyResult<Views> {
    let input = Input { exact_entries: exact_entries.as_deref(), ..k.input()? };
    let request = jobs::explain::Request {
        labels: Labels::Words(&settings.labels),
        eta: settings.eta.as_ref().map(EtaArgument::number),
        exact: settings.exact,
        html: settings.html.as_deref(),
    };
    Worker::shared(settings.threads)?.run(py, |monitor, _| {
        let result = jobs::explain::run(&input, &request, monitor)?;
        views(&result, &result, Some(result.page()?))
    })
}
