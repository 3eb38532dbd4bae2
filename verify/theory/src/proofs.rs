//! What Coq has checked. `verify/proofs/check` writes the record, and tests compare it with the proofs' sources.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Where the record stands in the repository.
pub const RECORD_PATH: &str = "verify/theory/proof-record.json";

/// The record that the last Coq check wrote.
pub static RECORD: LazyLock<Record> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../proof-record.json")).expect("`verify/proofs/check` wrote the record")
});

/// What Coq has checked, and from which sources.
#[derive(Clone, Debug, Deserialize)]
pub struct Record {
    /// The version of Coq that checked the proofs.
    pub coq: String,
    /// The SHA-256 of each source, by its path in `verify/proofs`.
    pub sources: BTreeMap<String, String>,
    /// Every theorem that passed the audit.
    pub theorems: Vec<Theorem>,
}

/// A theorem that Coq has checked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Theorem {
    /// Its name in the Coq sources.
    pub name: String,
    /// Its path in `verify/proofs`.
    pub file: String,
    /// As Coq prints it.
    pub statement: String,
    /// Every axiom that its proof rests on.
    pub assumptions: Vec<String>,
}

impl Record {
    /// The theorem with this name.
    pub fn theorem(&self, name: &str) -> Option<&Theorem> {
        self.theorems.iter().find(|theorem| theorem.name == name)
    }
}
