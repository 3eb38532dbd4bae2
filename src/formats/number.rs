//! The two things that a number in a file can become: its nearest float, or its exact value.

use std::ops::{AddAssign, Neg};

use crate::Rational;
use crate::checker::exact::text;

/// Longer text is taken for a mistake, since exact arithmetic on it would never end.
const MAX_EXACT_DIGITS: usize = 100_000;

pub(super) trait Number: Clone + Default + PartialEq + AddAssign + Neg<Output = Self> + Send + Sync {
    /// `None` for a NaN or an infinity that this type cannot hold.
    fn from_float(x: f64) -> Option<Self>;
    fn from_integer(x: i64) -> Self;
    fn from_rational(x: Rational) -> Self;
    /// A decimal or `p/q`.
    fn parse(text: &[u8]) -> Option<Self>;

    /// The fast way: the number at the start of `text`, and its length.
    fn parse_prefix(_text: &[u8]) -> Option<(Self, usize)> {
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
        x.to_f64().value()
    }

    fn parse(text: &[u8]) -> Option<Self> {
        fast_float2::parse(text).ok().or_else(|| Rational::parse(text).map(Self::from_rational))
    }

    #[inline]
    fn parse_prefix(text: &[u8]) -> Option<(Self, usize)> {
        fast_float2::parse_partial(text).ok()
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
}
