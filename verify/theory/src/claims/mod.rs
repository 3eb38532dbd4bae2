//! Every claim, in the order of the report.

mod finite;

use crate::claim::Testable;

/// To add a claim, add its line here and in `tests/theorems/main.rs`.
pub static ALL: &[&dyn Testable] = &[
    // Section 2 of Ding et al.
    &finite::cor_2_3::AS_PRINTED,
    // Beyond the paper.
    &finite::cor_2_3::CONVERSE,
    &finite::cor_2_3::ZERO_DIAGONAL,
];

pub fn find(id: &str) -> Option<&'static dyn Testable> {
    ALL.iter().copied().find(|claim| claim.about().id == id)
}
