//! The square, uniform case of the general problem, with rational data.

use dsverify_reference as reference;
use serde::{Deserialize, Serialize};

use super::Rational;
use super::text::Text;
use crate::limits::{check_size, check_square, flatten_square};
use crate::{Dense, Diagonal, Error};

/// DS-D(K, η) with rational data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(try_from = "Stored", into = "Stored")]
pub struct Problem(reference::Problem<Dense<'static, Rational>>);

impl Problem {
    /// `k` holds all n² entries, row by row.
    pub fn new(k: Vec<Rational>, eta: Rational, diagonal: Diagonal) -> Result<Self, Error> {
        let mut k = Dense::square(k);
        let n = k.rows;
        check_square(&k)?;
        check_size(n, diagonal)?;
        if eta <= Rational::ZERO {
            return Err(Error::Eta(eta.to_string()));
        }
        if diagonal != Diagonal::Keep {
            k.values.to_mut().iter_mut().step_by(n + 1).for_each(|entry| *entry = Rational::ZERO);
        }
        Ok(Self(reference::Problem::doubly_stochastic(k, n, eta, diagonal)))
    }

    /// The same problem, as the reference checker takes it.
    pub fn general(&self) -> &reference::Problem<Dense<'static, Rational>> {
        &self.0
    }

    /// The number of rows, and of columns.
    pub fn n(&self) -> usize {
        self.0.k.rows
    }

    /// K_ij. The diagonal reads as zero unless it is kept.
    pub fn entry(&self, i: usize, j: usize) -> &Rational {
        self.0.k.get(i, j)
    }

    /// Every [`Self::entry`], row by row.
    pub fn entries(&self) -> &[Rational] {
        &self.0.k.values
    }

    /// η.
    pub fn eta(&self) -> &Rational {
        &self.0.scale
    }

    /// The treatment of the diagonal.
    pub fn diagonal(&self) -> Diagonal {
        self.0.diagonal
    }

    /// Whether A may be non-zero at this pair.
    pub fn allows(&self, i: usize, j: usize) -> bool {
        self.diagonal().allows(i, j)
    }

    /// Whether K equals its transpose.
    pub fn is_symmetric(&self) -> bool {
        (0..self.n()).all(|i| (0..i).all(|j| self.entry(i, j) == self.entry(j, i)))
    }
}

/// A problem whose numbers are exact rationals, written as text.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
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
    fn from(problem: Problem) -> Self {
        let k = problem.entries().chunks(problem.n()).map(|row| row.iter().cloned().map(Text).collect()).collect();
        Self { k, eta: Text(problem.eta().clone()), diagonal: problem.diagonal() }
    }
}
