use std::path::PathBuf;

use clap::ValueEnum;
use clap::builder::PossibleValue;

use super::input::{InputArgs, check_outputs, noted, parse_eta};
use super::{Console, Status};
use crate::crosscheck::{CheckOptions, DEFAULT_TOLERANCE, Reference, Verdict};
use crate::formats::{Names, ReadOptions, read_candidate, write_text};
use crate::{Result, RowSum, report};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,
    /// The answer to judge, in any format that INPUT may have
    candidate: PathBuf,
    /// The scaling parameter that the candidate should be the answer for
    #[arg(long, value_name = "E", allow_hyphen_values = true)]
    eta: String,
    #[command(flatten)]
    judging: Judging,
    /// As --var, for the candidate
    #[arg(long, value_name = "NAME")]
    candidate_var: Option<String>,
    /// As --names, for the candidate
    #[arg(long, value_name = "NAMES")]
    candidate_names: Option<Names>,
    /// Where to write a page with pictures of the candidate and the optimum
    #[arg(long, value_name = "F")]
    html: Option<PathBuf>,
}

/// The arguments that `check` and `conform` share.
#[derive(clap::Args)]
pub struct Judging {
    /// The largest relative distance from the optimum that passes
    #[arg(long, value_name = "T", default_value_t = DEFAULT_TOLERANCE, allow_hyphen_values = true)]
    tol: f64,
    /// What the answer's rows should sum to
    #[arg(long, default_value = "auto")]
    row_sum: Convention,
}

impl Judging {
    pub fn options(&self, console: &Console) -> CheckOptions {
        CheckOptions { tolerance: self.tol, row_sum: self.row_sum.0, monitor: console.monitor() }
    }
}

#[derive(Clone, Copy)]
struct Convention(Option<RowSum>);

impl ValueEnum for Convention {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self(None), Self(Some(RowSum::N)), Self(Some(RowSum::One)), Self(Some(RowSum::OneOverN))]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        self.0.map_or(Some(PossibleValue::new("auto").help("Whichever is nearest")), |row_sum| {
            row_sum.to_possible_value()
        })
    }
}

impl From<Verdict> for Status {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Pass => Self::Done,
            Verdict::Wrong => Self::Wrong,
            Verdict::Undecided => Self::Unfinished,
        }
    }
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        let (input, path, eta) = (&self.input.input, &self.candidate, parse_eta(&self.eta)?);
        check_outputs(&[input, path], &[self.html.as_deref()])?;
        let affinity = self.input.affinity(console)?;
        let options = ReadOptions { var: self.candidate_var.as_deref(), names: self.candidate_names };
        let candidate = noted(read_candidate(path, options)?, path, console);
        let mut reference = Reference::new(&affinity, eta, self.judging.options(console))?;
        let result = reference.judge(candidate.as_candidate()).map_err(|error| error.in_file(path))?;
        if let Some(html) = &self.html {
            let pictures = reference.pictures(candidate.as_candidate(), result.row_sum);
            let names = [input, path].map(|path| path.display().to_string());
            write_text(html, &report::crosscheck::check_page(&result, &pictures, &names[0], &names[1])?)?;
        }
        console.print(&result, &result).map(|()| result.verdict.into())
    }
}
