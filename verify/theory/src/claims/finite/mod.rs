//! The finite problem: section 2 of Ding et al.

pub mod cor_2_3;
