//! Delimited text and Matrix Market.

use std::io::{self, Write};

use super::{Stored, by_column, names};
use crate::Sparse;

/// The shortest decimal that reads back as `x`.
pub(super) fn float(writer: &mut impl Write, x: f64) -> io::Result<()> {
    let mut buffer = ryu::Buffer::new();
    let text = buffer.format(x);
    writer.write_all(text.strip_suffix(".0").unwrap_or(text).as_bytes())
}

pub(super) fn dense_table<T: Stored>(
    writer: &mut impl Write,
    columns: usize,
    values: &[T],
    separator: u8,
    row_names: Option<&[String]>,
) -> io::Result<()> {
    for (i, row) in values.chunks(columns).enumerate() {
        names::start_row(writer, row_names, i, separator)?;
        for (j, value) in row.iter().enumerate() {
            float(writer, value.to_float())?;
            writer.write_all(&[if j + 1 == columns { b'\n' } else { separator }])?;
        }
    }
    Ok(())
}

pub(super) fn sparse_table<T, W: Write>(
    writer: &mut W,
    matrix: &Sparse<T>,
    separator: u8,
    [row_names, column_names]: [Option<&[String]>; 2],
    cell: impl Fn(&mut W, &T) -> io::Result<()>,
) -> io::Result<()> {
    let [m, n] = matrix.shape();
    // Stored entries replace single characters of a row of zeros.
    let mut zeros = [b'0', separator].repeat(n);
    zeros.pop();
    zeros.push(b'\n');
    if let Some(row_names) = row_names {
        names::header(writer, "", column_names.unwrap_or(row_names), separator)?;
    }
    for i in 0..m {
        names::start_row(writer, row_names, i, separator)?;
        let (columns, values) = matrix.row(i);
        let mut written = 0;
        for (&j, value) in columns.iter().zip(values) {
            writer.write_all(&zeros[written..2 * j as usize])?;
            cell(writer, value)?;
            written = 2 * j as usize + 1;
        }
        writer.write_all(&zeros[written..])?;
    }
    Ok(())
}

pub(super) fn dense_market<T: Stored>(writer: &mut impl Write, columns: usize, values: &[T]) -> io::Result<()> {
    writeln!(writer, "%%MatrixMarket matrix array {} general\n{} {columns}", T::FIELD, values.len() / columns)?;
    by_column(values, columns)
        .try_for_each(|value| float(writer, value.to_float()).and_then(|()| writer.write_all(b"\n")))
}

pub(super) fn sparse_market(writer: &mut impl Write, matrix: &Sparse<f64>, divisor: f64) -> io::Result<()> {
    let [m, n] = matrix.shape();
    writeln!(writer, "%%MatrixMarket matrix coordinate real general\n{m} {n} {}", matrix.nonzeros())?;
    matrix.entries().try_for_each(|(i, j, value)| {
        write!(writer, "{} {} ", i + 1, j + 1)?;
        float(writer, value / divisor)?;
        writer.write_all(b"\n")
    })
}
