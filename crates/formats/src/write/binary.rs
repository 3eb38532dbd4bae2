//! NumPy's and MATLAB's formats, in this machine's byte order.

use std::io::{self, Seek, Write};

use super::{Stored, archive, by_column};
use crate::Sparse;
use crate::matlab::codes::{DOUBLE, DOUBLE_CLASS, INT8, INT32, MATRIX, SPARSE_CLASS, UINT32};
use crate::npy::write_header;

const CHUNK: usize = 1 << 15;

fn raw<T: Stored>(writer: &mut dyn Write, mut values: impl Iterator<Item = T>) -> io::Result<()> {
    let mut chunk = Vec::new();
    loop {
        chunk.clear();
        chunk.extend(values.by_ref().take(CHUNK));
        if chunk.is_empty() {
            return Ok(());
        }
        writer.write_all(bytemuck::cast_slice(&chunk))?;
    }
}

pub(super) fn npy<T: Stored>(
    writer: &mut dyn Write,
    shape: &[usize],
    values: impl Iterator<Item = T>,
) -> io::Result<()> {
    let order = if cfg!(target_endian = "big") { '>' } else { '<' };
    write_header(writer, &format!("{order}{}", T::NUMPY), shape)?;
    raw(writer, values)
}

pub(super) fn sparse_npy(writer: &mut dyn Write, matrix: &Sparse<f64>, divisor: f64) -> io::Result<()> {
    let [m, n] = matrix.shape();
    npy(writer, &[m, n], std::iter::empty::<f64>())?;
    let mut row = vec![0.0; n];
    (0..m).try_for_each(|i| {
        let (columns, values) = matrix.row(i);
        row.fill(0.0);
        columns.iter().zip(values).for_each(|(&j, value)| row[j as usize] = value / divisor);
        writer.write_all(bytemuck::cast_slice(&row))
    })
}

pub(super) fn dense_npz<T: Stored>(
    writer: impl Write + Seek,
    name: &str,
    shape: &[usize],
    values: &[T],
) -> io::Result<()> {
    archive::write(writer, |archive| npy(archive.member(name)?, shape, values.iter().copied()))
}

/// What `scipy.sparse.save_npz` writes for a CSR matrix.
pub(super) fn sparse_npz(writer: impl Write + Seek, matrix: &Sparse<f64>, divisor: f64) -> io::Result<()> {
    let (starts, columns, values) = matrix.parts();
    archive::write(writer, |archive| {
        npy(archive.member("indices")?, &[columns.len()], columns.iter().map(|&j| j as i32))?;
        npy(archive.member("indptr")?, &[starts.len()], starts.iter().map(|&start| start as i64))?;
        let format = archive.member("format")?;
        write_header(format, "|S3", &[])?;
        format.write_all(b"csr")?;
        npy(archive.member("shape")?, &[2], matrix.shape().into_iter().map(|length| length as i64))?;
        npy(archive.member("data")?, &[values.len()], values.iter().map(|value| value / divisor))
    })
}

pub(super) fn dense_mat<T: Stored>(writer: &mut dyn Write, name: &str, columns: usize, values: &[T]) -> io::Result<()> {
    let shape = [values.len() / columns, columns];
    start_mat(writer, name, [DOUBLE_CLASS, 0], shape, &[8 * values.len()])?;
    element(writer, DOUBLE, values.len(), by_column(values, columns).map(T::to_float))
}

pub(super) fn sparse_mat(writer: &mut dyn Write, matrix: &Sparse<f64>, divisor: f64) -> io::Result<()> {
    let ([m, n], count) = (matrix.shape(), matrix.nonzeros());
    start_mat(writer, "A", [SPARSE_CLASS, count.max(1) as u32], [m, n], &[4 * count, 4 * (n + 1), 8 * count])?;
    let mut entries: Vec<(u32, u32, f64)> = matrix.entries().map(|(i, j, &x)| (j as u32, i as u32, x)).collect();
    entries.sort_unstable_by_key(|&(j, i, _)| (j, i));
    let starts = (0..=n as u32).map(|column| entries.partition_point(|&(j, _, _)| j < column) as i32);
    element(writer, INT32, count, entries.iter().map(|&(_, i, _)| i as i32))?;
    element(writer, INT32, n + 1, starts)?;
    element(writer, DOUBLE, count, entries.iter().map(|&(_, _, x)| x / divisor))
}

/// The header of a v5 file and of its one variable, whose remaining elements have `sizes` bytes.
fn start_mat(
    writer: &mut dyn Write,
    name: &str,
    flags: [u32; 2],
    shape: [usize; 2],
    sizes: &[usize],
) -> io::Result<()> {
    let total: usize = [8, 8, name.len()].iter().chain(sizes).map(|size| 8 + size.next_multiple_of(8)).sum();
    if i32::try_from(total).is_err() {
        return Err(io::Error::other("a variable in a .mat file holds at most 2 GB; write .npz instead"));
    }
    write!(writer, "{:116}", "MATLAB 5.0 MAT-file, written by dsverify")?;
    writer.write_all(bytemuck::cast_slice::<u16, u8>(&[0, 0, 0, 0, 0x0100, u16::from_be_bytes(*b"MI")]))?;
    let [total, rows, columns, name_length] = [total, shape[0], shape[1], name.len()].map(|size| size as u32);
    let words = [MATRIX, total, UINT32, 8, flags[0], flags[1], INT32, 8, rows, columns, INT8, name_length];
    raw(writer, words.into_iter().map(|word| word as i32))?;
    write!(writer, "{name:\0<0$}", name.len().next_multiple_of(8))
}

fn element<T: Stored>(
    writer: &mut dyn Write,
    kind: u32,
    count: usize,
    values: impl Iterator<Item = T>,
) -> io::Result<()> {
    let size = count * size_of::<T>();
    raw(writer, [kind as i32, size as i32].into_iter())?;
    raw(writer, values)?;
    writer.write_all(&[0; 8][..size.next_multiple_of(8) - size])
}
