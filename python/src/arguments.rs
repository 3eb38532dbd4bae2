//! Python's arrays and option names, as the library's types. Dense arrays are borrowed, not copied.

use std::sync::{Arc, Mutex, PoisonError};

use clap::ValueEnum;
use dsverify::formats::{Columns, DataFrame, Direction, NamedLabels, ReadOptions};
use dsverify::jobs::{Input, Measure, Number, Table};
use dsverify::kernels::KernelChoice;
use dsverify::{Dense, Diagonal, Error, Matrix, Result, Sparse};
use numpy::{PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyList;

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
    pub fn matrix(&self) -> PyResult<Matrix<'_>> {
        match self {
            Self::Dense(array) => Ok(Dense::new(array.shape()[0], array.shape()[1], array.as_slice()?).into()),
            Self::Sparse(matrix) => matrix.as_ref().map(Matrix::from).map_err(Error::clone).or_raise(),
        }
    }
}

/// A bad matrix is raised only when it is used. Raised here, PyO3 would make a `TypeError` of it.
fn sparse(parts: &Bound<PyAny>) -> PyResult<Result<Sparse<f64>>> {
    type Csr<'py> = (PyReadonlyArray1<'py, usize>, PyReadonlyArray1<'py, u32>, PyReadonlyArray1<'py, f64>, usize);
    let (starts, columns, values, width): Csr = parts.extract()?;
    Ok(Sparse::with_width(width, starts.to_vec()?, columns.to_vec()?, values.to_vec()?).map_err(Error::from))
}

/// A data frame's index, its headings, and its columns of text with their positions.
#[derive(FromPyObject)]
struct FrameNames(Option<Vec<String>>, Option<Vec<String>>, Vec<(usize, Vec<String>)>);

/// The keywords that say how to read a table.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Reading {
    columns: Vec<String>,
    drop: Vec<String>,
    label_column: Option<String>,
    id_column: Option<String>,
    totals: Option<String>,
    transpose: bool,
    edges: bool,
    directed: bool,
    distances: bool,
    similarities: bool,
    by_position: bool,
}

impl Reading {
    fn options(&self) -> PyResult<ReadOptions<'_>> {
        if self.directed && !self.edges {
            return Err(Error::input("directed needs edges")).or_raise();
        }
        let direction = if self.directed { Direction::Directed } else { Direction::Undirected };
        Ok(ReadOptions {
            columns: Columns {
                keep: &self.columns,
                drop: &self.drop,
                label: self.label_column.as_deref(),
                id: self.id_column.as_deref(),
                ..Columns::default()
            },
            edges: self.edges.then_some(direction),
            transpose: self.transpose,
            totals: self.totals.as_deref().map(|name| choice("totals", name)).transpose()?,
            by_position: self.by_position,
            ..ReadOptions::default()
        })
    }

    fn measure(&self, bandwidth: Option<f64>) -> PyResult<Option<Measure>> {
        match (self.distances, self.similarities) {
            (true, true) => Err(Error::input("give distances or similarities, not both")).or_raise(),
            (true, false) => Ok(Some(Measure::Distances { bandwidth })),
            (false, is_stated) => Ok(is_stated.then_some(Measure::Similarities)),
        }
    }
}

/// Collects a job's warnings without the GIL, and adds them to a Python list once the call is over.
struct Warnings<'py> {
    list: Bound<'py, PyList>,
    collected: Arc<Mutex<Vec<String>>>,
    listener: Box<dyn Fn(&str) + Sync>,
}

fn warnings<'py>(list: &Bound<'py, PyAny>) -> PyResult<Warnings<'py>> {
    let collected = Arc::new(Mutex::new(Vec::new()));
    let shared = collected.clone();
    let listener = move |warning: &str| shared.lock().unwrap_or_else(PoisonError::into_inner).push(warning.to_owned());
    Ok(Warnings { list: list.extract()?, collected, listener: Box::new(listener) })
}

impl Drop for Warnings<'_> {
    fn drop(&mut self) {
        for warning in self.collected.lock().unwrap_or_else(PoisonError::into_inner).drain(..) {
            // Only a lack of memory can fail here, and then the warning is the lesser loss.
            self.list.append(warning).ok();
        }
    }
}

/// `(array, names, reading, warnings)`.
#[derive(FromPyObject)]
pub struct TableArgument<'py>(
    Array<'py>,
    Option<FrameNames>,
    Option<Reading>,
    #[pyo3(from_py_with = warnings)] Warnings<'py>,
);

impl TableArgument<'_> {
    /// A view that can be used without the GIL.
    pub fn table(&self) -> PyResult<Table<'_>> {
        let Self(array, names, reading, warnings) = self;
        let mut frame = DataFrame::from(array.matrix()?);
        if let Some(FrameNames(rows, columns, text)) = names {
            frame = DataFrame { row_names: rows.as_deref(), column_names: columns.as_deref(), text, ..frame };
        }
        if let Some(reading) = reading {
            frame.options = reading.options()?;
        }
        Ok(Table::Frame(frame, &*warnings.listener))
    }
}

/// `(table, kernel, bandwidth, gamma, diagonal)`.
#[derive(FromPyObject)]
pub struct InputArgument<'py>(TableArgument<'py>, Option<String>, Option<f64>, Option<f64>, Option<String>);

impl InputArgument<'_> {
    /// A view that can be used without the GIL.
    pub fn input(&self) -> PyResult<Input<'_>> {
        let Self(table, kernel, bandwidth, gamma, diagonal) = self;
        let measure = table.2.as_ref().map_or(Ok(None), |reading| reading.measure(*bandwidth))?;
        let takes_bandwidth = matches!(measure, Some(Measure::Distances { .. }));
        let kernel = match kernel {
            Some(name) => Some(KernelChoice { name: choice("kernel", name)?, bandwidth: *bandwidth, gamma: *gamma }),
            None if (bandwidth.is_none() || takes_bandwidth) && gamma.is_none() => None,
            None => return Err(Error::input("bandwidth and gamma need a kernel")).or_raise(),
        };
        let modes = || Diagonal::ALL.map(|mode| (mode.name().to_owned(), mode));
        let diagonal = diagonal.as_deref().map(|name| named("diagonal", name, modes())).transpose()?;
        Ok(Input {
            table: table.table()?,
            exact_entries: None,
            kernel,
            measure,
            diagonal,
            transport: Default::default(),
        })
    }
}

/// `(words, names)`, or `None`.
pub fn labels(argument: &Bound<PyAny>) -> PyResult<Option<NamedLabels>> {
    let parts: Option<(Vec<String>, Option<Vec<String>>)> = argument.extract()?;
    Ok(parts.map(|(words, names)| NamedLabels { words, names }))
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

/// The value that has this name.
pub fn named<T>(option: &str, name: &str, values: impl IntoIterator<Item = (String, T)>) -> PyResult<T> {
    let mut names = Vec::new();
    for (known, value) in values {
        if known == name {
            return Ok(value);
        }
        names.push(known);
    }
    Err(Error::Input(format!("{option} is {name:?}; it must be one of {}", names.join(", ")))).or_raise()
}
