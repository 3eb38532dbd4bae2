//! The cases of the conformance suite. An id is permanent, and stands for the same numbers on every machine.

mod build;
mod catalogue;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Affinity, Diagonal, Error, Eta, Result};

/// The one family that is not run by default.
pub const NON_SYMMETRIC: &str = "non-symmetric";

/// What a solver is asked: DS-D(K, η) with the diagonal kept.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Problem {
    /// The case's permanent name.
    pub id: String,
    /// The scaling parameter.
    pub eta: Eta,
    /// K, row by row.
    pub k: Vec<Vec<f64>>,
}

impl Problem {
    /// The size of K.
    pub fn n(&self) -> usize {
        self.k.len()
    }

    /// K, with its shape and entries checked.
    pub fn affinity(&self) -> Result<Affinity<'static>> {
        if self.k.iter().any(|row| row.len() != self.n()) {
            return Err(Error::input("k is not a square matrix"));
        }
        let affinity = Affinity::dense(self.k.concat(), Diagonal::Keep)?;
        affinity.check_entries()?;
        Ok(affinity)
    }
}

/// A problem, with the reason for asking it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Case {
    /// The group of cases that it belongs to.
    #[serde(default)]
    pub family: String,
    /// The bug that this case is meant to catch.
    #[serde(default)]
    pub hunts: String,
    /// What the solver is asked.
    #[serde(flatten)]
    pub problem: Problem,
}

/// A case as a file stores it.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Stored {
    /// The version of this file's layout.
    #[serde(default = "first_format")]
    pub format: u32,
    /// The case itself.
    #[serde(flatten)]
    pub case: Case,
}

fn first_format() -> u32 {
    1
}

impl Case {
    /// Reads a test vector, a shrunk failure, or a line that a program was sent.
    pub fn from_json(json: &str) -> Result<Self> {
        let stored = serde_json::from_str(json).map_err(|cause| Error::Input(format!("not a case: {cause}")))?;
        match stored {
            Stored { format: super::FORMAT, case } => case.problem.affinity().map(|_| case),
            Stored { format, .. } => Err(Error::Input(format!("format {format} is unknown to this release"))),
        }
    }

    /// With the version of the layout, as a file stores it.
    pub fn stored(self) -> Stored {
        Stored { format: super::FORMAT, case: self }
    }
}

/// Every case, the non-symmetric ones last.
pub fn all() -> Vec<Case> {
    catalogue::cases()
}

/// The cases whose id or family is in `only`; if that is empty, the symmetric ones, or all.
pub fn select(only: &[String], non_symmetric: bool) -> Result<Vec<Case>> {
    let mut cases = all();
    let is_named = |case: &Case, name: &String| case.problem.id == *name || case.family == *name;
    if let Some(unknown) = only.iter().find(|name| !cases.iter().any(|case| is_named(case, name))) {
        let mut families: Vec<&str> = cases.iter().map(|case| &*case.family).collect();
        families.dedup();
        return Err(Error::Input(format!(
            "no case or family is named {unknown:?}; the families are {}",
            families.join(", ")
        )));
    }
    cases.retain(|case| match only {
        [] => non_symmetric || case.family != NON_SYMMETRIC,
        names => names.iter().any(|name| is_named(case, name)),
    });
    Ok(cases)
}
