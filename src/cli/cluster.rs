//! `cluster`: from K or points to labels.

use std::path::PathBuf;

use super::input::{InputArgs, check_outputs, parse_eta, read_labels};
use super::{Console, Status};
use crate::Result;
use crate::cluster::{self, Normalize};
use crate::formats::{Output, write_text};
use crate::report::cluster::{page, text};
use crate::solve::Target;
use crate::spectral::{Embedding, Scaling};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,
    /// The number of clusters
    #[arg(long, value_name = "K")]
    clusters: usize,
    /// Project with this η [default: it is chosen]
    #[arg(long, value_name = "E", allow_negative_numbers = true)]
    eta: Option<String>,
    /// Choose η for about this many connections per row
    #[arg(long, value_name = "M", conflicts_with = "eta", allow_negative_numbers = true)]
    neighbors: Option<f64>,
    /// How K is made doubly stochastic
    #[arg(long, value_enum, default_value_t)]
    normalize: Normalize,
    /// True labels, to score the result against
    #[arg(long, value_name = "TRUTH")]
    labels: Option<PathBuf>,
    /// Which array of the labels' file to read
    #[arg(long, value_name = "NAME", requires = "labels")]
    labels_var: Option<String>,
    /// Write the labels here
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write a page that shows K and A sorted by cluster, and the spectrum
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Embed by this many steps of the power method, not by exact eigenvectors
    #[arg(long, value_name = "P", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    power_steps: Option<u32>,
    /// Scale the embedding's rows to unit length, and do not weigh them by degree
    #[arg(long)]
    unit_rows: bool,
    /// How many times k-means starts
    #[arg(long, default_value_t = 10)]
    restarts: usize,
    /// The seed of the eigensolver and of k-means
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        let Self { input, clusters, labels, labels_var, html, .. } = &self;
        let eta = self.eta.as_deref().map(parse_eta).transpose()?;
        let out = self.out.as_deref().map(Output::new).transpose()?;
        let inputs = [&input.input, labels.as_ref().unwrap_or(&input.input)].map(PathBuf::as_path);
        check_outputs(&inputs, &[self.out.as_deref(), html.as_deref()])?;
        let affinity = input.affinity(console)?;
        let truth =
            labels.as_ref().map(|path| read_labels(path, labels_var.as_deref(), affinity.n(), console)).transpose()?;
        let options = cluster::Options {
            normalize: self.normalize,
            target: eta.map(Target::Eta).or(self.neighbors.map(Target::Neighbors)),
            diagonal: input.diagonal,
            embedding: self.power_steps.map_or(Embedding::Exact, |steps| Embedding::Power { steps: steps as usize }),
            scaling: if self.unit_rows { Scaling::UnitRows } else { Scaling::DegreeWeighted },
            restarts: self.restarts,
            seed: self.seed,
            truth: truth.as_ref().map(|truth| truth.ids.as_slice()),
            pictures: html.is_some(),
            monitor: console.monitor(),
        };
        let mut result =
            cluster::cluster(&affinity, *clusters, &options).map_err(|error| error.in_file(&input.input))?;
        if let Some(out) = &out {
            out.write_labels(&result.labels)?;
        }
        if let Some(path) = html {
            write_text(path, &page(&result, &input.input.display().to_string())?)?;
        }
        result.pictures = None;
        let hint = if out.is_none() { "Add --out FILE or --json for the labels." } else { "" };
        console.print(&result, format_args!("{}\n{hint}", text(&result)))?;
        Ok(if result.converged { Status::Done } else { Status::Unfinished })
    }
}
