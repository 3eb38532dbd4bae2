//! The trusted core of dsverify. It imports no solver and believes none.
//!
//! DS-D(K, η) asks for the matrix A* nearest to K/η that is non-negative, zero on forbidden pairs, and has
//! all row and column sums n. A matrix is optimal iff it is feasible and equals `[K − u1ᵀ − 1vᵀ]₊/η` for some
//! duals u and v, so a solver has only to propose duals.
//!
//! - [`exact`] decides, in rationals, whether duals prove optimality.
//! - [`float`] turns approximate duals into a matrix with a proved bound on its distance from A*.
//! - [`affinity`] defines K and scans it.
//! - [`certificate`] stores a problem with its duals, to be checked again later.
#![forbid(unsafe_code)]

pub mod affinity;
pub mod certificate;
mod components;
mod error;
pub mod exact;
pub mod float;
mod monitor;
mod problem;
mod sparse;
pub mod sums;

pub use affinity::Affinity;
pub use components::Components;
pub use error::Error;
pub use exact::Rational;
pub use monitor::{Monitor, Observer};
pub use problem::{Diagonal, Eta, MAX_MAGNITUDE, MAX_SIZE};
pub use sparse::Sparse;
