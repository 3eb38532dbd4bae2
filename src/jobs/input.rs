//! Where K comes from.

use std::borrow::Cow;

use super::Table;
use crate::checker::exact::{Problem, text};
use crate::kernels::KernelChoice;
use crate::solve::exact;
use crate::{Affinity, Dense, Diagonal, Rational, Result, formats, memory};

/// K, as a matrix or as points and a kernel.
#[derive(Clone)]
pub struct Input<'a> {
    /// K itself, or with a kernel one point a row.
    pub table: Table<'a>,
    /// For an exact job on a matrix in memory whose floats are rounded: its entries as decimals or `p/q`, row by row.
    pub exact_entries: Option<&'a [String]>,
    /// Builds K from the points.
    pub kernel: Option<KernelChoice>,
    /// By default the diagonal is kept, except that `cluster` chooses.
    pub diagonal: Option<Diagonal>,
}

impl<'a> From<Table<'a>> for Input<'a> {
    fn from(table: Table<'a>) -> Self {
        Self { table, exact_entries: None, kernel: None, diagonal: None }
    }
}

impl Input<'_> {
    /// K, for a job that only scans it. A scan checks the entries as it reads them, which saves a pass.
    pub(super) fn affinity_to_scan(&self) -> Result<Affinity<'_>> {
        // A scan could not say which file a bad entry is in.
        if self.table.path().is_some() { self.affinity() } else { self.unchecked_affinity() }
    }

    /// K, with its entries checked.
    pub(super) fn affinity(&self) -> Result<Affinity<'_>> {
        let affinity = self.unchecked_affinity()?;
        affinity.check_entries().map_err(|error| self.table.blame(error))?;
        Ok(affinity)
    }

    fn unchecked_affinity(&self) -> Result<Affinity<'_>> {
        if let Some(kernel) = self.kernel {
            return self.affinity_of_points(kernel, self.table.points()?);
        }
        let matrix = self.table.square(formats::read_matrix)?;
        Affinity::matrix(matrix, self.diagonal.unwrap_or_default()).map_err(|error| self.table.blame(error))
    }

    /// K of points that have been read. The kernel changes them, so borrowed ones are copied.
    pub(super) fn affinity_of_points(&self, kernel: KernelChoice, points: Dense) -> Result<Affinity<'static>> {
        if let Cow::Borrowed(original) = points.values {
            memory::admit("the points and their copy", 2.0 * size_of_val(original) as f64)?;
        }
        let kernel = kernel.prepare_rows(points).map_err(|error| self.table.blame(error))?;
        Affinity::kernel(kernel, self.diagonal.unwrap_or_default()).map_err(|error| self.table.blame(error))
    }

    /// The problem in rationals. A file may have `max_rows` rows. A kernel's entries are the floats that define it.
    pub(super) fn exact_problem(&self, eta: Rational, max_rows: usize) -> Result<Problem> {
        let entries = match (self.kernel, &self.table, self.exact_entries) {
            (None, Table::File(file), _) => {
                file.read(|path, options| formats::read_exact(path, options, max_rows))?.values.into_owned()
            }
            (None, _, Some(entries)) => {
                // The floats show a bad shape or a bad entry, and say where it is.
                self.affinity()?;
                entries.iter().map(|entry| Ok(text::parse(entry)?)).collect::<Result<_>>()?
            }
            _ => return exact::problem_of(&self.affinity()?, eta).map_err(|error| self.table.blame(error)),
        };
        Ok(Problem::new(entries, eta, self.diagonal.unwrap_or_default())?)
    }
}
