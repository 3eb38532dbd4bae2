//! How far an answer is from the optimum.

use std::fmt;

use serde::{Serialize, Serializer};

use super::rows::Rows;
use crate::checker::float::Certified;
use crate::plot::short;

/// More than the rounding to three digits can take back, so a printed interval is still true.
const PRINTED_WIDENING: f64 = 0.006;
/// An interval whose ends are within this ratio is printed as one number.
const NARROW_RATIO: f64 = 1.001;

/// An interval that is proved to contain ‖C − A*‖_F/‖A*‖_F.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Distance {
    /// The candidate is at least this far from the optimum.
    pub low: f64,
    /// The candidate is at most this far from the optimum.
    pub high: f64,
}

/// The distance of `rows` from the true optimum, which `optimum` is proved to be near.
pub(super) fn measure(optimum: &Certified, rows: Rows) -> Distance {
    let [low, high] = optimum.distance(rows.candidate, rows.scale);
    Distance { low, high }
}

/// `[low, high]`. JSON has no infinity, so the largest float stands for it.
impl Serialize for Distance {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        [self.low.min(f64::MAX), self.high.min(f64::MAX)].serialize(serializer)
    }
}

impl fmt::Display for Distance {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let low = short(self.low * (1.0 - PRINTED_WIDENING));
        let high = short(self.high * (1.0 + PRINTED_WIDENING));
        match () {
            _ if self.low == f64::INFINITY => write!(f, "infinite"),
            _ if self.low == 0.0 => write!(f, "at most {high}"),
            _ if self.high <= self.low * NARROW_RATIO => write!(f, "about {}", short(self.high)),
            _ => write!(f, "between {low} and {high}"),
        }
    }
}
