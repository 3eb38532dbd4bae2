use std::path::PathBuf;
use std::time::Instant;

use super::input::{InputArgs, check_outputs, parse_eta};
use super::{Console, Status};
use crate::checker::certificate::Certificate;
use crate::formats::{self, Output};
use crate::solve::{self, Method, Options, Summary, Target, exact};
use crate::{Result, RowSum, coq};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("target").required(true))]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,
    /// The scaling parameter; a smaller one gives a sparser answer
    #[arg(long, value_name = "E", group = "target", allow_hyphen_values = true)]
    eta: Option<String>,
    /// Choose eta so that a row has about this many non-zeros
    #[arg(long, value_name = "M", group = "target", allow_negative_numbers = true)]
    neighbors: Option<f64>,
    #[arg(long, value_enum, default_value_t)]
    method: Method,
    /// The error bound to reach [default: 1e-9, or 1e-4 for qp]
    #[arg(long, value_name = "T", allow_negative_numbers = true)]
    tol: Option<f64>,
    /// Find the rational optimum; decimals and p/q are then read exactly
    #[arg(long, conflicts_with_all = ["neighbors", "method", "tol", "support"])]
    exact: bool,
    /// Also prove which entries of the true optimum are zero
    #[arg(long)]
    support: bool,
    /// Where to write A: .npy, .npz, .mtx, .mat or .csv
    #[arg(long, value_name = "A")]
    out: Option<PathBuf>,
    /// What the rows of the written matrix sum to
    #[arg(long, value_enum, default_value_t)]
    row_sum: RowSum,
    /// Where to write a certificate that `recheck` accepts
    #[arg(long, value_name = "F")]
    certificate: Option<PathBuf>,
    /// Where to write a Coq file whose theorem says that this is the optimum
    #[arg(long, value_name = "FILE", requires = "exact", conflicts_with_all = ["neighbors", "method", "tol", "support"])]
    coq: Option<PathBuf>,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        check_outputs(&[&self.input.input], &[self.out.as_deref(), self.certificate.as_deref(), self.coq.as_deref()])?;
        let out = self.out.as_deref().map(Output::new).transpose()?;
        let summary = if self.exact { self.solve_exactly(out, console) } else { self.solve_in_floats(out, console) }?;
        console.print(&summary, &summary)?;
        Ok(if summary.error_bound <= summary.tolerance { Status::Done } else { Status::Unfinished })
    }

    fn solve_in_floats(&self, out: Option<Output>, console: &Console) -> Result<Summary> {
        let target = match (&self.eta, self.neighbors) {
            (Some(eta), _) => Target::Eta(parse_eta(eta)?),
            (None, wanted) => Target::Neighbors(wanted.unwrap_or_default()),
        };
        let affinity = self.input.affinity(console)?;
        out.iter().try_for_each(|out| out.check_size(affinity.n()))?;
        let options = Options { method: self.method, tolerance: self.tol, monitor: console.monitor() };
        let start = Instant::now();
        let solution = solve::solve(&affinity, target, &options)?;
        let mut summary = Summary::of(&solution, affinity.diagonal(), self.method, start.elapsed().as_secs_f64());
        summary.support = self.support.then(|| solution.support(&affinity, &options.monitor)).transpose()?;
        if let Some(out) = out {
            out.write_sparse(solution.certified.matrix(), self.row_sum)?;
        }
        if let Some(path) = &self.certificate {
            formats::write_json(path, &solution.certificate(&affinity))?;
        }
        Ok(summary)
    }

    fn solve_exactly(&self, out: Option<Output>, console: &Console) -> Result<Summary> {
        let eta = exact::parse_eta(self.eta.as_deref().unwrap_or_default())?;
        let problem = self.input.exact_problem(eta, exact::MAX_SIZE, console)?;
        let start = Instant::now();
        let (dual, optimum) = exact::solve(&problem, &console.monitor())?;
        let mut summary = Summary::of_exact(&problem, &optimum, start.elapsed().as_secs_f64());
        if let Some(out) = out {
            out.write_exact(optimum.matrix(), self.row_sum)?;
            if !out.keeps_fractions() {
                summary = summary.rounded_to_floats();
            }
        }
        if let Some(path) = &self.coq {
            let optimum = &optimum.matrix().to_dense();
            formats::write_text(path, &coq::Definitions { problem: &problem, dual: &dual, optimum }.file())?;
        }
        if let Some(path) = &self.certificate {
            formats::write_json(path, &Certificate::exact(problem, dual))?;
        }
        Ok(summary)
    }
}
