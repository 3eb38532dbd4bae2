//! `dsverify generate`

use std::path::PathBuf;

use serde::Serialize;

use super::{Console, Status};
use crate::formats::{Batch, Output, check_outputs};
use crate::theory::generate::{Subspaces, Wsbm};
use crate::{Error, Result, memory};

/// Table 1 of the paper has this many blocks, of this many points.
const BLOCKS: usize = 5;
const BLOCK_SIZE: usize = 50;
/// Figure 4 has this many subspaces, with this many points for each of their dimensions.
const SUBSPACES: usize = 2;
const POINTS_PER_DIMENSION: usize = 50;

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
        let out = Output::new(&common.out)?;
        let labels = common.labels.as_deref().map(Output::new).transpose()?;
        check_outputs(&[], &[Some(&common.out), common.labels.as_deref()])?;
        let (sample, kind) = match self.model {
            Model::Wsbm { p, q, mean_inside, mean_across, deviation, .. } => {
                let model =
                    Wsbm { sizes: common.sizes(BLOCKS, BLOCK_SIZE)?, p, q, mean_inside, mean_across, deviation };
                memory::admit("the sample", model.bytes()?)?;
                (model.sample(common.seed)?, "affinity matrix")
            }
            Model::Subspaces { dim, ambient, angle, .. } => {
                let dimension = dim as usize;
                let model = Subspaces {
                    sizes: common.sizes(SUBSPACES, POINTS_PER_DIMENSION * dimension)?,
                    dimension,
                    ambient,
                    angle,
                };
                memory::admit("the sample", model.bytes()?)?;
                (model.sample(common.seed)?, "table of points")
            }
        };
        let mut batch = Batch::default();
        out.add_dense(&mut batch, &sample.values, sample.columns);
        if let Some(labels) = &labels {
            labels.add_labels(&mut batch, &sample.labels);
        }
        batch.write(&console.monitor())?;

        let (n, columns) = (sample.labels.len(), sample.columns);
        let clusters = sample.labels.last().map_or(0, |last| last + 1);
        let text = format!("wrote {}: a {n} × {columns} {kind} with {clusters} clusters", common.out.display());
        console.print(&Written { n, columns, clusters, seed: common.seed }, text).map(|()| Status::Done)
    }
}
