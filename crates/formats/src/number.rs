//! The two things that a number in a file can become: its nearest float, or its exact value.

use std::ops::{AddAssign, Neg};

use super::limits::{reserve, zeros};
use crate::checker::exact::text;
use crate::{Rational, Result};

/// Longer text is taken for a mistake, since exact arithmetic on it would never end.
const MAX_EXACT_DIGITS: usize = 100_000;

pub(super) trait Number:
    Clone + Default + PartialEq + AddAssign + Neg<Output = Self> + Send + Sync + 'static
{
    /// `None` for a NaN or an infinity that this type cannot hold.
    fn from_float(x: f64) -> Option<Self>;
    fn from_integer(x: i64) -> Self;
    fn from_rational(x: Rational) -> Self;
    /// A decimal or `p/q`.
    fn parse(text: &[u8]) -> Option<Self>;
    fn nearest_float(&self) -> f64;
    fn zeros(count: usize) -> Result<Vec<Self>>;

    /// As a label or a name. A whole number keeps all its digits, so that large ids stay distinct.
    fn word(&self) -> String;

    fn is_finite(&self) -> bool {
        true
    }

    /// The finite decimal at the start of `text` and its length, if this type has a quick way to find them.
    fn parse_start(_text: &[u8]) -> Option<(Self, usize)> {
        None
    }

    /// The same memory, if these are floats.
    fn as_floats(_values: &mut [Self]) -> Option<&mut [f64]> {
        None
    }
}

impl Number for f64 {
    #[inline]
    fn from_float(x: f64) -> Option<Self> {
        Some(x)
    }

    #[inline]
    fn from_integer(x: i64) -> Self {
        x as f64
    }

    fn from_rational(x: Rational) -> Self {
        x.nearest_float()
    }

    #[inline]
    fn parse(text: &[u8]) -> Option<Self> {
        let fraction = || text.contains(&b'/').then(|| Rational::parse(text))?.map(Self::from_rational);
        fast_float2::parse(text).ok().or_else(fraction)
    }

    #[inline]
    fn parse_start(text: &[u8]) -> Option<(Self, usize)> {
        fast_float2::parse_partial::<Self, _>(text).ok().filter(|found| found.0.is_finite())
    }

    #[inline]
    fn is_finite(&self) -> bool {
        f64::is_finite(*self)
    }

    fn nearest_float(&self) -> f64 {
        *self
    }

    fn word(&self) -> String {
        self.to_string()
    }

    fn zeros(count: usize) -> Result<Vec<Self>> {
        zeros(count)
    }

    fn as_floats(values: &mut [Self]) -> Option<&mut [f64]> {
        Some(values)
    }
}

impl Number for Rational {
    fn from_float(x: f64) -> Option<Self> {
        Self::try_from(x).ok()
    }

    fn from_integer(x: i64) -> Self {
        x.into()
    }

    fn from_rational(x: Rational) -> Self {
        x
    }

    fn parse(text: &[u8]) -> Option<Self> {
        text::parse(str::from_utf8(text).ok().filter(|text| text.len() <= MAX_EXACT_DIGITS)?).ok()
    }

    fn nearest_float(&self) -> f64 {
        self.to_f64().value()
    }

    fn word(&self) -> String {
        if self.is_int() { self.to_string() } else { self.nearest_float().to_string() }
    }

    fn zeros(count: usize) -> Result<Vec<Self>> {
        let mut values = Vec::new();
        reserve(&mut values, count)?;
        values.resize(count, Self::ZERO);
        Ok(values)
    }
}
