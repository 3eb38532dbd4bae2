//! DS-D, or a transport problem, with rational data.

use dsverify_reference as reference;
use serde::{Deserialize, Serialize};

use super::Rational;
use super::text::Text;
use crate::limits::{check_shape, check_square, flatten};
use crate::marginals::check_weights;
use crate::{Dense, Diagonal, Error, Unstored};

/// DS-D(K, η), or a transport problem, with rational data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(try_from = "Stored", into = "Stored")]
pub struct Problem {
    general: reference::Problem<Dense<'static, Rational>>,
    /// Which pairs are forbidden whatever the diagonal's treatment, row by row. It is empty if none is.
    masked: Vec<bool>,
    is_transport: bool,
}

/// a and b. By default they are 1/m and 1/n.
type Weights = [Option<Vec<Rational>>; 2];

impl Problem {
    /// DS-D(K, η). `k` holds all n² entries, row by row.
    pub fn new(k: Vec<Rational>, eta: Rational, diagonal: Diagonal) -> Result<Self, Error> {
        Self::with_sums(Dense::square(k), eta, diagonal, None)
    }

    /// With weights, the transport problem whose cost is −K; b is scaled to the total of a. Without them, DS-D.
    /// An entry that is `None` forbids its pair.
    pub fn with_masks(
        k: Dense<Option<Rational>>,
        eta: Rational,
        diagonal: Diagonal,
        weights: Option<Weights>,
    ) -> Result<Self, Error> {
        let is_treated = |at: usize| diagonal != Diagonal::Keep && at.is_multiple_of(k.columns + 1);
        let masked: Vec<bool> = (0..).zip(k.values.iter()).map(|(at, k)| k.is_none() && !is_treated(at)).collect();
        let entries: Vec<Rational> = k.values.into_owned().into_iter().map(Option::unwrap_or_default).collect();
        let problem = Self::with_sums(Dense::new(k.rows, k.columns, entries), eta, diagonal, weights)?;
        Ok(if masked.contains(&true) { Self { masked, ..problem } } else { problem })
    }

    fn with_sums(
        mut k: Dense<'static, Rational>,
        scale: Rational,
        diagonal: Diagonal,
        weights: Option<Weights>,
    ) -> Result<Self, Error> {
        let shape @ [n, _] = [k.rows, k.columns];
        let is_transport = weights.is_some();
        if is_transport {
            k.check_layout()?
        } else {
            check_square(&k)?
        }
        check_shape(shape, diagonal)?;
        if scale <= Rational::ZERO {
            return Err(Error::Eta(scale.to_string()));
        }
        if diagonal != Diagonal::Keep {
            k.values.to_mut().iter_mut().step_by(n + 1).for_each(|entry| *entry = Rational::ZERO);
        }
        let [row_sums, column_sums] = match weights {
            Some(weights) => balanced(shape, weights)?,
            None => [vec![n.into(); n], vec![n.into(); n]],
        };
        let general = reference::Problem { k, diagonal, unstored: Unstored::Zero, scale, row_sums, column_sums };
        Ok(Self { general, masked: Vec::new(), is_transport })
    }

    /// The same problem, as the reference checker takes it beside [`Self::masked`].
    pub fn general(&self) -> &reference::Problem<Dense<'static, Rational>> {
        &self.general
    }

    /// Which pairs are masked, row by row. It is empty if none is.
    pub fn masked(&self) -> &[bool] {
        &self.masked
    }

    /// Whether any pair is masked.
    pub fn has_masks(&self) -> bool {
        !self.masked.is_empty()
    }

    /// Whether the sums are weights, and not those of DS-D.
    pub fn is_transport(&self) -> bool {
        self.is_transport
    }

    /// The number of rows. In DS-D it is that of the columns too.
    pub fn n(&self) -> usize {
        self.general.k.rows
    }

    /// The numbers of rows and of columns.
    pub fn shape(&self) -> [usize; 2] {
        [self.n(), self.general.k.columns]
    }

    /// The sums of the rows, and of the columns.
    pub fn sums(&self) -> [&[Rational]; 2] {
        [&self.general.row_sums, &self.general.column_sums]
    }

    /// K_ij. The diagonal reads as zero unless it is kept, and so does a masked pair.
    pub fn entry(&self, i: usize, j: usize) -> &Rational {
        self.general.k.get(i, j)
    }

    /// Every [`Self::entry`], row by row.
    pub fn entries(&self) -> &[Rational] {
        &self.general.k.values
    }

    /// η, or a transport problem's regulariser.
    pub fn eta(&self) -> &Rational {
        &self.general.scale
    }

    /// The treatment of the diagonal.
    pub fn diagonal(&self) -> Diagonal {
        self.general.diagonal
    }

    /// Whether A may be non-zero at this pair.
    pub fn allows(&self, i: usize, j: usize) -> bool {
        self.diagonal().allows(i, j) && !self.is_masked(i, j)
    }

    fn is_masked(&self, i: usize, j: usize) -> bool {
        self.masked.get(i * self.shape()[1] + j) == Some(&true)
    }

    /// Whether the problem equals its transpose.
    pub fn is_symmetric(&self) -> bool {
        let is_mirrored = |i, j| self.entry(i, j) == self.entry(j, i) && self.is_masked(i, j) == self.is_masked(j, i);
        self.sums()[0] == self.sums()[1] && (0..self.n()).all(|i| (0..i).all(|j| is_mirrored(i, j)))
    }
}

/// a, and b scaled to the same total.
fn balanced(shape: [usize; 2], weights: Weights) -> Result<[Vec<Rational>; 2], Error> {
    // A negative weight must not round to zero.
    let float = |x: &Rational| if *x < Rational::ZERO { x.to_f64().value().min(-5e-324) } else { x.to_f64().value() };
    let floats = weights.each_ref().map(|side| Some(side.as_ref()?.iter().map(float).collect::<Vec<_>>()));
    check_weights(shape, floats.each_ref().map(Option::as_deref))?;

    let [a, b] = weights;
    let or_uniform = |side: Option<Vec<Rational>>, length: usize| {
        side.unwrap_or_else(|| vec![Rational::ONE / Rational::from(length); length])
    };
    let (a, b) = (or_uniform(a, shape[0]), or_uniform(b, shape[1]));
    let total = |side: &[Rational]| side.iter().fold(Rational::ZERO, |total, weight| total + weight);
    let factor = total(&a) / total(&b);
    Ok([a, b.into_iter().map(|weight| weight * &factor).collect()])
}

/// A problem whose numbers are exact rationals, written as text.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
struct Stored {
    /// `null` forbids its pair.
    k: Vec<Vec<Option<Text>>>,
    eta: Text,
    diagonal: Diagonal,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    weights: Option<StoredWeights>,
}

/// The sums of a transport problem's rows, and of its columns.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
struct StoredWeights {
    a: Vec<Text>,
    b: Vec<Text>,
}

impl TryFrom<Stored> for Problem {
    type Error = Error;

    fn try_from(Stored { k, eta, diagonal, weights }: Stored) -> Result<Self, Error> {
        let k = flatten(k, weights.is_some(), |entry| entry.map(|text| text.0))?;
        let numbers = |side: Vec<Text>| Some(side.into_iter().map(|text| text.0).collect());
        Self::with_masks(k, eta.0, diagonal, weights.map(|StoredWeights { a, b }| [a, b].map(numbers)))
    }
}

impl From<Problem> for Stored {
    fn from(problem: Problem) -> Self {
        let [rows, columns] = problem.shape();
        let entry = |i: usize, j: usize| (!problem.is_masked(i, j)).then(|| Text(problem.entry(i, j).clone()));
        let k = (0..rows).map(|i| (0..columns).map(|j| entry(i, j)).collect()).collect();
        let [a, b] = problem.sums().map(|side| side.iter().cloned().map(Text).collect());
        let weights = problem.is_transport.then_some(StoredWeights { a, b });
        Self { k, eta: Text(problem.eta().clone()), diagonal: problem.diagonal(), weights }
    }
}
