use std::fmt::Write;
use std::path::PathBuf;
use std::time::Instant;

use serde::Serialize;

use super::input::InputArgs;
use super::{Console, Status};
use crate::checker::certificate::Certificate;
use crate::checker::exact::text;
use crate::checker::float::{Support, support};
use crate::formats::{self, Output};
use crate::solve::{self, Method, Options, Summary, Target, exact};
use crate::{Error, Eta, Result, RowSum, coq};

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

#[derive(Serialize)]
struct Answer {
    #[serde(flatten)]
    summary: Summary,
    #[serde(skip_serializing_if = "Option::is_none")]
    support: Option<SupportCounts>,
}

/// Every pair that is not counted here is proved zero.
#[derive(Serialize)]
#[serde(tag = "verdict", rename_all = "kebab-case")]
enum SupportCounts {
    Proved { positive: usize, undecided: usize },
    Unknown,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        self.check_paths()?;
        let out = self.out.as_deref().map(Output::new).transpose()?;
        let answer = if self.exact { self.solve_exactly(out, console) } else { self.solve_in_floats(out, console) }?;
        console.print(&answer, answer.describe())?;
        Ok(if answer.summary.error_bound <= answer.summary.tolerance { Status::Done } else { Status::Unfinished })
    }

    fn check_paths(&self) -> Result<()> {
        let mut taken = vec![self.input.input.canonicalize().unwrap_or_default()];
        for path in [&self.out, &self.certificate, &self.coq].into_iter().flatten() {
            formats::check_writable(path)?;
            let place = path.canonicalize().or_else(|_| std::path::absolute(path))?;
            if taken.contains(&place) {
                return Err(Error::input("the input and each output must be different files").in_file(path));
            }
            taken.push(place);
        }
        Ok(())
    }

    fn solve_in_floats(&self, out: Option<Output>, console: &Console) -> Result<Answer> {
        let target = match (&self.eta, self.neighbors) {
            (Some(eta), _) => {
                let nearest = eta.trim().parse().or_else(|_| text::parse(eta).map(|eta| eta.to_f64().value()));
                Target::Eta(Eta::new(nearest.map_err(|cause| Error::Input(format!("eta: {cause}")))?)?)
            }
            (None, wanted) => Target::Neighbors(wanted.unwrap_or_default()),
        };
        let affinity = self.input.affinity(console)?;
        out.iter().try_for_each(|out| out.check_size(affinity.n()))?;
        let options = Options { method: self.method, tolerance: self.tol, monitor: console.monitor() };
        let start = Instant::now();
        let solution = solve::solve(&affinity, target, &options)?;
        let summary = Summary::of(&solution, affinity.diagonal(), self.method, start.elapsed().as_secs_f64());

        let (eta, certified) = (solution.eta, &solution.certified);
        let proved =
            self.support.then(|| support(&affinity, eta, certified.dual(), solve::max_pairs(), &options.monitor));
        let support = proved.transpose()?.map(|support| match support {
            Support::Proved { positive, undecided } => {
                SupportCounts::Proved { positive: positive.len(), undecided: undecided.len() }
            }
            Support::Unknown => SupportCounts::Unknown,
        });
        if let Some(out) = out {
            out.write_sparse(certified.matrix(), self.row_sum)?;
        }
        if let Some(path) = &self.certificate {
            formats::write_json(path, &Certificate::float(&affinity, eta, certified, solution.tolerance))?;
        }
        Ok(Answer { summary, support })
    }

    fn solve_exactly(&self, out: Option<Output>, console: &Console) -> Result<Answer> {
        let eta = text::parse(self.eta.as_deref().unwrap_or_default())
            .map_err(|cause| Error::Input(format!("eta: {cause}")))?;
        Eta::new(eta.to_f64().value())?;
        let problem = self.input.exact_problem(eta, exact::MAX_SIZE, console)?;
        let start = Instant::now();
        let (dual, optimum) = exact::solve(&problem, &console.monitor())?;
        let mut summary = Summary::of_exact(&problem, &optimum, start.elapsed().as_secs_f64());
        if let Some(out) = out {
            out.write_exact(optimum.matrix(), self.row_sum)?;
            if !out.keeps_fractions() {
                (summary.error_bound, summary.tolerance) = (f64::EPSILON, f64::EPSILON);
            }
        }
        if let Some(path) = &self.coq {
            let optimum = &optimum.matrix().to_dense();
            formats::write_text(path, &coq::Definitions { problem: &problem, dual: &dual, optimum }.file())?;
        }
        if let Some(path) = &self.certificate {
            formats::write_json(path, &Certificate::exact(problem, dual))?;
        }
        Ok(Answer { summary, support: None })
    }
}

impl Answer {
    fn describe(&self) -> String {
        let Summary { n, eta, error_bound, tolerance, nonzeros_per_row, components, seconds, .. } = self.summary;
        // Rounded up, so that the printed bound is a bound too.
        let bound = error_bound * 1.05;
        let verdict = match () {
            _ if error_bound == 0.0 => "exact optimum".to_owned(),
            _ if self.summary.exact => format!("exact optimum, written as floats within {bound:.1e} of it"),
            _ if error_bound <= tolerance => format!("proved within {bound:.1e} of the optimum"),
            _ => format!("tolerance {tolerance:e} NOT reached: proved only within {bound:.1e} of the optimum"),
        };
        let mut text = format!("{verdict}\nn = {n}, eta = {eta:?}, solved in {seconds:.4} s\n");
        writeln!(text, "non-zeros per row: {nonzeros_per_row:.2}; components: {components}").ok();
        match self.support {
            Some(SupportCounts::Proved { positive, undecided }) => {
                write!(
                    text,
                    "support: {positive} entries proved positive, {undecided} undecided, all others proved zero"
                )
            }
            Some(SupportCounts::Unknown) => write!(text, "support: floats cannot decide it here; --exact can"),
            None => Ok(()),
        }
        .ok();
        text
    }
}
