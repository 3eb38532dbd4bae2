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
        console.print(&result, &result)?;
        Ok(match result.verdict {
            Verdict::Valid => Status::Done,
            Verdict::Invalid => Status::Wrong,
        })
    }
}
