//! Reading a matrix, points or labels from a file of any format.

use std::io::Read;
use std::path::Path;

use super::input::{Input, open};
use super::number::Number;
use super::request::{Purpose, ReadOptions, Request, Table};
use super::{Dense, LabelList, Matrix, market, matlab, npy, npz, text};
use crate::checker::MAX_SIZE;
use crate::{Error, Rational, Result};

/// What was read, with remarks for the user on how it was read.
#[derive(Clone, Debug, PartialEq)]
pub struct Loaded<T> {
    pub value: T,
    pub notes: Vec<String>,
}

/// A square matrix. A sparse one stays sparse. A binary file's entries may be NaN or infinite.
pub fn read_matrix(path: &Path, options: ReadOptions) -> Result<Loaded<Matrix<'static>>> {
    load(path, &Request { purpose: Purpose::Matrix, max_rows: MAX_SIZE, options }, into_matrix)
}

/// As [`read_matrix`], but text may hold NaN and infinity too.
pub fn read_candidate(path: &Path, options: ReadOptions) -> Result<Loaded<Matrix<'static>>> {
    load(path, &Request { purpose: Purpose::Candidate, max_rows: MAX_SIZE, options }, into_matrix)
}

/// One point a row.
pub fn read_points(path: &Path, options: ReadOptions) -> Result<Loaded<Dense<'static>>> {
    load(path, &Request { purpose: Purpose::Points, max_rows: MAX_SIZE, options }, Table::into_dense)
}

/// The exact values of a square matrix. One with more than `max_rows` rows is refused before it is converted.
pub fn read_exact(path: &Path, options: ReadOptions, max_rows: usize) -> Result<Loaded<Dense<'static, Rational>>> {
    load(path, &Request { purpose: Purpose::Matrix, max_rows, options }, Table::into_dense)
}

/// The labels of exactly `n` points.
pub fn read_labels(path: &Path, options: ReadOptions, n: usize) -> Result<Loaded<LabelList>> {
    load(path, &Request { purpose: Purpose::Labels(n), max_rows: MAX_SIZE, options }, |table: Table<Rational>| {
        // An integer keeps all its digits, so that large ids stay distinct.
        let word = |x: &Rational| if x.is_int() { x.to_string() } else { x.nearest_float().to_string() };
        let words = match table {
            Table::Words(words) => words,
            numbers => numbers.into_dense()?.values.iter().map(word).collect(),
        };
        match words.iter().position(String::is_empty) {
            Some(at) => Err(Error::Input(format!("label {at} (counting from 0) is empty"))),
            None => Ok(LabelList::from_words(&words)),
        }
    })
}

/// Refuses a shape that K cannot have, as it is refused in a file.
pub fn check_square(rows: usize, columns: usize) -> Result<()> {
    Request { purpose: Purpose::Matrix, max_rows: MAX_SIZE, options: ReadOptions::default() }.admit([rows, columns])
}

fn into_matrix(table: Table<f64>) -> Result<Matrix<'static>> {
    match table {
        Table::Sparse(sparse) => sparse.into_square().map(Matrix::from),
        other => other.into_dense().map(Matrix::Dense),
    }
}

fn load<T: Number, V>(
    path: &Path,
    request: &Request,
    convert: impl FnOnce(Table<T>) -> Result<V>,
) -> Result<Loaded<V>> {
    let read = || {
        let (mut input, length) = open(path)?;
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let mut notes = Vec::new();
        let table = read_table(&mut *input, length, &extension, request, &mut notes)?;
        Ok(Loaded { value: convert(table)?, notes })
    };
    read().map_err(|error: Error| error.in_file(path))
}

pub(super) fn read_table<T: Number>(
    input: &mut dyn Input,
    length: u64,
    extension: &str,
    request: &Request,
    notes: &mut Vec<String>,
) -> Result<Table<T>> {
    let mut start = Vec::new();
    input.take(matlab::HEADER).read_to_end(&mut start)?;
    input.rewind()?;
    let unreadable = match &start[..] {
        [] => "the file is empty",
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => return npz::read(input, length, request, notes),
        _ if matlab::is_header(&start) => return matlab::read(input, length, request, notes),
        _ if extension == "mat" && start.contains(&0) && !start.starts_with(npy::MAGIC) => {
            "it is not a MATLAB v5 or v7 file; save it with save -v7"
        }
        _ if request.options.var.is_some() && !matches!(request.purpose, Purpose::Labels(_)) => {
            "an array was named, but only .npz and .mat files hold named arrays"
        }
        _ if start.starts_with(npy::MAGIC) => return npy::Header::read(input, length)?.table(input, request),
        [0x1f, 0x8b, ..] => "it is compressed with gzip; unpack it first",
        [0x89, b'H', b'D', b'F', ..] => "it is an HDF5 file; save the array as .npy, or with save -v7",
        _ if start.starts_with(b"# Created by Octave") => "it is in Octave's text format; save it with save -v7",
        _ if extension == "npy" || extension == "npz" => "it does not start as NumPy's files do",
        _ => {
            let lines = text::Lines::open(input, length)?;
            let is_market = extension == "mtx" || market::has_banner(lines.head());
            return if is_market { market::read(lines, request, notes) } else { text::read(lines, request, notes) };
        }
    };
    Err(Error::input(unreadable))
}
