//! The finite problem: section 2 of Ding et al.

pub mod cor_2_3;
pub mod cor_2_4;
pub mod cor_2_5;
pub mod prop_2_1;
pub mod thm_2_2;
