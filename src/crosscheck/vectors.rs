//! The cases with their answers and certificates, as files that need nothing of ours to be used.

use std::path::Path;

use schemars::{JsonSchema, schema_for};
use serde::Serialize;

use super::cases::{self, Case, Stored};
use super::check::optimum;
use crate::checker::certificate::Certificate;
use crate::checker::exact;
use crate::formats::{create_folder, write_json, write_text};
use crate::{Diagonal, Error, Monitor, Rational, Result, solve};

/// Up to this size the certificate is exact.
const MAX_EXACT: usize = 40;
/// What the larger cases aim for.
const TOLERANCE: f64 = 1e-12;

/// One problem and its answer: the matrix nearest to k/eta that is non-negative, with all row and column sums n.
#[derive(Serialize, JsonSchema)]
pub struct Vector {
    #[serde(flatten)]
    pub stored: Stored,
    /// The optimum, row by row.
    pub a: Vec<Vec<f64>>,
    /// A proved bound on ‖a − A*‖_F/‖A*‖_F, where A* is the true optimum.
    pub error_bound: f64,
    /// Row duals, rounded: a_ij = max(k_ij − u_i − v_j, 0)/eta.
    pub u: Vec<f64>,
    /// Column duals, rounded.
    pub v: Vec<f64>,
}

/// The contents of `index.json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Index {
    pub format: u32,
    pub cases: Vec<Listing>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Listing {
    pub id: String,
    pub family: String,
    pub hunts: String,
    pub n: usize,
    /// Paths from the index's folder.
    pub file: String,
    pub certificate: String,
}

pub fn vector(case: Case, monitor: &Monitor) -> Result<(Vector, Certificate)> {
    let (affinity, eta, n) = (case.problem.affinity()?, case.problem.eta, case.problem.n());
    let (a, error_bound, u, v, certificate) = if n <= MAX_EXACT {
        let rational = |x: f64| Rational::try_from(x).map_err(Error::input);
        let k = affinity.to_dense().into_iter().map(rational).collect::<Result<_>>()?;
        let problem = exact::Problem::new(k, rational(eta.get())?, Diagonal::Keep)?;
        let (dual, optimum) = solve::exact::solve(&problem, monitor)?;
        let floats = |exact: &[Rational]| exact.iter().map(|x| x.to_f64().value()).collect::<Vec<f64>>();
        let (u, v) = (floats(&dual.u), floats(&dual.v));
        (floats(&optimum.matrix().to_dense()), f64::EPSILON, u, v, Certificate::exact(problem, dual))
    } else {
        let certified = optimum(&affinity, eta, TOLERANCE, monitor)?;
        let (duals, certificate) =
            (certified.dual().rounded(), Certificate::float(&affinity, eta, &certified, TOLERANCE));
        (certified.matrix().to_dense(), certified.error_bound(), duals.rows, duals.columns, certificate)
    };
    let a = a.chunks(n).map(<[f64]>::to_vec).collect();
    Ok((Vector { stored: case.stored(), a, error_bound, u, v }, certificate))
}

/// Writes `index.json`, `schema.json`, `VECTORS.md`, `cases/ID.json` and `certificates/ID.json`.
pub fn export(folder: &Path, monitor: &Monitor) -> Result<Index> {
    ["cases", "certificates"].iter().try_for_each(|name| create_folder(&folder.join(name)))?;
    let (cases, mut index) = (cases::all(), Index { format: super::FORMAT, cases: Vec::new() });
    monitor.begin("writing test vectors", cases.len());
    for case in cases {
        monitor.advance(1)?;
        let (id, family, hunts, n) =
            (case.problem.id.clone(), case.family.clone(), case.hunts.clone(), case.problem.n());
        let listing = Listing {
            file: format!("cases/{id}.json"),
            certificate: format!("certificates/{id}.json"),
            id,
            family,
            hunts,
            n,
        };
        let (vector, certificate) = vector(case, &monitor.quiet())?;
        write_json(&folder.join(&listing.file), &vector)?;
        write_json(&folder.join(&listing.certificate), &certificate)?;
        index.cases.push(listing);
    }
    write_json(&folder.join("schema.json"), &schema_for!(Vector))?;
    write_text(&folder.join("VECTORS.md"), include_str!("vectors.md"))?;
    write_json(&folder.join("index.json"), &index).map(|()| index)
}
