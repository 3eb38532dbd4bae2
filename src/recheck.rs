//! Judges a stored certificate or witness afresh. No solver runs.

use std::fmt;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use crate::checker::certificate::{Certificate, FORMAT, Finding};
use crate::{Error, Monitor, Result, solve, theory};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Valid,
    Invalid,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Recheck {
    pub verdict: Verdict,
    /// What the file proves, or where and by how much it fails.
    pub reason: String,
    /// The claim that a witness is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub claim: Option<String>,
}

impl fmt::Display for Recheck {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let verdict = if self.verdict == Verdict::Valid { "valid" } else { "invalid" };
        match &self.claim {
            Some(claim) => write!(f, "{verdict} witness against {claim}: {}", self.reason),
            None => write!(f, "{verdict} certificate: {}", self.reason),
        }
    }
}

/// The keys that tell what a file is.
#[derive(Deserialize)]
struct Heading {
    format: u32,
    claim: Option<IgnoredAny>,
}

pub fn recheck(json: &str, monitor: &Monitor) -> Result<Recheck> {
    let json = json.trim_start_matches('\u{feff}');
    let unreadable = |cause| Error::Input(format!("not a certificate or a witness: {cause}"));
    let verdict = |valid| if valid { Verdict::Valid } else { Verdict::Invalid };
    let heading: Heading = serde_json::from_str(json).map_err(unreadable)?;
    if heading.claim.is_some() {
        let theory::Recheck { claim, valid, reason } = theory::recheck(json)?;
        return Ok(Recheck { verdict: verdict(valid), reason, claim: Some(claim) });
    }
    let certificate = match heading.format {
        FORMAT => serde_json::from_str(json).map_err(unreadable)?,
        format => Certificate { format, exact: None, float: None },
    };
    let (valid, reason) = match certificate.recheck(solve::max_pairs(), monitor)? {
        Finding::Optimal(optimum) => (
            true,
            format!("the duals prove the exact optimum, which has {} non-zeros", optimum.quotient().0.nonzeros()),
        ),
        Finding::WithinBound(certified) => {
            (true, format!("the matrix of these duals is within {:e} of the optimum", certified.error_bound()))
        }
        Finding::Violated(violation) => (false, format!("{violation} (counting from 0)")),
        Finding::BoundNotProved { claimed, proved, residuals } => {
            let (side, at, amount) = if residuals.row_sum >= residuals.column_sum {
                ("row", residuals.worst_row, residuals.row_sum)
            } else {
                ("column", residuals.worst_column, residuals.column_sum)
            };
            let worst = format!("{side} {at} (counting from 0) misses its sum by {amount:.3e} of it");
            (false, format!("the duals prove a bound of {proved:e}, not {claimed:e}; {worst}"))
        }
    };
    Ok(Recheck { verdict: verdict(valid), reason, claim: None })
}
