//! A refutation as a file: the instance, and the solvers' proposals that deciding it needs.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Outcome, Undecided};
use crate::solvers::Proposal;
use crate::{Error, claims};

/// The version of the stored form of witnesses.
pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Witness {
    pub format: u32,
    /// The id of the claim that it refutes.
    pub claim: String,
    /// For the reader. Rechecking ignores it and derives its own.
    #[serde(default)]
    pub reason: String,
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

/// What rechecking a witness found.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Recheck {
    pub claim: String,
    /// Whether the witness refutes its claim.
    pub valid: bool,
    /// How the claim fails, or why the witness does not show that it does.
    pub reason: String,
}

/// Judges the witness in `text` afresh, with no solver. It is an error if the text is no witness of a known claim.
pub fn recheck(text: &str) -> Result<Recheck, Error> {
    let witness: Witness =
        serde_json::from_str(text).map_err(|error| Error::Malformed(format!("not a witness: {error}")))?;
    let Witness { format, claim, instance, proposals, .. } = witness;
    if format != FORMAT {
        return Err(Error::Malformed(format!("format {format} is unknown; this release reads {FORMAT}")));
    }
    let known = claims::find(&claim).ok_or_else(|| Error::Malformed(format!("no claim has the id {claim:?}")))?;
    let (valid, reason) = match known.judge_stored(&instance, &proposals) {
        Ok(Ok(Outcome::Refuted(reason))) => (true, reason),
        Ok(Ok(Outcome::Held)) => (false, "the claim holds on this instance".into()),
        Ok(Ok(Outcome::Vacuous)) => (false, "the instance does not meet the claim's hypothesis".into()),
        Ok(Err(Undecided(cause))) => (false, format!("the instance cannot be decided: {cause}")),
        Err(cause) => (false, format!("this is no instance of the claim: {cause}")),
    };
    Ok(Recheck { claim, valid, reason })
}
