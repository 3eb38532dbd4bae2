//! The cases with their answers and certificates, as files that need nothing of ours to be used.

use std::path::Path;

use schemars::{JsonSchema, schema_for};
use serde::{Deserialize, Serialize};

use super::cases::{self, Case, Stored};
use super::solved::optimum;
use crate::checker::certificate::Certificate;
use crate::checker::exact;
use crate::formats::{ResultFolder, json_line};
use crate::{Diagonal, Error, Monitor, Rational, Result, solve};

/// Up to this size the certificate is exact.
const MAX_EXACT: usize = 40;
/// What the larger cases aim for.
const TOLERANCE: f64 = 1e-12;

const INDEX: &str = "index.json";
const SCHEMA: &str = "schema.json";
/// The file that explains the others.
pub const GUIDE: &str = "VECTORS.md";

/// One problem and its answer: the matrix nearest to k/eta that is non-negative, with all row and column sums n.
#[derive(Serialize, JsonSchema)]
pub struct Vector {
    /// The case, as `conform --case` reads it.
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
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Index {
    /// The version of the files' layout.
    pub format: u32,
    /// Every case.
    pub cases: Vec<Listing>,
}

/// One case in the index.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    /// The case's permanent name.
    pub id: String,
    /// The group of cases that it belongs to.
    pub family: String,
    /// The bug that it is meant to catch.
    pub hunts: String,
    /// The size of K.
    pub n: usize,
    /// The path of its [`Vector`], from the index's folder.
    pub file: String,
    /// The path of its certificate, likewise.
    pub certificate: String,
}

impl Listing {
    fn of(Case { family, hunts, problem }: &Case) -> Self {
        let [file, certificate] = file_names(&problem.id);
        Self { id: problem.id.clone(), family: family.clone(), hunts: hunts.clone(), n: problem.n(), file, certificate }
    }
}

/// Of a case's vector and of its certificate.
fn file_names(id: &str) -> [String; 2] {
    [format!("cases/{id}.json"), format!("certificates/{id}.json")]
}

/// Solves a case, exactly if it is small, and gives its answer with the proof.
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

/// Writes `index.json`, `schema.json`, `VECTORS.md`, `cases/ID.json` and `certificates/ID.json`, all or none.
/// It replaces only the files of an earlier export.
pub fn export(folder: &Path, monitor: &Monitor) -> Result<Index> {
    let cases = cases::all();
    let index = Index { format: super::FORMAT, cases: cases.iter().map(Listing::of).collect() };
    let mut files = vec![
        (INDEX.to_owned(), json_line(&index)?),
        (SCHEMA.to_owned(), json_line(&schema_for!(Vector))?),
        (GUIDE.to_owned(), include_bytes!("vectors.md").to_vec()),
    ];
    let mut folder = ResultFolder::open(folder)?;
    folder.adopt(earlier_files(&folder));
    files.iter().try_for_each(|(name, _)| folder.check_free(name))?;

    monitor.begin("solving the test vectors", cases.len());
    for (case, listing) in cases.into_iter().zip(&index.cases) {
        monitor.advance(1)?;
        let (vector, certificate) = vector(case, &monitor.quiet())?;
        files.push((listing.file.clone(), json_line(&vector)?));
        files.push((listing.certificate.clone(), json_line(&certificate)?));
    }
    folder.write(&files, monitor)?;
    Ok(index)
}

/// The files of the export that `folder` holds, if it holds one.
fn earlier_files(folder: &ResultFolder) -> Vec<String> {
    let is_ours = |index: &Index| index.format == super::FORMAT && !index.cases.is_empty();
    let Some(index) = folder.read_json(INDEX).filter(is_ours) else { return Vec::new() };
    let mut names = vec![INDEX.to_owned()];
    names.extend(index.cases.iter().flat_map(|listing| file_names(&listing.id)));
    // The index does not list these two, so each is known by its title.
    for (name, title) in [(SCHEMA, r#""title":"Vector""#), (GUIDE, "# Test vectors for doubly stochastic projection")] {
        if folder.read(name).is_some_and(|text| text.contains(title)) {
            names.push(name.to_owned());
        }
    }
    names
}
