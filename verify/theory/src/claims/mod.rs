//! Every claim, in the order of the report.

mod beyond;
mod finite;
mod instances;

use crate::claim::Testable;

/// To add a claim, add its line here and in `tests/theorems/main.rs`.
pub static ALL: &[&dyn Testable] = &[
    // Section 2 of Ding et al.
    &finite::prop_2_1::WHOLE,
    &finite::prop_2_1::SUFFICIENT,
    &finite::prop_2_1::NECESSARY,
    &finite::prop_2_1::UNIQUE,
    &finite::thm_2_2::WHOLE,
    &finite::thm_2_2::FIRST_IMPLIES_SECOND,
    &finite::thm_2_2::SECOND_IMPLIES_THIRD,
    &finite::thm_2_2::THIRD_IMPLIES_FIRST,
    &finite::cor_2_3::AS_PRINTED,
    &finite::cor_2_4::AS_PRINTED,
    &finite::cor_2_4::NO_FALSE_CONNECTIONS,
    &finite::cor_2_4::AMENDED,
    &finite::cor_2_5::AS_PRINTED,
    // Beyond the paper.
    &finite::cor_2_3::CONVERSE,
    &finite::cor_2_3::ZERO_DIAGONAL,
    &beyond::thresholds::DENSE,
    &beyond::thresholds::ASSIGNMENT,
    &beyond::thresholds::IDENTITY,
    &beyond::eta_set::NOT_AN_INTERVAL,
    &beyond::gap_bound::GAP_BOUND,
    &beyond::opinions::AGREE,
];

pub fn find(id: &str) -> Option<&'static dyn Testable> {
    ALL.iter().copied().find(|claim| claim.about().id == id)
}
