//! Doubly stochastic clustering, with a proof behind every answer. Solvers propose, the checker decides.
#![forbid(unsafe_code)]

pub mod cli;
pub mod cluster;
pub mod coq;
pub mod crosscheck;
mod error;
pub mod experiments;
pub mod explain;
pub mod formats;
pub mod jobs;
pub mod kernels;
pub mod memory;
pub mod normalize;
pub mod plot;
pub mod proposers;
pub mod recheck;
pub mod report;
mod row_sum;
pub mod solve;
pub mod spectral;

pub use dsverify_checker as checker;
pub use dsverify_checker::{Affinity, Diagonal, Eta, Monitor, Rational, Sparse};
pub use dsverify_theory as theory;
pub use error::{Error, Result};
pub use row_sum::RowSum;
