//! The three conventions for the row sums of a doubly stochastic matrix.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What each row and column of an answer sums to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum RowSum {
    /// As in Ding et al.
    #[default]
    #[serde(rename = "n")]
    #[cfg_attr(feature = "clap", value(name = "n"))]
    N,
    /// A doubly stochastic matrix
    #[serde(rename = "1")]
    #[cfg_attr(feature = "clap", value(name = "1"))]
    One,
    /// A transport plan
    #[serde(rename = "1/n")]
    #[cfg_attr(feature = "clap", value(name = "1/n"))]
    OneOverN,
}

impl RowSum {
    /// Every convention.
    pub const ALL: [Self; 3] = [Self::N, Self::One, Self::OneOverN];

    /// The matrix in this convention is A divided by this, which is exact as a float for every allowed n.
    pub fn divisor(self, n: usize) -> f64 {
        match self {
            Self::N => 1.0,
            Self::One => n as f64,
            Self::OneOverN => n as f64 * n as f64,
        }
    }
}

impl fmt::Display for RowSum {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::N => "n",
            Self::One => "1",
            Self::OneOverN => "1/n",
        })
    }
}
