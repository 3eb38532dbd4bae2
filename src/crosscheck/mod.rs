//! Judging other implementations: one answer ([`check`]), a whole solver ([`conform`]), and test vectors.
//!
//! Every verdict is the checker's interval for the distance from the optimum. Diagnoses only explain a verdict.

pub mod cases;
mod check;
mod conform;
mod diagnose;
mod distance;
mod rows;
mod solved;
#[cfg(test)]
mod tests;
pub mod vectors;

pub use check::{Check, CheckOptions, DEFAULT_TOLERANCE, Reference, Verdict, check};
pub use conform::{
    AnswerFolder, CaseResult, CaseVerdict, ConformOptions, Conformance, Counts, Failure, MAX_FAILURES, NoAnswer,
    Program, Reason, Reply, conform,
};
pub use diagnose::{Diagnosis, Fault};
pub use distance::Distance;
pub use rows::Entry;
pub(crate) use rows::convention;

/// The version of the files that `vectors` and `conform` write.
pub const FORMAT: u32 = 1;
