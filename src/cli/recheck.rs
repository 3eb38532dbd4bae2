use std::path::PathBuf;

use super::{Console, Status};
use crate::recheck::{Verdict, recheck};
use crate::{Error, Result};

#[derive(clap::Args)]
pub struct Args {
    /// A certificate from `solve`, or a witness from a report
    file: PathBuf,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        let json = std::fs::read_to_string(&self.file).map_err(Error::from);
        let result =
            json.and_then(|json| recheck(&json, &console.monitor())).map_err(|error| error.in_file(&self.file))?;
        let (word, status) = match result.verdict {
            Verdict::Valid => ("valid", Status::Done),
            Verdict::Invalid => ("invalid", Status::Wrong),
        };
        let subject = result.claim.as_ref().map_or("certificate".into(), |claim| format!("witness against {claim}"));
        console.print(&result, format_args!("{word} {subject}: {}", result.reason)).map(|()| status)
    }
}
