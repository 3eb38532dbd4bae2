use crate::{MAX_MAGNITUDE, MAX_SIZE};

/// Why the checker could not take a problem, or finish with it. Rows and columns count from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("the matrix is empty")]
    Empty,
    #[error("n = {0} is past the limit of {MAX_SIZE} rows")]
    TooManyRows(usize),
    #[error("{0}")]
    Malformed(String),
    #[error(
        "the entry in row {row}, column {column} (counting from 0) is {value:e}; \
         entries must be finite and at most {MAX_MAGNITUDE:e} in size"
    )]
    Entry { row: usize, column: usize, value: f64 },
    #[error("eta is {0}; it must be positive, and between 1e-150 and {MAX_MAGNITUDE:e}")]
    Eta(String),
    #[error("a 1 × 1 matrix with a forbidden diagonal has no feasible answer")]
    Infeasible,
    #[error(
        "more than {0} pairs are nearly active, which does not fit in memory; a smaller eta gives a sparser answer"
    )]
    TooManyPairs(usize),
    #[error("interrupted")]
    Interrupted,
}
