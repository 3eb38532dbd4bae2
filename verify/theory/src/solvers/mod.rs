//! What a claim may ask a solver to propose.
//!
//! Each kind of proposal has a file with a small trait, which the main crate implements, and a method of [`Oracle`]
//! that checks the proposal. A claim reaches solvers only through the oracle, so it never sees an unchecked answer.

mod approximation;
mod linear;
mod normalisation;
mod projection;
mod spectral;

use std::cell::RefCell;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use approximation::{FloatProjector, Route};
pub use linear::{LinearSolver, PairBound, Search, dual_bounds};
pub use normalisation::{KL_TOLERANCE, Normaliser};
pub use projection::{ExactProjector, Projection};
pub use spectral::SpectralSolver;

use crate::undecided::Undecided;

/// A solver's answer, or its excuse.
pub type Proposed<T> = Result<T, String>;

/// One solver of each kind.
#[derive(Clone, Copy)]
pub struct Solvers<'a> {
    /// For DS-D in rationals.
    pub exact: &'a dyn ExactProjector,
    /// For DS-D in floats.
    pub float: &'a dyn FloatProjector,
    /// For linear programs.
    pub linear: &'a dyn LinearSolver,
    /// For the ℓ1 and KL projections.
    pub normaliser: &'a dyn Normaliser,
    /// For eigenvectors and k-means.
    pub spectral: &'a dyn SpectralSolver,
}

/// A proposal that passed its check, as a witness stores it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Proposal {
    /// Which question it answers.
    pub kind: String,
    /// The answer.
    pub value: Value,
}

/// The source of checked proposals for one instance: live solvers, or a witness's list.
pub struct Oracle<'a> {
    solvers: Option<Solvers<'a>>,
    proposals: RefCell<Vec<Proposal>>,
}

impl<'a> Oracle<'a> {
    /// Asks these solvers.
    pub fn live(solvers: Solvers<'a>) -> Self {
        Self { solvers: Some(solvers), proposals: RefCell::default() }
    }

    /// Asks no solver, and takes its answers from these proposals.
    pub fn stored(proposals: &[Proposal]) -> Self {
        Self { solvers: None, proposals: RefCell::new(proposals.to_vec()) }
    }

    /// The proposals that passed their checks.
    pub fn into_proposals(self) -> Vec<Proposal> {
        self.proposals.into_inner()
    }

    /// Gets a proposal and returns what `check` makes of it. `check` must expect any value, of any length.
    ///
    /// Without solvers it takes the first stored proposal of this `kind` that passes, so a witness does not depend on
    /// the order of the questions.
    pub fn ask<P: Serialize + DeserializeOwned, T>(
        &self,
        kind: &str,
        propose: impl FnOnce(Solvers) -> Proposed<P>,
        check: impl Fn(&P) -> Result<T, String>,
    ) -> Result<T, Undecided> {
        let Some(solvers) = self.solvers else { return self.recall(kind, check) };
        let proposal = propose(solvers).map_err(|excuse| Undecided(format!("the solver gave no {kind}: {excuse}")))?;
        let checked = check(&proposal).map_err(|fault| Undecided(format!("the solver's {kind} is wrong: {fault}")))?;
        let value = serde_json::to_value(proposal).expect("proposals are plain data");
        self.proposals.borrow_mut().push(Proposal { kind: kind.into(), value });
        Ok(checked)
    }

    /// Runs a second opinion on an outcome that is already exact. It needs solvers, so a witness skips it and stores
    /// nothing of it.
    pub fn cross_check(&self, check: impl FnOnce(&Oracle) -> Result<(), Undecided>) -> Result<(), Undecided> {
        self.solvers.map_or(Ok(()), |solvers| check(&Oracle::live(solvers)))
    }

    fn recall<P: DeserializeOwned, T>(
        &self,
        kind: &str,
        check: impl Fn(&P) -> Result<T, String>,
    ) -> Result<T, Undecided> {
        let mut fault = "there is none".to_owned();
        for proposal in self.proposals.borrow().iter().filter(|proposal| proposal.kind == kind) {
            match P::deserialize(&proposal.value).map_err(|error| error.to_string()).and_then(|value| check(&value)) {
                Ok(checked) => return Ok(checked),
                Err(cause) => fault = cause,
            }
        }
        Err(Undecided(format!("no stored {kind} passes its check: {fault}")))
    }
}
