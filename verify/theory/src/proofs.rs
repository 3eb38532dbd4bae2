//! What Coq has checked. `verify/proofs/check` writes the record, and tests compare it with the proofs' sources.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Where the record stands in the repository.
pub const RECORD_PATH: &str = "verify/theory/proof-record.json";

pub static RECORD: LazyLock<Record> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../proof-record.json")).expect("`verify/proofs/check` wrote the record")
});

#[derive(Clone, Debug, Deserialize)]
pub struct Record {
    /// The version of Coq that checked the proofs.
    pub coq: String,
    /// The SHA-256 of each source, by its path in `verify/proofs`.
    pub sources: BTreeMap<String, String>,
    pub theorems: Vec<Theorem>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Theorem {
    pub name: String,
    /// Its path in `verify/proofs`.
    pub file: String,
    /// As Coq prints it.
    pub statement: String,
    /// Every axiom that its proof rests on.
    pub assumptions: Vec<String>,
}

impl Record {
    pub fn theorem(&self, name: &str) -> Option<&Theorem> {
        self.theorems.iter().find(|theorem| theorem.name == name)
    }
}
