//! `dsverify generate`

use std::path::{PathBuf, absolute};

use serde::Serialize;

use super::{Console, Status};
use crate::formats::Output;
use crate::theory::generate::{Subspaces, Wsbm};
use crate::{Error, Result};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    model: Model,
}

#[derive(clap::Subcommand)]
enum Model {
    /// An affinity matrix from the weighted stochastic block model; by default that of Table 1
    #[command(allow_negative_numbers = true)]
    Wsbm {
        /// The probability of an edge inside a cluster
        #[arg(long, default_value_t = Wsbm::default().p)]
        p: f64,
        /// The probability of an edge between clusters
        #[arg(long, default_value_t = Wsbm::default().q)]
        q: f64,
        /// The mean weight inside a cluster
        #[arg(long, default_value_t = Wsbm::default().mean_inside)]
        mean_inside: f64,
        /// The mean weight between clusters
        #[arg(long, default_value_t = Wsbm::default().mean_across)]
        mean_across: f64,
        /// The standard deviation of the weights
        #[arg(long, default_value_t = Wsbm::default().deviation)]
        deviation: f64,
        #[command(flatten)]
        common: Common,
    },
    /// Unit points on a union of subspaces, one a row, to be read with --kernel
    #[command(allow_negative_numbers = true)]
    Subspaces {
        /// The dimension d of each subspace
        #[arg(long, default_value_t = 5)]
        dim: u32,
        /// The dimension of the whole space
        #[arg(long, default_value_t = 20)]
        ambient: usize,
        /// The smallest principal angle of two subspaces, in degrees [default: random subspaces]
        #[arg(long)]
        angle: Option<f64>,
        #[command(flatten)]
        common: Common,
    },
}

#[derive(clap::Args)]
struct Common {
    /// The number of clusters [default: 5 blocks, or 2 subspaces]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    clusters: Option<u32>,
    /// The points in every cluster, or a list such as 30,70 [default: 50 in a block, 50d on a subspace]
    #[arg(long, alias = "sizes", value_delimiter = ',')]
    size: Vec<usize>,
    /// The same seed gives the same sample
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Where to write the sample; the extension names the format
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Where to write each point's cluster
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,
}

#[derive(Serialize)]
struct Written {
    n: usize,
    columns: usize,
    clusters: usize,
    seed: u64,
}

impl Common {
    fn sizes(&self, default_count: usize, default_size: usize) -> Result<Vec<usize>> {
        let count = self.clusters.map(|count| count as usize);
        match self.size[..] {
            [] => Ok(vec![default_size; count.unwrap_or(default_count)]),
            [size] => Ok(vec![size; count.unwrap_or(default_count)]),
            _ if count.is_none_or(|count| count == self.size.len()) => Ok(self.size.clone()),
            _ => Err(Error::input("--size must be one number, or one for each of --clusters")),
        }
    }
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        let (Model::Wsbm { common, .. } | Model::Subspaces { common, .. }) = &self.model;
        let (out, labels) = (Output::new(&common.out)?, common.labels.as_deref().map(Output::new).transpose()?);
        if common.labels.as_deref().map(absolute).transpose()? == Some(absolute(&common.out)?) {
            return Err(Error::input("--out and --labels name the same file"));
        }
        let (sample, kind) = match self.model {
            Model::Wsbm { p, q, mean_inside, mean_across, deviation, .. } => {
                let model = Wsbm { sizes: common.sizes(5, 50)?, p, q, mean_inside, mean_across, deviation };
                (model.sample(common.seed)?, "affinity matrix")
            }
            Model::Subspaces { dim, ambient, angle, .. } => {
                let dimension = dim as usize;
                let model = Subspaces { sizes: common.sizes(2, 50 * dimension)?, dimension, ambient, angle };
                (model.sample(common.seed)?, "table of points")
            }
        };
        out.write_dense(&sample.values, sample.columns)?;
        labels.map(|labels| labels.write_labels(&sample.labels)).transpose()?;

        let (n, columns, clusters) =
            (sample.labels.len(), sample.columns, sample.labels.last().map_or(0, |last| last + 1));
        let text = format!("wrote {}: a {n} × {columns} {kind} with {clusters} clusters", common.out.display());
        console.print(&Written { n, columns, clusters, seed: common.seed }, text).map(|()| Status::Done)
    }
}
