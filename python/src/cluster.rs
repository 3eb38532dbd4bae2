use dsverify::explain::Points;
use dsverify::formats::LabelList;
use dsverify::{Error, Eta, Rational, report};
use pyo3::prelude::*;

use crate::arguments::{InputArgument, Table, choice, target};
use crate::worker::Worker;
use crate::{Views, views};

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Settings {
    eta: Option<f64>,
    neighbors: Option<f64>,
    normalize: String,
    labels: Option<Vec<String>>,
    restarts: usize,
    seed: u64,
    threads: Option<usize>,
}

#[pyfunction]
pub fn cluster(py: Python, k: InputArgument, clusters: usize, settings: Settings) -> PyResult<Views> {
    let Settings { eta, neighbors, normalize, labels, restarts, seed, threads } = settings;
    let (input, normalize, target) = (k.input()?, choice("normalize", &normalize)?, target(eta, neighbors)?);
    Worker::shared(threads)?.run(py, |monitor, _| {
        let truth = labels.map(|labels| LabelList::from_words(&labels).ids);
        let (diagonal, truth, monitor) = (input.diagonal, truth.as_deref(), monitor.clone());
        let options = dsverify::cluster::Options {
            normalize,
            target,
            diagonal,
            restarts,
            seed,
            truth,
            monitor,
            ..Default::default()
        };
        let affinity = input.affinity()?;
        affinity.check_entries()?;
        let result = dsverify::cluster::cluster(&affinity, clusters, &options)?;
        views(&result, report::cluster::text(&result), None)
    })
}

#[pyfunction]
pub fn explain(
    py: Python,
    k: InputArgument,
    labels: Vec<String>,
    eta: Option<f64>,
    threads: Option<usize>,
) -> PyResult<(Views, Vec<String>)> {
    let input = k.input()?;
    Worker::shared(threads)?.run(py, |monitor, _| {
        let points = match input.table {
            Table::Dense { values, columns, .. } if input.kernel.is_some() => {
                Some(Points { dimension: columns, coordinates: values })
            }
            _ => None,
        };
        let eta = eta.map(|eta| Rational::try_from(Eta::new(eta)?.get()).map_err(Error::input)).transpose()?;
        let options = dsverify::explain::Options { eta, exact_entries: None, points, monitor: monitor.clone() };
        let (affinity, LabelList { ids, names }) = (input.affinity()?, LabelList::from_words(&labels));
        affinity.check_entries()?;
        let result = dsverify::explain::explain(&affinity, &ids, &options)?;
        let page = report::explain::page(&result, &names, "K")?;
        Ok((views(&result, report::explain::text(&result, &names), Some(page))?, names))
    })
}
