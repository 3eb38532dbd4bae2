//! The tagged elements of which a MAT-file is built.

use std::io::{self, Read, Take};

use super::codes;
use crate::binary::{Element, Kind};
use crate::limits::check_promise;
use crate::{Error, Result};

pub(super) fn damaged() -> Error {
    Error::input("the MAT-file is cut short or damaged")
}

fn word(reader: &mut dyn Read, big_endian: bool) -> Result<u32> {
    let mut bytes = [0; 4];
    reader.read_exact(&mut bytes).map_err(|_| damaged())?;
    Ok(if big_endian { u32::from_be_bytes(bytes) } else { u32::from_le_bytes(bytes) })
}

/// An element's type and its size in bytes.
pub(super) fn plain_tag(reader: &mut dyn Read, big_endian: bool) -> Result<(u32, u64)> {
    Ok((word(reader, big_endian)?, word(reader, big_endian)?.into()))
}

/// The elements inside one array.
pub(super) struct Elements<'a> {
    reader: Take<Box<dyn Read + 'a>>,
    big_endian: bool,
}

impl<'a> Elements<'a> {
    pub fn new(reader: Box<dyn Read + 'a>, size: u64, big_endian: bool) -> Self {
        Self { reader: reader.take(size), big_endian }
    }

    /// Gives `body` the next element's type code, size and bytes, and moves past its padding.
    fn raw<V>(&mut self, body: impl FnOnce(u32, usize, &mut dyn Read) -> Result<V>) -> Result<V> {
        let first = word(&mut self.reader, self.big_endian)?;
        // An element of up to four bytes packs its size beside its type.
        let (code, size, padded) = match first >> 16 {
            0 => word(&mut self.reader, self.big_endian)
                .map(|size| (first, size, u64::from(size).next_multiple_of(8)))?,
            size @ 1..=4 => (first & 0xffff, size, 4),
            _ => return Err(damaged()),
        };
        check_promise(size as usize, 1, self.reader.limit())?;
        let mut bytes = (&mut self.reader).take(padded);
        let value = body(code, size as usize, &mut bytes)?;
        io::copy(&mut bytes, &mut io::sink())?;
        Ok(value)
    }

    /// As [`Self::raw`], for an element of numbers.
    pub fn next<V>(&mut self, body: impl FnOnce(Result<Element>, usize, &mut dyn Read) -> Result<V>) -> Result<V> {
        let big_endian = self.big_endian;
        self.raw(|code, size, reader| body(element(code, big_endian), size, reader))
    }

    pub fn nested<V>(&mut self, body: impl FnOnce(&mut Elements) -> Result<V>) -> Result<V> {
        let big_endian = self.big_endian;
        self.raw(|_, size, reader| body(&mut Elements::new(Box::new(reader), size as u64, big_endian)))
    }

    /// At most `most` whole numbers.
    pub fn indices<I: TryFrom<u64>>(&mut self, most: usize) -> Result<Vec<I>> {
        self.next(|element, size, reader| bounded(element?, size, most, reader))
    }

    /// Text of at most `most` code units.
    pub fn characters(&mut self, most: usize) -> Result<Vec<char>> {
        let units: Option<Vec<char>> = self.next(|element, size, reader| {
            let element = Element { kind: Kind::Unsigned, ..element? };
            Ok(match element.size {
                1 => String::from_utf8(bounded(element, size, most, reader)?).ok().map(|text| text.chars().collect()),
                _ => bounded(element, size, most, reader)?.into_iter().map(char::from_u32).collect(),
            })
        })?;
        units.ok_or_else(|| Error::input("its text is not Unicode"))
    }

    /// Reads to the end of the variable, where a compressed one has its checksum.
    pub fn finish(mut self) -> Result<()> {
        self.reader.set_limit(self.reader.limit() + 1);
        Ok(io::copy(&mut self.reader, &mut io::sink()).map(drop)?)
    }
}

fn bounded<I: TryFrom<u64>>(element: Element, size: usize, most: usize, reader: &mut dyn Read) -> Result<Vec<I>> {
    let count = size / element.size;
    if count <= most { element.read_indices(reader, count) } else { Err(damaged()) }
}

fn element(code: u32, big_endian: bool) -> Result<Element> {
    let (kind, size) = match code {
        codes::INT8 => (Kind::Signed, 1),
        codes::INT16 => (Kind::Signed, 2),
        codes::INT32 => (Kind::Signed, 4),
        codes::INT64 => (Kind::Signed, 8),
        codes::UINT8 | codes::UTF8 => (Kind::Unsigned, 1),
        codes::UINT16 | codes::UTF16 => (Kind::Unsigned, 2),
        codes::UINT32 | codes::UTF32 => (Kind::Unsigned, 4),
        codes::UINT64 => (Kind::Unsigned, 8),
        codes::SINGLE => (Kind::Float, 4),
        codes::DOUBLE => (Kind::Float, 8),
        _ => return Err(damaged()),
    };
    Ok(Element { kind, size, big_endian })
}
