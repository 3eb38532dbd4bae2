//! The parts of a problem besides K, and the limits on its size.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Error;

/// The most rows that K may have.
pub const MAX_SIZE: usize = 50_000_000;

/// The largest |K_ij|, η and 1/η. Their products and quotients then stay finite.
pub const MAX_MAGNITUDE: f64 = 1e150;

/// A valid scaling parameter η.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "f64")]
pub struct Eta(f64);

impl Eta {
    pub fn new(eta: f64) -> Result<Self, Error> {
        if (1e-150..=MAX_MAGNITUDE).contains(&eta) { Ok(Self(eta)) } else { Err(Error::Eta(format!("{eta:?}"))) }
    }

    pub fn get(self) -> f64 {
        self.0
    }
}

impl TryFrom<f64> for Eta {
    type Error = Error;

    fn try_from(eta: f64) -> Result<Self, Error> {
        Self::new(eta)
    }
}

/// What becomes of the diagonal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Diagonal {
    /// K's diagonal is left as it is.
    #[default]
    Keep,
    /// K's diagonal is set to zero; A's is free.
    Zero,
    /// A's diagonal is forced to zero.
    Forbid,
}

impl Diagonal {
    pub const ALL: [Self; 3] = [Self::Keep, Self::Zero, Self::Forbid];

    pub fn name(self) -> &'static str {
        match self {
            Self::Keep => "keep",
            Self::Zero => "zero",
            Self::Forbid => "forbid",
        }
    }

    /// Whether A may be non-zero at this pair.
    pub fn allows(self, row: usize, column: usize) -> bool {
        row != column || self != Self::Forbid
    }
}

/// Accepts the sizes at which a feasible matrix exists and indices fit in a `u32`.
pub(crate) fn check_size(n: usize, diagonal: Diagonal) -> Result<(), Error> {
    match n {
        0 => Err(Error::Empty),
        1 if diagonal == Diagonal::Forbid => Err(Error::Infeasible),
        1..=MAX_SIZE => Ok(()),
        _ => Err(Error::TooManyRows(n)),
    }
}

#[inline]
pub(crate) fn check_entry(row: usize, column: usize, value: f64) -> Result<(), Error> {
    if value.abs() <= MAX_MAGNITUDE { Ok(()) } else { Err(Error::Entry { row, column, value }) }
}

/// Flattens n rows of n entries.
pub(crate) fn flatten_square<T>(rows: Vec<Vec<T>>) -> Result<Vec<T>, Error> {
    let n = rows.len();
    match rows.iter().position(|row| row.len() != n) {
        Some(i) => Err(Error::Malformed(format!("K has {n} rows, but row {i} has {} entries", rows[i].len()))),
        None => Ok(rows.into_iter().flatten().collect()),
    }
}
