//! Matrix Market: a banner, comments, a line of sizes, and then one entry a line.

use super::limits::check_promise;
use super::notes::excerpt;
use super::number::Number;
use super::request::{Purpose, Request};
use super::sparse::{Summed, Triplets};
use super::text::cells::respelled;
use super::text::numbers::fault;
use super::text::{Line, Lines};
use crate::{Dense, Error, Matrix, Notes, Result};

/// It follows two percent signs, or in many collections of graphs one.
const BANNER: &[u8] = b"matrixmarket";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Symmetry {
    General,
    Symmetric,
    Skew,
}

struct Header {
    is_array: bool,
    is_pattern: bool,
    symmetry: Symmetry,
    shape: [usize; 2],
    entries: usize,
    /// The number of the line of sizes.
    last_line: usize,
    purpose: Purpose,
}

pub(super) fn has_banner(head: &[u8]) -> bool {
    let ([b'%', b'%', rest @ ..] | [b'%', rest @ ..]) = head.trim_ascii_start() else { return false };
    rest.get(..BANNER.len()).is_some_and(|start| start.eq_ignore_ascii_case(BANNER))
}

pub(super) fn read<T: Number>(lines: Lines, request: &Request, notes: &mut Notes) -> Result<Matrix<'static, T>> {
    let header = Header::read(&lines, request)?;
    let least_bytes = if header.is_array { 2 } else { 4 };
    check_promise(header.entries, least_bytes, lines.length())?;
    if header.is_array { header.array(lines) } else { header.coordinates(lines, notes) }
}

fn fields<'a>(line: Line<'a>) -> impl Iterator<Item = &'a [u8]> {
    line.text.split(u8::is_ascii_whitespace).filter(|field| !field.is_empty())
}

fn has_data(line: &Line) -> bool {
    fields(*line).next().is_some_and(|first| first[0] != b'%')
}

fn whole(field: &[u8]) -> Option<usize> {
    field
        .iter()
        .try_fold(0usize, |total, byte| total.checked_mul(10)?.checked_add(char::from(*byte).to_digit(10)? as usize))
}

impl Header {
    fn read(lines: &Lines, request: &Request) -> Result<Self> {
        let banner =
            lines.head_lines().find(|line| !line.text.trim_ascii().is_empty()).filter(|line| has_banner(line.text));
        let banner = banner.ok_or_else(|| Error::input("it does not start with %%MatrixMarket"))?;
        let banner_text = String::from_utf8_lossy(banner.text).to_lowercase();
        let unknown = || {
            banner.error("the banner must give matrix; array or coordinate; real, integer or pattern; and general, symmetric or skew-symmetric")
        };
        let [_, "matrix", layout @ ("array" | "coordinate"), field, symmetry] =
            banner_text.split_whitespace().collect::<Vec<_>>()[..]
        else {
            return Err(unknown());
        };
        let is_array = layout == "array";
        let is_pattern = match field {
            "real" | "double" | "integer" | "unsigned-integer" => false,
            "pattern" if !is_array => true,
            "complex" => return Err(Error::input("it holds complex numbers; K must be real")),
            _ => return Err(unknown()),
        };
        let symmetry = match symmetry {
            "general" => Symmetry::General,
            "symmetric" | "hermitian" => Symmetry::Symmetric,
            "skew-symmetric" => Symmetry::Skew,
            _ => return Err(unknown()),
        };
        let line =
            lines.head_lines().find(has_data).ok_or_else(|| Error::input("no line of sizes follows the banner"))?;
        let (shape, listed) = match fields(line).map(whole).collect::<Option<Vec<_>>>().as_deref() {
            Some(&[rows, columns]) if is_array => ([rows, columns], None),
            Some(&[rows, columns, entries]) if !is_array => ([rows, columns], Some(entries)),
            _ if is_array => return Err(line.error("expected the numbers of rows and columns")),
            _ => return Err(line.error("expected the numbers of rows, columns and entries")),
        };
        request.admit(shape)?;
        let [rows, columns] = shape;
        let entries = listed.unwrap_or(match symmetry {
            Symmetry::General => rows * columns,
            Symmetry::Symmetric => rows * (rows + 1) / 2,
            Symmetry::Skew => rows * rows.saturating_sub(1) / 2,
        });
        if symmetry != Symmetry::General && rows != columns {
            return Err(line.error("a symmetric matrix must be square"));
        }
        Ok(Self { is_array, is_pattern, symmetry, shape, entries, last_line: line.number, purpose: request.purpose })
    }

    fn value<T: Number>(&self, line: Line, field: &[u8]) -> Result<T> {
        // Fortran writes 15 as 1.5D+01.
        let with_letter_d = || respelled(field, &mut Vec::new()).filter(|_| !field.contains(&b','));
        let value = T::parse(field).or_else(with_letter_d).filter(|value| self.purpose.accepts(value, field));
        value.ok_or_else(|| match field.contains(&b',') {
            true => line.error(format_args!("{} is not a number; use a decimal point", excerpt(field))),
            false => line.error(fault(field, self.purpose)),
        })
    }

    fn mirror<T: Number>(&self, value: &T) -> T {
        if self.symmetry == Symmetry::Skew { -value.clone() } else { value.clone() }
    }

    /// Hands the entries that `parse` finds in each line to `store`, in order, and insists on the promised number.
    fn each_entry<E: Send>(
        &self,
        mut lines: Lines,
        parse: impl Fn(Line, &mut Vec<E>) -> Result<()> + Sync,
        mut store: impl FnMut(E),
    ) -> Result<()> {
        let mut found = 0;
        let parse_data = |line: Line, part: &mut Vec<E>| if has_data(&line) { parse(line, part) } else { Ok(()) };
        lines.parse_after(self.last_line, parse_data, |part| {
            let room = self.entries.saturating_sub(found);
            found += part.len();
            part.into_iter().take(room).for_each(&mut store);
            Ok(())
        })?;
        if found == self.entries {
            return Ok(());
        }
        Err(Error::Input(format!("its header promises {} entries, but it holds {found}", self.entries)))
    }

    /// Values run down the columns; a symmetric matrix gives only its lower triangle.
    fn array<T: Number>(&self, lines: Lines) -> Result<Matrix<'static, T>> {
        let [rows, columns] = self.shape;
        let mut values = T::zeros(rows * columns)?;
        let top = |j: usize| match self.symmetry {
            Symmetry::General => 0,
            Symmetry::Symmetric => j,
            Symmetry::Skew => j + 1,
        };
        let (mut i, mut j) = (top(0), 0);
        let parse = |line: Line, part: &mut Vec<T>| {
            fields(line).try_for_each(|field| self.value(line, field).map(|value| part.push(value)))
        };
        self.each_entry(lines, parse, |value| {
            if self.symmetry != Symmetry::General {
                values[j * columns + i] = self.mirror(&value);
            }
            values[i * columns + j] = value;
            (i, j) = if i + 1 < rows { (i + 1, j) } else { (top(j + 1), j + 1) };
        })?;
        Ok(Dense::new(rows, columns, values).into())
    }

    fn coordinate_entry<T: Number>(&self, line: Line) -> Result<(u32, u32, T)> {
        let mut fields = fields(line);
        let mut index = |axis: usize, name: &str| {
            let (field, size) = (fields.next().unwrap_or_default(), self.shape[axis]);
            let index = whole(field).filter(|index| (1..=size).contains(index)).map(|index| index as u32 - 1);
            index.ok_or_else(|| {
                line.error(format_args!("the {name} is {}, but must be from 1 to {size}", excerpt(field)))
            })
        };
        let (i, j) = (index(0, "row")?, index(1, "column")?);
        match (self.is_pattern, fields.next(), fields.next()) {
            (true, None, _) => Ok((i, j, T::from_integer(1))),
            (false, Some(field), None) => Ok((i, j, self.value(line, field)?)),
            (true, ..) => Err(line.error("expected a row and a column")),
            (false, ..) => Err(line.error("expected a row, a column and a value")),
        }
    }

    fn coordinates<T: Number>(&self, lines: Lines, notes: &mut Notes) -> Result<Matrix<'static, T>> {
        let is_mirrored = self.symmetry != Symmetry::General;
        let mut all = Triplets::with_capacity(self.entries << usize::from(is_mirrored))?;
        let (mut above, mut below) = (false, false);
        let parse =
            |line: Line, part: &mut Vec<(u32, u32, T)>| self.coordinate_entry(line).map(|entry| part.push(entry));
        self.each_entry(lines, parse, |(i, j, value)| {
            if is_mirrored && i != j {
                (above, below) = (above || i < j, below || i > j);
                all.push(j, i, self.mirror(&value));
            }
            all.push(i, j, value);
        })?;
        let matrix = Summed::from_triplets(self.shape, all)?;
        if above && below && matrix.repeats > 0 {
            return Err(Error::input("it is marked symmetric but lists both triangles; mark it general, or list one"));
        }
        Ok(matrix.noting_repeats(notes))
    }
}
