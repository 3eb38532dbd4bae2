//! What the crates above the checkers share: their error, the memory budget, and the conventions for row sums.

mod error;
pub mod memory;
mod row_sum;

pub use error::{Error, Result};
pub use row_sum::RowSum;
