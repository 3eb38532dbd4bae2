//! `explain`: Theorem 2.2 on the user's own K and labels.

use std::path::PathBuf;

use super::input::{InputArgs, check_outputs, noted, parse_eta, read_labels};
use super::{Console, Status};
use crate::checker::exact::text;
use crate::explain::{self, MAX_EXACT_SIZE, Points};
use crate::formats::{self, Dense, ReadOptions, write_text};
use crate::kernels::KernelChoice;
use crate::report;
use crate::theory::matrix::float;
use crate::{Affinity, Error, Rational, Result};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,
    /// Each point's true cluster
    #[arg(long, value_name = "FILE")]
    labels: PathBuf,
    /// Which array of the labels' file to read
    #[arg(long, value_name = "NAME")]
    labels_var: Option<String>,
    /// Where to give the margin [default: a clean eta, or the nearest to one]
    #[arg(long, value_name = "E", allow_negative_numbers = true)]
    eta: Option<String>,
    /// Read decimals and p/q as exact rationals, for up to 20 points
    #[arg(long)]
    exact: bool,
    /// Write a page that plots the sweep over eta
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        let eta = self.eta.as_deref().map(|eta| self.rational_eta(eta)).transpose()?;
        check_outputs(&[&self.input.input, &self.labels], &[self.html.as_deref()])?;
        let (path, diagonal) = (&self.input.input, self.input.diagonal.unwrap_or_default());
        let (mut points, mut problem): (Option<Dense<f64>>, _) = (None, None);
        let affinity = if let Some(name) = self.input.kernel {
            // The kernels transform their points, and the angles are those of the points as given.
            let options = ReadOptions { var: self.input.var.as_deref(), names: self.input.names };
            let points = points.insert(noted(formats::read_points(path, options)?, path, console));
            let choice = KernelChoice { name, bandwidth: self.input.bandwidth, gamma: self.input.gamma };
            let kernel = choice.prepare(points.values.clone(), points.columns);
            kernel.and_then(|kernel| Ok(Affinity::kernel(kernel, diagonal)?)).map_err(|error| error.in_file(path))?
        } else if self.exact {
            let problem = problem.insert(self.input.exact_problem(Rational::ONE, MAX_EXACT_SIZE, console)?);
            Affinity::dense(problem.entries().iter().map(float).collect::<Vec<_>>(), diagonal)?
        } else {
            self.input.affinity(console)?
        };
        let labels = read_labels(&self.labels, self.labels_var.as_deref(), affinity.n(), console)?;
        let options = explain::Options {
            eta,
            exact_entries: problem.as_ref().map(|problem| problem.entries()),
            points: points.as_ref().map(|points| Points { dimension: points.columns, coordinates: &points.values }),
            monitor: console.monitor(),
        };
        let result = explain::explain(&affinity, &labels.ids, &options).map_err(|error| error.in_file(path))?;
        if let Some(html) = &self.html {
            write_text(html, &report::explain::page(&result, &labels.names, &path.display().to_string())?)?;
        }
        let mut fields = serde_json::to_value(&result).map_err(Error::input)?;
        fields["cluster_names"] = labels.names.clone().into();
        console.print(&fields, report::explain::text(&result, &labels.names))?;
        Ok(if result.snapshot.is_decided() { Status::Done } else { Status::Unfinished })
    }

    fn rational_eta(&self, eta: &str) -> Result<Rational> {
        let nearest = parse_eta(eta)?.get();
        if self.exact { Ok(text::parse(eta)?) } else { nearest.try_into().map_err(Error::input) }
    }
}
