//! A refutation as a file: the instance, and the solvers' proposals that deciding it needs.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::solvers::Proposal;

/// The version of the stored form of witnesses.
pub const FORMAT: u32 = 1;

/// An instance that refutes a claim, with all that is needed to see that it does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Witness {
    /// The version of this file's layout.
    pub format: u32,
    /// The id of the claim that it refutes.
    pub claim: String,
    /// For the reader. Rechecking ignores it and derives its own.
    #[serde(default)]
    pub reason: String,
    /// The instance, in its claim's own form.
    pub instance: Value,
    /// Each is checked again before it is used.
    #[serde(default)]
    pub proposals: Vec<Proposal>,
}

impl Witness {
    pub(super) fn new(claim: &str, reason: String, instance: Value, proposals: Vec<Proposal>) -> Self {
        Self { format: FORMAT, claim: claim.into(), reason, instance, proposals }
    }
}

/// A key of the stored value that is missing from what was made of it, and so is not part of its format.
pub(super) fn undefined_key(stored: &Value, understood: &Value) -> Option<String> {
    match (stored, understood) {
        (Value::Object(stored), Value::Object(understood)) => stored.iter().find_map(|(key, inner)| {
            understood.get(key).map_or(Some(key.clone()), |understood| undefined_key(inner, understood))
        }),
        (Value::Array(stored), Value::Array(understood)) => {
            stored.iter().zip(understood).find_map(|(stored, understood)| undefined_key(stored, understood))
        }
        _ => None,
    }
}
