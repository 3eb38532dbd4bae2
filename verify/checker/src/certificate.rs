//! Self-contained certificates: a whole problem, its duals, and what they are claimed to prove.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::affinity::{Kernel, Source};
use crate::exact::{self, Violation};
use crate::float::{self, Certified, Residuals};
use crate::problem::flatten_square;
use crate::{Affinity, Diagonal, Error, Eta, Monitor, Sparse};

/// The version of the stored form of certificates.
pub const FORMAT: u32 = 1;

/// Stored as one JSON object: `format`, then `exact` or `float`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Certificate {
    pub format: u32,
    /// The claim that these duals prove optimality.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exact: Option<ExactClaim>,
    /// The claim that the matrix of these duals is within `error_bound` of the optimum.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub float: Option<FloatClaim>,
}

#[derive(Clone, Debug, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExactClaim {
    pub problem: exact::Problem,
    pub dual: exact::Dual,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FloatClaim {
    pub error_bound: f64,
    pub eta: Eta,
    pub diagonal: Diagonal,
    pub dual: float::Dual,
    pub k: StoredAffinity,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StoredAffinity {
    Dense(Vec<Vec<f64>>),
    Sparse(Sparse<f64>),
    Kernel(Kernel),
}

#[derive(Clone, Debug)]
pub enum Finding {
    Optimal(exact::Optimum),
    WithinBound(Certified),
    Violated(Violation),
    BoundNotProved { claimed: f64, proved: f64, residuals: Residuals },
}

impl Certificate {
    pub fn exact(problem: exact::Problem, dual: exact::Dual) -> Self {
        Self { format: FORMAT, exact: Some(ExactClaim { problem, dual }), float: None }
    }

    /// Claims the tolerance if that was reached, so that the claim does not hang on the bound's last digits.
    pub fn float(affinity: &Affinity, eta: Eta, certified: &Certified, tolerance: f64) -> Self {
        let k = match affinity.source() {
            Source::Dense(values) => StoredAffinity::Dense(values.chunks(affinity.n()).map(<[f64]>::to_vec).collect()),
            Source::Sparse(matrix) => StoredAffinity::Sparse(matrix.as_ref().clone()),
            Source::Kernel(kernel) => StoredAffinity::Kernel(kernel.as_ref().clone()),
        };
        let (error_bound, dual) = (certified.error_bound().max(tolerance), certified.dual().clone());
        let claim = FloatClaim { error_bound, eta, diagonal: affinity.diagonal(), dual, k };
        Self { format: FORMAT, exact: None, float: Some(claim) }
    }

    pub fn recheck(self, max_pairs: usize, monitor: &Monitor) -> Result<Finding, Error> {
        match self {
            Self { format: FORMAT, exact: Some(ExactClaim { problem, dual }), float: None } => {
                Ok(exact::check(&problem, &dual).map_or_else(Finding::Violated, Finding::Optimal))
            }
            Self { format: FORMAT, exact: None, float: Some(claim) } => claim.recheck(max_pairs, monitor),
            Self { format: FORMAT, .. } => {
                Err(Error::Malformed("a certificate holds either `exact` or `float`".into()))
            }
            Self { format, .. } => {
                Err(Error::Malformed(format!("format {format} is unknown; this release reads {FORMAT}")))
            }
        }
    }
}

impl FloatClaim {
    fn recheck(self, max_pairs: usize, monitor: &Monitor) -> Result<Finding, Error> {
        let source = match self.k {
            StoredAffinity::Dense(rows) => Source::Dense(Cow::Owned(flatten_square(rows)?)),
            StoredAffinity::Sparse(matrix) => Source::Sparse(Cow::Owned(matrix)),
            StoredAffinity::Kernel(kernel) => Source::Kernel(Cow::Owned(kernel)),
        };
        let certified =
            float::certify(&Affinity::new(source, self.diagonal)?, self.eta, &self.dual, max_pairs, monitor)?;
        let (claimed, proved) = (self.error_bound, certified.error_bound());
        if proved <= claimed {
            return Ok(Finding::WithinBound(certified));
        }
        Ok(Finding::BoundNotProved { claimed, proved, residuals: certified.residuals() })
    }
}
