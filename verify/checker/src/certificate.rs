//! Self-contained certificates: a whole problem, its duals, and what they are claimed to prove.

use serde::{Deserialize, Serialize};

use crate::affinity::{Kernel, Similarity, Source};
use crate::float::{self, Certified};
use crate::limits::flatten_square;
use crate::{Affinity, Diagonal, Error, Eta, Matrix, Sparse, exact};

/// The version of the stored form of certificates.
pub const FORMAT: u32 = 1;

/// Stored as one JSON object: `format`, then `exact` or `float`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Certificate {
    format: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    exact: Option<ExactClaim>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    float: Option<StoredFloatClaim>,
}

/// What a certificate says.
#[derive(Clone, Debug)]
pub enum Claim {
    /// These duals prove optimality.
    Exact(ExactClaim),
    /// The matrix of these duals is near the optimum.
    Float(FloatClaim),
}

/// The claim that these duals prove optimality.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ExactClaim {
    /// K, η and the treatment of the diagonal.
    pub problem: exact::Problem,
    /// The row and column duals.
    pub dual: exact::Dual,
}

/// The claim that the matrix of these duals is within `error_bound` of the optimum.
#[derive(Clone, Debug)]
pub struct FloatClaim {
    /// The relative distance that is claimed.
    pub error_bound: f64,
    /// K and the treatment of the diagonal.
    pub affinity: Affinity<'static>,
    /// η.
    pub eta: Eta,
    /// The row and column duals.
    pub dual: float::Dual,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredFloatClaim {
    error_bound: f64,
    eta: Eta,
    diagonal: Diagonal,
    dual: float::Dual,
    k: StoredSource,
}

/// How format 1 spells K.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
enum StoredSource {
    Dense(Vec<Vec<f64>>),
    Sparse { starts: Vec<usize>, columns: Vec<u32>, values: Vec<f64> },
    Kernel { similarity: Similarity, dimension: usize, points: Vec<f64> },
    SparseKernel { similarity: Similarity, dimension: usize, starts: Vec<usize>, columns: Vec<u32>, values: Vec<f64> },
}

impl Certificate {
    /// Claims that these duals prove optimality.
    pub fn exact(problem: exact::Problem, dual: exact::Dual) -> Self {
        Self { format: FORMAT, exact: Some(ExactClaim { problem, dual }), float: None }
    }

    /// Claims the tolerance if that was reached, so that the claim does not hang on the bound's last digits.
    pub fn float(affinity: &Affinity, eta: Eta, certified: &Certified, tolerance: f64) -> Self {
        let k = match affinity.source() {
            Source::Matrix(Matrix::Dense(dense)) => {
                StoredSource::Dense((0..dense.rows).map(|i| dense.row(i).to_vec()).collect())
            }
            Source::Matrix(Matrix::Sparse(sparse)) => {
                let (starts, columns, values) = sparse.as_ref().clone().into_parts();
                StoredSource::Sparse { starts, columns, values }
            }
            Source::Kernel(kernel) => {
                let Kernel { similarity, points } = kernel.as_ref().clone();
                let [_, dimension] = points.shape();
                if let Matrix::Sparse(sparse) = points {
                    let (starts, columns, values) = sparse.into_owned().into_parts();
                    StoredSource::SparseKernel { similarity, dimension, starts, columns, values }
                } else {
                    StoredSource::Kernel { similarity, dimension, points: points.into_dense() }
                }
            }
        };
        let error_bound = certified.error_bound().max(tolerance);
        let claim =
            StoredFloatClaim { error_bound, eta, diagonal: affinity.diagonal(), dual: certified.dual().clone(), k };
        Self { format: FORMAT, exact: None, float: Some(claim) }
    }

    /// The claim, once the file's parts are found to fit together. Nothing is judged yet.
    pub fn into_claim(self) -> Result<Claim, Error> {
        check_format(self.format)?;
        match (self.exact, self.float) {
            (Some(claim), None) => Ok(Claim::Exact(claim)),
            (None, Some(stored)) => stored.into_claim().map(Claim::Float),
            _ => Err(Error::Malformed("a certificate holds either `exact` or `float`".into())),
        }
    }
}

/// Fails unless this release reads certificates of this version.
pub fn check_format(format: u32) -> Result<(), Error> {
    if format == FORMAT {
        return Ok(());
    }
    Err(Error::Malformed(format!("format {format} is unknown; this release reads {FORMAT}")))
}

impl StoredFloatClaim {
    fn into_claim(self) -> Result<FloatClaim, Error> {
        let Self { error_bound, eta, diagonal, dual, k } = self;
        let affinity = match k {
            StoredSource::Dense(rows) => Affinity::dense(flatten_square(rows)?, diagonal),
            StoredSource::Sparse { starts, columns, values } => {
                Affinity::sparse(Sparse::new(starts, columns, values)?, diagonal)
            }
            StoredSource::Kernel { similarity, dimension, points } => {
                Affinity::kernel(Kernel::new(similarity, dimension, points), diagonal)
            }
            StoredSource::SparseKernel { similarity, dimension, starts, columns, values } => {
                let points = Sparse::with_width(dimension, starts, columns, values)?.into();
                Affinity::kernel(Kernel { similarity, points }, diagonal)
            }
        }?;
        affinity.check_entries()?;
        dual.check(affinity.n())?;
        Ok(FloatClaim { error_bound, affinity, eta, dual })
    }
}
