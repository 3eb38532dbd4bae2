//! Arrays of machine numbers, in any width, byte order and layout.

use std::io::Read;

use dashu::integer::{IBig, UBig};
use rayon::prelude::*;

use super::limits::reserve;
use super::number::Number;
use crate::Dense;
use crate::{Error, Rational, Result};

/// Values are converted this many at a time, so that their bytes stay in the cache.
const CHUNK: usize = 1 << 15;
/// Columns are turned into rows this many at a time.
const STRIP: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Signed,
    Unsigned,
    Float,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Element {
    pub kind: Kind,
    pub size: usize,
    pub big_endian: bool,
}

impl Element {
    /// Fills `values` with the next values of `reader`.
    fn read_into<T: Number>(self, reader: &mut dyn Read, values: &mut [T]) -> Result<()> {
        let is_native_float =
            self.kind == Kind::Float && self.size == 8 && self.big_endian == cfg!(target_endian = "big");
        if is_native_float && let Some(floats) = T::as_floats(values) {
            return Ok(reader.read_exact(bytemuck::cast_slice_mut(floats))?);
        }
        let mut buffer = vec![0; values.len().min(CHUNK) * self.size];
        values.chunks_mut(CHUNK).try_for_each(|chunk| {
            let bytes = &mut buffer[..chunk.len() * self.size];
            reader.read_exact(bytes)?;
            self.decode(bytes, chunk)
        })
    }

    pub fn read_vector<T: Number>(self, reader: &mut dyn Read, count: usize) -> Result<Vec<T>> {
        let mut values = T::zeros(count)?;
        self.read_into(reader, &mut values).map(|()| values)
    }

    /// Whole numbers that fit in an `I`.
    pub fn read_indices<I: TryFrom<u64>>(self, reader: &mut dyn Read, count: usize) -> Result<Vec<I>> {
        let (mut indices, mut buffer) = (Vec::new(), vec![0.0; count.min(CHUNK)]);
        reserve(&mut indices, count)?;
        while indices.len() < count {
            let chunk = &mut buffer[..CHUNK.min(count - indices.len())];
            self.read_into(reader, chunk)?;
            for &x in &*chunk {
                let index = I::try_from(x as u64).ok().filter(|_| x as u64 as f64 == x);
                indices.push(index.ok_or_else(|| Error::Input(format!("{x} is out of range for an index or a size")))?);
            }
        }
        Ok(indices)
    }

    fn decode<T: Number>(self, bytes: &[u8], values: &mut [T]) -> Result<()> {
        let (integer, float) = (|x: i64| Some(T::from_integer(x)), T::from_float);
        let wide = |x: u64| x.try_into().map_or_else(|_| Some(T::from_rational(x.into())), integer);
        match (self.kind, self.size) {
            (Kind::Signed, 1) => self.convert(bytes, values, |b| integer(i8::from_le_bytes(b).into())),
            (Kind::Signed, 2) => self.convert(bytes, values, |b| integer(i16::from_le_bytes(b).into())),
            (Kind::Signed, 4) => self.convert(bytes, values, |b| integer(i32::from_le_bytes(b).into())),
            (Kind::Signed, 8) => self.convert(bytes, values, |b| integer(i64::from_le_bytes(b))),
            (Kind::Unsigned, 1) => self.convert(bytes, values, |b| integer(u8::from_le_bytes(b).into())),
            (Kind::Unsigned, 2) => self.convert(bytes, values, |b| integer(u16::from_le_bytes(b).into())),
            (Kind::Unsigned, 4) => self.convert(bytes, values, |b| integer(u32::from_le_bytes(b).into())),
            (Kind::Unsigned, 8) => self.convert(bytes, values, |b| wide(u64::from_le_bytes(b))),
            (Kind::Float, 2) => self.convert(bytes, values, |b| float(half::f16::from_le_bytes(b).to_f64_const())),
            (Kind::Float, 4) => self.convert(bytes, values, |b| float(f32::from_le_bytes(b).into())),
            (Kind::Float, 8) => self.convert(bytes, values, |b| float(f64::from_le_bytes(b))),
            (Kind::Float, 16) => self.convert(bytes, values, |b| long_double(u128::from_le_bytes(b))),
            (_, size) => Err(Error::Input(format!("numbers of {size} bytes cannot be read; save them as float64"))),
        }
    }

    #[inline]
    fn convert<T, const N: usize>(
        self,
        bytes: &[u8],
        values: &mut [T],
        from_little_endian: impl Fn([u8; N]) -> Option<T>,
    ) -> Result<()> {
        for (mut item, value) in bytes.as_chunks::<N>().0.iter().copied().zip(values) {
            if self.big_endian {
                item.reverse();
            }
            *value =
                from_little_endian(item).ok_or_else(|| Error::input("an entry is NaN, or too large for a float64"))?;
        }
        Ok(())
    }

    /// Reads an array stored row by row, or column by column, without ever holding it twice.
    pub fn read_dense<T: Number>(
        self,
        reader: &mut dyn Read,
        shape: [usize; 2],
        by_column: bool,
    ) -> Result<Dense<'static, T>> {
        let [rows, columns] = shape;
        let mut values = T::zeros(rows.saturating_mul(columns))?;
        if !by_column || rows <= 1 || columns <= 1 {
            self.read_into(reader, &mut values)?;
            return Ok(Dense::new(rows, columns, values));
        }
        let most = STRIP.min(columns.div_ceil(8));
        let mut strip = T::zeros(rows * most)?;
        for first in (0..columns).step_by(most) {
            let width = most.min(columns - first);
            self.read_into(reader, &mut strip[..rows * width])?;
            values.par_chunks_mut(columns).with_min_len(512).enumerate().for_each(|(i, row)| {
                let slots = row[first..first + width].iter_mut();
                slots.zip(strip[i..].iter().step_by(rows)).for_each(|(slot, value)| slot.clone_from(value));
            });
        }
        Ok(Dense::new(rows, columns, values))
    }
}

/// A file does not say which long double it holds, so it is this machine's, as in NumPy: x87's, or IEEE quadruple.
fn long_double<T: Number>(bits: u128) -> Option<T> {
    let (top, fraction_bits) = if cfg!(target_arch = "x86_64") { (bits >> 64, 63) } else { (bits >> 112, 112) };
    let (exponent, fraction) = ((top & 0x7fff) as isize, bits & ((1 << fraction_bits) - 1));
    let size = match exponent {
        0x7fff => T::from_float(if fraction == 0 { f64::INFINITY } else { f64::NAN })?,
        _ => {
            let significand = IBig::from(fraction | u128::from(exponent > 0) << fraction_bits);
            let shift = exponent.max(1) - 16383 - fraction_bits;
            let exact =
                Rational::from_parts(significand << shift.max(0) as usize, UBig::ONE << (-shift).max(0) as usize);
            // Rounded to infinity, it would forbid its pair.
            Some(T::from_rational(exact)).filter(T::is_finite)?
        }
    };
    Some(if top & 0x8000 == 0 { size } else { -size })
}
