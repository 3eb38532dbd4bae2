//! Clustering a matrix or points.

use std::fmt;
use std::path::Path;

use serde::Serialize;

use super::target::target;
use super::{Input, Labels, Number};
use crate::cluster::{Clustering, Normalize, Options, cluster};
use crate::formats::{Batch, Output, check_outputs};
use crate::spectral::{Embedding, Scaling};
use crate::{Error, Monitor, Result, report};

/// More steps of the power method than this would take longer than exact eigenvectors ever do.
const MAX_POWER_STEPS: usize = 1_000_000;

/// The options of `cluster`.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// The number of clusters.
    pub clusters: usize,
    /// The projection's η. By default it is chosen.
    pub eta: Option<Number<'a>>,
    /// Instead of η, the number of connections wanted in a row.
    pub neighbors: Option<f64>,
    /// How K is made doubly stochastic.
    pub normalize: Normalize,
    /// True labels, which only score the result.
    pub labels: Option<Labels<'a>>,
    /// Embeds by this many steps of the power method, not by exact eigenvectors.
    pub power_steps: Option<usize>,
    /// Scales the embedding's rows to unit length, and does not weigh them by degree.
    pub unit_rows: bool,
    /// How many times k-means starts.
    pub restarts: usize,
    /// The seed of the eigensolver and of k-means.
    pub seed: u64,
    /// Where to write the labels.
    pub out: Option<&'a Path>,
    /// Where to write a page that shows K, A and the spectrum.
    pub html: Option<&'a Path>,
}

/// The labels, with what was chosen on the way.
#[derive(Serialize)]
pub struct Clustered(pub Clustering);

impl fmt::Display for Clustered {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&report::cluster::text(&self.0))
    }
}

/// Clusters, and writes the files that `request` names, even if a step did not converge.
pub fn run(input: &Input, request: &Request, monitor: &Monitor) -> Result<Clustered> {
    let target = target(request.eta, request.neighbors)?;
    let embedding = embedding(request.power_steps)?;
    let out = request.out.map(Output::new).transpose()?;
    let labels_path = request.labels.and_then(|labels| labels.path());
    check_outputs(&[input.table.path(), labels_path], &[request.out, request.html])?;
    let affinity = input.affinity()?;
    let truth = request.labels.map(|labels| labels.read(affinity.n())).transpose()?;

    let options = Options {
        normalize: request.normalize,
        target,
        diagonal: input.diagonal,
        embedding,
        scaling: if request.unit_rows { Scaling::UnitRows } else { Scaling::DegreeWeighted },
        restarts: request.restarts,
        seed: request.seed,
        truth: truth.as_ref().map(|truth| truth.ids.as_slice()),
        pictures: request.html.is_some(),
        monitor: monitor.clone(),
    };
    let result = cluster(&affinity, request.clusters, &options).map_err(|error| input.table.blame(error))?;

    let mut batch = Batch::default();
    if let Some(out) = &out {
        out.add_labels(&mut batch, &result.labels);
    }
    if let Some(path) = request.html {
        batch.add(path, report::cluster::page(&result, &input.table.name("K"))?);
    }
    batch.write(monitor)?;
    Ok(Clustered(Clustering { pictures: None, ..result }))
}

fn embedding(power_steps: Option<usize>) -> Result<Embedding> {
    match power_steps {
        None => Ok(Embedding::Exact),
        Some(steps @ 1..=MAX_POWER_STEPS) => Ok(Embedding::Power { steps }),
        Some(steps) => Err(Error::Input(format!("the power method takes 1 to {MAX_POWER_STEPS} steps, not {steps}"))),
    }
}
