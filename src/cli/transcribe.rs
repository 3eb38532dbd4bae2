//! `transcribe`, which `verify/proofs/check` runs to feed the verified checker.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::{Console, Status};
use crate::checker::certificate::{Certificate, Claim};
use crate::formats::{Notes, ReadOptions, read_candidate};
use crate::verified::{Candidate, Transcript};
use crate::{Error, Result, RowSum};

#[derive(clap::Args)]
pub struct Args {
    /// A certificate from `solve`
    file: PathBuf,
    /// An answer to the certificate's problem, to be judged in place of its own
    candidate: Option<PathBuf>,
    /// What the candidate's rows should sum to [default: whichever is nearest]
    #[arg(long, requires = "candidate")]
    row_sum: Option<RowSum>,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        let claim = read_claim(&self.file).map_err(|error| error.in_file(&self.file))?;
        let loaded = self.candidate.map(|path| read_candidate(&path, ReadOptions::default())).transpose()?;
        if let Some(loaded) = loaded.as_ref().filter(|loaded| loaded.notes != Notes::default()) {
            console.note(format!("the candidate, taken by position: {}", loaded.notes.line()));
        }
        let candidate = loaded.as_ref().map(|loaded| Candidate { matrix: &loaded.value, row_sum: self.row_sum });
        match Transcript::new(&claim, candidate, &console.monitor().quiet())?.write(std::io::stdout().lock()) {
            // A checker that stops reading has already said why.
            Err(cause) if cause.kind() != ErrorKind::BrokenPipe => Err(cause.into()),
            _ => Ok(Status::Done),
        }
    }
}

fn read_claim(file: &Path) -> Result<Claim> {
    let json = std::fs::read_to_string(file)?;
    let certificate = serde_json::from_str::<Certificate>(json.trim_start_matches('\u{feff}'));
    Ok(certificate.map_err(|cause| Error::Input(format!("not a certificate: {cause}")))?.into_claim()?)
}
