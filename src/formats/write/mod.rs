//! Writing matrices and labels, in the format that a file's extension names.

mod binary;
mod text;
mod whole;

use std::io::Write;
use std::path::{Path, PathBuf};

pub use whole::{check_writable, create_folder, write_json, write_text, write_whole};

use crate::memory::readable;
use crate::{Error, Rational, Result, RowSum, Sparse};

/// The most rows of a sparse answer that are written with all their zeros. As .npy that is 8.6 GB.
const MAX_DENSE_ROWS: usize = 1 << 15;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Format {
    Npy,
    Npz,
    MatrixMarket,
    Matlab,
    Delimited(u8),
}

/// A place where an array can be written. Make it before the long work, so that a bad path fails early.
#[derive(Clone, Debug)]
pub struct Output {
    path: PathBuf,
    format: Format,
}

impl Output {
    pub fn new(path: &Path) -> Result<Self> {
        let format = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("npy") => Format::Npy,
            Some("npz") => Format::Npz,
            Some("mtx") => Format::MatrixMarket,
            Some("mat") => Format::Matlab,
            Some("csv") => Format::Delimited(b','),
            Some("tsv") => Format::Delimited(b'\t'),
            Some("txt") => Format::Delimited(b' '),
            _ => {
                let cause = "the extension names the format, and must be .npy, .npz, .mtx, .mat, .csv, .tsv or .txt";
                return Err(Error::input(cause).in_file(path));
            }
        };
        check_writable(path).map(|()| Self { path: path.to_owned(), format })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Refuses a format that stores every zero when n is huge. Call it as soon as n is known.
    pub fn check_size(&self, n: usize) -> Result<()> {
        let bytes_per_zero = match self.format {
            Format::Npy if n > MAX_DENSE_ROWS => 8.0,
            Format::Delimited(_) if n > MAX_DENSE_ROWS => 2.0,
            _ => return Ok(()),
        };
        let size = readable(bytes_per_zero * (n as f64).powi(2));
        let cause = format!(
            "this format stores every zero, which takes {size} at n = {n} (the limit is n = {MAX_DENSE_ROWS}); \
             write .npz, .mtx or .mat, which stay sparse"
        );
        Err(Error::Input(cause).in_file(&self.path))
    }

    /// Writes A, whose row sums are n, in the convention `row_sum`.
    pub fn write_sparse(&self, matrix: &Sparse<f64>, row_sum: RowSum) -> Result<()> {
        self.check_size(matrix.n())?;
        let divisor = row_sum.divisor(matrix.n());
        write_whole(&self.path, |writer| match self.format {
            Format::Npy => binary::sparse_npy(writer, matrix, divisor),
            Format::Npz => binary::sparse_npz(writer, matrix, divisor),
            Format::Matlab => binary::sparse_mat(writer, matrix, divisor),
            Format::MatrixMarket => text::sparse_market(writer, matrix, divisor),
            Format::Delimited(separator) => {
                text::sparse_table(writer, matrix, separator, |writer, x| text::float(writer, x / divisor))
            }
        })
    }

    /// Whether [`Self::write_exact`] writes rationals as they are.
    pub fn keeps_fractions(&self) -> bool {
        matches!(self.format, Format::Delimited(_))
    }

    /// As [`Self::write_sparse`]. Delimited text gets `p/q`, and other formats the nearest floats.
    pub fn write_exact(&self, matrix: &Sparse<Rational>, row_sum: RowSum) -> Result<()> {
        self.check_size(matrix.n())?;
        let divisor = Rational::from(row_sum.divisor(matrix.n()) as u64);
        match self.format {
            Format::Delimited(separator) => write_whole(&self.path, |writer| {
                text::sparse_table(writer, matrix, separator, |writer, x| write!(writer, "{}", x / &divisor))
            }),
            _ => self.write_sparse(&matrix.map(|x| (x / &divisor).to_f64().value()), RowSum::N),
        }
    }

    /// Writes `values`, row by row, as an array with this many columns.
    pub fn write_dense(&self, values: &[f64], columns: usize) -> Result<()> {
        self.write_array(values, &[values.len() / columns.max(1), columns], "K")
    }

    /// One integer for each point.
    pub fn write_labels(&self, labels: &[usize]) -> Result<()> {
        let labels: Vec<i64> = labels.iter().map(|&label| label as i64).collect();
        self.write_array(&labels, &[labels.len()], "labels")
    }

    fn write_array<T: Stored>(&self, values: &[T], shape: &[usize], name: &str) -> Result<()> {
        let columns = shape.get(1).map_or(1, |&columns| columns.max(1));
        write_whole(&self.path, |writer| match self.format {
            Format::Npy => binary::npy(writer, shape, values.iter().copied()),
            Format::Npz => binary::dense_npz(writer, name, shape, values),
            Format::Matlab => binary::dense_mat(writer, name, columns, values),
            Format::MatrixMarket => text::dense_market(writer, columns, values),
            Format::Delimited(separator) => text::dense_table(writer, columns, values, separator),
        })
    }
}

/// A type of value that files store.
trait Stored: bytemuck::Pod {
    /// NumPy's name for it, without the byte order.
    const NUMPY: &str;
    /// Matrix Market's name for it.
    const FIELD: &str = "integer";

    fn to_float(self) -> f64;
}

impl Stored for f64 {
    const NUMPY: &str = "f8";
    const FIELD: &str = "real";

    fn to_float(self) -> f64 {
        self
    }
}

impl Stored for i64 {
    const NUMPY: &str = "i8";

    fn to_float(self) -> f64 {
        self as f64
    }
}

impl Stored for i32 {
    const NUMPY: &str = "i4";

    fn to_float(self) -> f64 {
        self.into()
    }
}

/// The values of a row-by-row array, column by column.
fn by_column<T: Copy>(values: &[T], columns: usize) -> impl Iterator<Item = T> {
    (0..columns).flat_map(move |j| values.iter().skip(j).step_by(columns).copied())
}
