//! The solvers and the float checker, against the exact optimum.

mod bounds;
mod exact;
mod families;
mod paths;
mod sources;
mod truth;
