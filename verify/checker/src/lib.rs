//! The fast checker of dsverify, and the certificates that both checkers read. It imports no solver and believes none.
//!
//! DS-D(K, η) asks for the matrix A* nearest to K/η that is non-negative, zero on forbidden pairs, and has
//! all row and column sums n. A matrix is optimal iff it is feasible and equals `[K − u1ᵀ − 1vᵀ]₊/η` for some
//! duals u and v, so a solver has only to propose duals. A transport problem is the same with any shape and any sums.
//!
//! - [`affinity`] holds K, and the sums.
//! - [`float`] turns approximate duals into a matrix with a proved bound on its distance from A*.
//! - [`exact`] poses a problem in rationals to the [`reference`](mod@reference) checker.
//! - [`certificate`] stores a problem with its duals, to be checked again later.

pub mod affinity;
pub mod certificate;
mod error;
pub mod exact;
pub mod float;
mod limits;
mod marginals;
mod monitor;
mod stored;

pub use affinity::Affinity;
pub use dsverify_matrix as matrix;
pub use dsverify_matrix::{Components, Dense, Matrix, Sparse};
pub use dsverify_reference as reference;
pub use dsverify_reference::{Diagonal, Rational, Unstored, sums};
pub use error::Error;
pub use limits::{Eta, MAX_MAGNITUDE, MAX_SIZE, MIN_ETA};
pub use marginals::{Marginals, Weights};
pub use monitor::{Monitor, Observer};
