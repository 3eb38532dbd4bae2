//! What a claim is: a statement, a generator of instances, a judge of one instance, and false variants.

mod draw;
mod run;
pub(crate) mod shrink;
pub(crate) mod tally;
pub mod witness;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use draw::{Draw, instance_seed};
pub use run::{Counts, Ending, MutantRun, Plan, Replay, Run, Testable, UndecidedInstance};

use crate::solvers::Oracle;
pub use crate::undecided::{Undecided, require};

/// A statement that can be tested on instances of type `I`. `M` names its mutants.
pub struct Claim<I, M: 'static> {
    /// The statement, and what is pinned for it.
    pub about: About,
    /// Hand-picked instances, tried before the generated ones.
    pub landmarks: fn() -> Vec<I>,
    /// Aims inside the hypothesis, on its boundary, just outside it and at degenerate cases.
    pub generate: fn(&mut Draw) -> I,
    /// Judges the statement itself (`None`) or one of its mutants. It may rely on [`Instance::validate`].
    pub judge: fn(&I, Option<M>, &Oracle) -> Judged,
    /// False variants, each with what it changes. One is killed by an instance that refutes it but not the statement.
    pub mutants: &'static [(M, &'static str)],
}

/// What a reader is told about a claim. Its texts may hold TeX between dollar signs.
#[derive(Clone, Copy, Debug)]
pub struct About {
    /// Permanent. A part of a statement extends the statement's id with `/part`.
    pub id: &'static str,
    /// Where the statement stands, such as "Corollary 2.3".
    pub citation: &'static str,
    /// The statement in plain words, on one line.
    pub title: &'static str,
    /// What the statement assumes. It may hold TeX.
    pub hypothesis: &'static str,
    /// What it then says. It may hold TeX.
    pub conclusion: &'static str,
    /// The reading tested and the instances used; for a refuted claim, what fails and what still stands.
    pub note: &'static str,
    /// The arithmetic in which it is judged.
    pub evidence: Evidence,
    /// The pinned verdict. A run never copies it: it fails if it computes another.
    pub expected: Verdict,
    /// For a statement that fails as printed, the id of the claim that repairs it.
    pub amended_by: Option<&'static str>,
    /// The Coq theorem that states this claim. It counts as a proof only once Coq has checked it.
    pub coq: Option<&'static str>,
}

impl About {
    /// The usual values, for struct update syntax.
    pub const EXACT: Self = Self {
        id: "",
        citation: "",
        title: "",
        hypothesis: "",
        conclusion: "",
        note: "",
        evidence: Evidence::Exact,
        expected: Verdict::Supported,
        amended_by: None,
        coq: None,
    };
    /// The defaults for a claim that is judged by enclosures.
    pub const ENCLOSURE: Self = Self { evidence: Evidence::Enclosure, ..Self::EXACT };
    /// The defaults for a claim that is judged in floats.
    pub const FLOAT: Self = Self { evidence: Evidence::Float, ..Self::EXACT };
}

/// Whether `id` is `prefix` or extends it by whole parts.
pub fn is_under(id: &str, prefix: &str) -> bool {
    id.strip_prefix(prefix.trim_end_matches('/')).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// One case of a claim. It is stored in witnesses, so its serialised form must stay readable.
pub trait Instance: Serialize + DeserializeOwned + Send + Sync {
    /// Rejects whatever the judge could not handle, since a witness file may hold anything.
    fn validate(&self) -> Result<(), String>;
}

/// The arithmetic behind a claim's outcomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Evidence {
    /// Rational arithmetic throughout.
    Exact,
    /// Intervals proved to contain the true values.
    Enclosure,
    /// Floats with a stated tolerance. They can kill a mutant, but a failure of the claim itself counts as undecided.
    Float,
}

/// What a run of many instances says of a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// Some instances held, and none was refuted or undecided. That is not a proof.
    Supported,
    /// Some instance refutes it.
    Refuted,
    /// None refutes it, but some instance could not be decided.
    Undecided,
    /// No instance met the hypothesis.
    Vacuous,
    /// No instance could decide it, so none was tried. Only a note has this verdict.
    Untestable,
}

impl Verdict {
    /// The name that reports use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Supported => "supported",
            Self::Refuted => "refuted",
            Self::Undecided => "undecided",
            Self::Vacuous => "vacuous",
            Self::Untestable => "untestable",
        }
    }
}

/// How one decided instance ended.
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    /// The hypothesis and the conclusion are true.
    Held,
    /// The hypothesis is false.
    Vacuous,
    /// The hypothesis is true and the conclusion false, for the reason given.
    Refuted(String),
}

impl Outcome {
    /// `Held` if the conclusion is true, and otherwise `Refuted` for this reason.
    pub fn held_if(conclusion: bool, otherwise: impl FnOnce() -> String) -> Self {
        if conclusion { Self::Held } else { Self::Refuted(otherwise()) }
    }

    /// Held, unless there is an exception.
    pub fn unless<T>(exception: Option<T>, describe: impl FnOnce(T) -> String) -> Self {
        exception.map_or(Self::Held, |exception| Self::Refuted(describe(exception)))
    }

    /// Both conclusions.
    pub fn and(self, other: impl FnOnce() -> Self) -> Self {
        if self == Self::Held { other() } else { self }
    }
}

/// The outcome of one instance, or why it has none.
pub type Judged = Result<Outcome, Undecided>;
