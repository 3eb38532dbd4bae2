use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Rational;
use super::text::Text;
use crate::problem::{check_size, flatten_square};
use crate::{Diagonal, Error};

/// DS-D(K, η) with rational data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct Problem {
    n: usize,
    k: Vec<Rational>,
    eta: Rational,
    diagonal: Diagonal,
}

impl Problem {
    /// `k` holds all n² entries, row by row.
    pub fn new(mut k: Vec<Rational>, eta: Rational, diagonal: Diagonal) -> Result<Self, Error> {
        let n = k.len().isqrt();
        if n * n != k.len() {
            return Err(Error::Malformed(format!("{} entries do not make a square matrix", k.len())));
        }
        check_size(n, diagonal)?;
        if eta <= Rational::ZERO {
            return Err(Error::Eta(eta.to_string()));
        }
        if diagonal != Diagonal::Keep {
            k.iter_mut().step_by(n + 1).for_each(|entry| *entry = Rational::ZERO);
        }
        Ok(Self { n, k, eta, diagonal })
    }

    pub fn n(&self) -> usize {
        self.n
    }

    /// K_ij. The diagonal reads as zero unless it is kept.
    pub fn entry(&self, i: usize, j: usize) -> &Rational {
        &self.k[i * self.n + j]
    }

    /// Every [`Self::entry`], row by row.
    pub fn entries(&self) -> &[Rational] {
        &self.k
    }

    pub fn eta(&self) -> &Rational {
        &self.eta
    }

    pub fn diagonal(&self) -> Diagonal {
        self.diagonal
    }

    pub fn allows(&self, i: usize, j: usize) -> bool {
        self.diagonal.allows(i, j)
    }

    pub fn is_symmetric(&self) -> bool {
        (0..self.n).all(|i| (0..i).all(|j| self.entry(i, j) == self.entry(j, i)))
    }
}

/// A problem whose numbers are exact rationals, written as text.
#[derive(Serialize, Deserialize, JsonSchema)]
struct Stored {
    k: Vec<Vec<Text>>,
    eta: Text,
    diagonal: Diagonal,
}

impl TryFrom<Stored> for Problem {
    type Error = Error;

    fn try_from(stored: Stored) -> Result<Self, Error> {
        let k = flatten_square(stored.k)?.into_iter().map(|entry| entry.0).collect();
        Self::new(k, stored.eta.0, stored.diagonal)
    }
}

impl From<Problem> for Stored {
    fn from(Problem { n, k, eta, diagonal }: Problem) -> Self {
        let k = k.chunks(n).map(|row| row.iter().cloned().map(Text).collect()).collect();
        Self { k, eta: Text(eta), diagonal }
    }
}
