//! Judges a stored witness afresh.

use serde::Serialize;

use crate::claim::witness::{FORMAT, Witness};
use crate::claim::{Outcome, Undecided};
use crate::{Error, claims};

/// What rechecking a witness found.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Recheck {
    /// The id of the claim that the witness is about.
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
    if let Some(key) = known.undefined_key(&instance) {
        return Err(Error::Malformed(format!("an instance of {claim} has no key {key:?}")));
    }
    let (valid, reason) = match known.judge_stored(&instance, &proposals) {
        Ok(Ok(Outcome::Refuted(reason))) => (true, reason),
        Ok(Ok(Outcome::Held)) => (false, "the claim holds on this instance".into()),
        Ok(Ok(Outcome::Vacuous)) => (false, "the instance does not meet the claim's hypothesis".into()),
        Ok(Err(Undecided(cause))) => (false, format!("the instance cannot be decided: {cause}")),
        Err(cause) => (false, format!("this is no instance of the claim: {cause}")),
    };
    Ok(Recheck { claim, valid, reason })
}
