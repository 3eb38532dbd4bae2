//! Python's arrays and option names, as the library's types. Dense arrays are borrowed, not copied.

use clap::ValueEnum;
use dsverify::checker::float::Candidate;
use dsverify::formats::check_square;
use dsverify::kernels::KernelChoice;
use dsverify::solve::Target;
use dsverify::{Affinity, Diagonal, Error, Eta, Result, Sparse};
use numpy::{PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::worker::OrRaise;

/// A float64 array in row order, or the three arrays of a square CSR matrix.
#[derive(FromPyObject)]
pub enum Array<'py> {
    Dense(PyReadonlyArray2<'py, f64>),
    Sparse(PyReadonlyArray1<'py, usize>, PyReadonlyArray1<'py, u32>, PyReadonlyArray1<'py, f64>, usize),
}

/// As [`Array`], but usable without the GIL.
pub enum Table<'a> {
    Dense { values: &'a [f64], rows: usize, columns: usize },
    Sparse(Sparse<f64>),
}

impl Array<'_> {
    pub fn table(&self) -> PyResult<Table<'_>> {
        Ok(match self {
            Self::Dense(array) => {
                Table::Dense { values: array.as_slice()?, rows: array.shape()[0], columns: array.shape()[1] }
            }
            Self::Sparse(starts, columns, values, width) => {
                check_square(starts.len().saturating_sub(1), *width).or_raise()?;
                Table::Sparse(Sparse::new(starts.to_vec()?, columns.to_vec()?, values.to_vec()?).or_raise()?)
            }
        })
    }
}

impl Table<'_> {
    pub fn candidate(&self) -> Result<Candidate<'_>> {
        match self {
            Self::Dense { values, rows, columns } => check_square(*rows, *columns).map(|()| Candidate::Dense(values)),
            Self::Sparse(matrix) => Ok(Candidate::Sparse(matrix)),
        }
    }
}

/// `(array, kernel, bandwidth, gamma, diagonal)`.
#[derive(FromPyObject)]
pub struct InputArgument<'py>(Array<'py>, Option<String>, Option<f64>, Option<f64>, Option<String>);

pub struct Input<'a> {
    pub table: Table<'a>,
    pub kernel: Option<KernelChoice>,
    pub diagonal: Option<Diagonal>,
}

impl InputArgument<'_> {
    pub fn input(&self) -> PyResult<Input<'_>> {
        let Self(array, kernel, bandwidth, gamma, diagonal) = self;
        if kernel.is_none() && (bandwidth.is_some() || gamma.is_some()) {
            return Err(Error::input("bandwidth and gamma need a kernel")).or_raise();
        }
        let name = kernel.as_deref().map(|name| choice("kernel", name)).transpose()?;
        let diagonal = diagonal
            .as_deref()
            .map(|name| named("diagonal", name, Diagonal::ALL.map(|mode| (mode.name().into(), mode))));
        let kernel = name.map(|name| KernelChoice { name, bandwidth: *bandwidth, gamma: *gamma });
        Ok(Input { table: array.table()?, kernel, diagonal: diagonal.transpose()? })
    }
}

impl<'a> Input<'a> {
    pub fn affinity(self) -> Result<Affinity<'a>> {
        let diagonal = self.diagonal.unwrap_or_default();
        Ok(match (self.table, self.kernel) {
            (Table::Dense { values, columns, .. }, Some(kernel)) => {
                Affinity::kernel(kernel.prepare(values.to_vec(), columns)?, diagonal)
            }
            (Table::Dense { values, rows, columns }, None) => {
                check_square(rows, columns).map(|()| Affinity::dense(values, diagonal))?
            }
            (Table::Sparse(matrix), _) => Affinity::sparse(matrix, diagonal),
        }?)
    }
}

pub fn target(eta: Option<f64>, neighbors: Option<f64>) -> PyResult<Option<Target>> {
    match (eta, neighbors) {
        (Some(_), Some(_)) => Err(Error::input("give eta or neighbors, not both")).or_raise(),
        (Some(eta), None) => Eta::new(eta).map(|eta| Some(Target::Eta(eta))).or_raise(),
        (None, neighbors) => Ok(neighbors.map(Target::Neighbors)),
    }
}

/// The value that has this name on the command line.
pub fn choice<T: ValueEnum>(option: &str, name: &str) -> PyResult<T> {
    let with_name = |value: &T| Some((value.to_possible_value()?.get_name().to_owned(), value.clone()));
    named(option, name, T::value_variants().iter().filter_map(with_name))
}

fn named<T>(option: &str, name: &str, values: impl IntoIterator<Item = (String, T)>) -> PyResult<T> {
    let mut names = Vec::new();
    for (known, value) in values {
        if known == name {
            return Ok(value);
        }
        names.push(known);
    }
    Err(Error::Input(format!("{option} is {name:?}; it must be one of {}", names.join(", ")))).or_raise()
}
