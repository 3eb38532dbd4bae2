//! Python's arrays and option names, as the library's types. Dense arrays are borrowed, not copied.

use clap::ValueEnum;
use dsverify::jobs::{Input, Number, Table};
use dsverify::kernels::KernelChoice;
use dsverify::{Dense, Diagonal, Error, Result, Sparse};
use numpy::{PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::worker::OrRaise;

/// A matrix, or one point a row.
#[derive(FromPyObject)]
pub enum Array<'py> {
    /// Float64, in row order.
    Dense(PyReadonlyArray2<'py, f64>),
    /// CSR's `(indptr, indices, data, width)`.
    Sparse(#[pyo3(from_py_with = sparse)] Result<Sparse<f64>>),
}

impl Array<'_> {
    /// A view that can be used without the GIL.
    pub fn table(&self) -> PyResult<Table<'_>> {
        match self {
            Self::Dense(array) => {
                Ok(Table::Memory(Dense::new(array.shape()[0], array.shape()[1], array.as_slice()?).into()))
            }
            Self::Sparse(matrix) => {
                matrix.as_ref().map(|matrix| Table::Memory(matrix.into())).map_err(Error::clone).or_raise()
            }
        }
    }
}

/// A bad matrix is raised only when it is used. Raised here, PyO3 would make a `TypeError` of it.
fn sparse(parts: &Bound<PyAny>) -> PyResult<Result<Sparse<f64>>> {
    type Csr<'py> = (PyReadonlyArray1<'py, usize>, PyReadonlyArray1<'py, u32>, PyReadonlyArray1<'py, f64>, usize);
    let (starts, columns, values, width): Csr = parts.extract()?;
    Ok(Sparse::with_width(width, starts.to_vec()?, columns.to_vec()?, values.to_vec()?).map_err(Error::from))
}

/// `(array, kernel, bandwidth, gamma, diagonal)`.
#[derive(FromPyObject)]
pub struct InputArgument<'py>(Array<'py>, Option<String>, Option<f64>, Option<f64>, Option<String>);

impl InputArgument<'_> {
    /// A view that can be used without the GIL.
    pub fn input(&self) -> PyResult<Input<'_>> {
        let Self(array, kernel, bandwidth, gamma, diagonal) = self;
        let kernel = match kernel {
            Some(name) => Some(KernelChoice { name: choice("kernel", name)?, bandwidth: *bandwidth, gamma: *gamma }),
            None if bandwidth.is_none() && gamma.is_none() => None,
            None => return Err(Error::input("bandwidth and gamma need a kernel")).or_raise(),
        };
        let modes = || Diagonal::ALL.map(|mode| (mode.name().to_owned(), mode));
        let diagonal = diagonal.as_deref().map(|name| named("diagonal", name, modes())).transpose()?;
        Ok(Input { table: array.table()?, exact_entries: None, kernel, diagonal })
    }
}

/// η: a float, or for an exact job its text.
#[derive(FromPyObject)]
pub enum EtaArgument {
    Float(f64),
    Written(String),
}

impl EtaArgument {
    /// As the jobs take it.
    pub fn number(&self) -> Number<'_> {
        match self {
            Self::Float(eta) => Number::Float(*eta),
            Self::Written(eta) => Number::Written(eta),
        }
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
