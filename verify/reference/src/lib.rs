//! The problem, and the reference checker: the one that is written to be read. It uses exact arithmetic throughout.
//!
//! K is m × n, some pairs are allowed, γ > 0, and a and b have equal sums. The optimum P* is the matrix nearest to K/γ
//! that is non-negative, zero on the other pairs, and has row sums a and column sums b. DS-D(K, η) is the square case
//! with γ = η and every sum equal to n.
//!
//! For any duals u and v, write Z = K − u1ᵀ − 1vᵀ, and W for Z₊ on the allowed pairs.
//!
//! - [`optimum`] accepts duals whose W/γ is feasible, for then it is P*.
//! - [`distance`] takes any duals and any [`Evidence`], and proves how far an answer is from P*.
//!
//! Neither searches for anything. Whoever calls them supplies the duals and the evidence, and is not trusted.

mod distance;
mod evidence;
mod kernel;
mod near_pairs;
mod optimum;
mod problem;
pub mod sums;
mod units;

pub use distance::{Answer, Distance, distance};
pub use evidence::{Evidence, Plan};
pub use kernel::{Kernel, Similarity};
pub use optimum::{Quotient, optimum};
pub use problem::{Diagonal, Duals, Problem, Rational, Rejection, Side, Source, Unstored};
pub use units::{common_denominator, numerator_over, places, shifted};
