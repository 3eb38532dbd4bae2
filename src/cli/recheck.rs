//! `recheck`: a stored certificate or witness.

use std::path::PathBuf;

use super::{Console, Status};
use crate::recheck::{Checker, DEFAULT_TOLERANCE, Options, Verdict, recheck};
use crate::{Error, Result};

#[derive(clap::Args)]
pub struct Args {
    /// A certificate from `solve`, or a witness from a report
    file: PathBuf,
    /// The largest proved bound that is valid; a true claim above it is weak
    #[arg(long, value_name = "T", default_value_t = DEFAULT_TOLERANCE, allow_hyphen_values = true)]
    tol: f64,
    /// Use the fast checker that `solve` uses, not the exact reference checker
    #[arg(long)]
    fast: bool,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        let checker = if self.fast { Checker::Fast } else { Checker::Reference };
        let options = Options { tolerance: self.tol, checker, monitor: console.monitor() };
        let json = std::fs::read_to_string(&self.file).map_err(Error::from);
        let result = json.and_then(|json| recheck(&json, &options)).map_err(|error| error.in_file(&self.file))?;
        console.print(&result, &result)?;
        Ok(match result.verdict {
            Verdict::Valid => Status::Done,
            Verdict::Invalid => Status::Wrong,
            Verdict::Weak => Status::Unfinished,
        })
    }
}
