//! What is known about the rows of K: their names and their true clusters.

use std::path::Path;

use super::{Labels, Table};
use crate::formats::{LabelList, Output, PointNames, SpareNames};
use crate::{Error, Matrix, Result};

/// In fewer rows than this, a coordinate may equal the labels by chance.
const TELLING_ROWS: usize = 8;

/// In the order of the input's rows.
pub(super) struct Rows {
    pub names: Option<Vec<String>>,
    /// Those of the columns, unless the input is a square K. Among points they name the coordinates at first.
    pub column_names: Option<Vec<String>>,
    pub truth: Option<LabelList>,
}

impl Rows {
    /// The labels may name the rows by `names`, or by one of the `spare` columns.
    /// `column` holds the labels that were among the table's own columns. Those of another file take precedence.
    pub fn new(
        table: &Table,
        n: usize,
        names: Option<Vec<String>>,
        spare: &[SpareNames],
        column: Option<Vec<String>>,
        labels: Option<Labels>,
    ) -> Result<Self> {
        let is_own_file =
            matches!((table, &labels), (Table::File(own), Some(Labels::File(file))) if own.is_same_file(file));
        let truth = match (column, labels) {
            (Some(words), labels) if labels.is_none() || is_own_file => Some(LabelList::from_words(&words)),
            (_, labels) => {
                labels.map(|labels| labels.read(table, n, PointNames { rows: names.as_deref(), spare })).transpose()?
            }
        };
        Ok(Self { names, column_names: None, truth })
    }

    /// A score means nothing if the labels are one of the coordinates. A bare array in memory gets only a warning.
    pub fn check_labels_are_no_coordinate(&self, table: &Table, points: &Matrix) -> Result<()> {
        let (Some(truth), Matrix::Dense(points)) = (&self.truth, points) else { return Ok(()) };
        let options = table.options();
        let Ok(values) = truth.names.iter().map(|name| name.parse()).collect::<std::result::Result<Vec<f64>, _>>()
        else {
            return Ok(());
        };
        if !options.columns.keep.is_empty() || points.rows < TELLING_ROWS || points.columns < 2 || values.len() < 2 {
            return Ok(());
        }
        let equals_labels = |&j: &usize| truth.ids.iter().enumerate().all(|(i, &id)| *points.get(i, j) == values[id]);
        let Some(column) = (0..points.columns).find(equals_labels) else { return Ok(()) };
        let wording = table.wording();
        let cause = format!(
            "coordinate {} (counting from 1) equals the true labels; leave that column out with {}, or pass {}",
            column + 1,
            wording.setting("drop", "COLUMN"),
            wording.setting("columns", "all")
        );
        if table.path().is_some() {
            return Err(table.blame(Error::Input(cause)));
        }
        table.warn(cause);
        Ok(())
    }

    /// `output`, with the rows' names if they are to be kept.
    pub fn name(&self, output: Option<Output>, keep_names: bool) -> Option<Output> {
        output.map(|output| output.with_names(self.names.as_deref().filter(|_| keep_names)))
    }

    /// As [`Self::name`], for a matrix of this shape whose columns may have names of their own.
    pub fn name_both(
        &self,
        output: Option<Output>,
        shape: [usize; 2],
        is_plan: bool,
        keep_names: bool,
    ) -> Option<Output> {
        if !is_plan || !keep_names || (self.names.is_none() && self.column_names.is_none()) {
            return self.name(output, keep_names);
        }
        let or_numbers = |names: &Option<Vec<String>>, length: usize| {
            names.clone().unwrap_or_else(|| (0..length).map(|at| at.to_string()).collect())
        };
        let (rows, columns) = (or_numbers(&self.names, shape[0]), or_numbers(&self.column_names, shape[1]));
        output.map(|output| output.with_names(Some(&rows)).with_column_names(Some(&columns)))
    }

    /// The names for a result. A list of edges has no order of its own, so its result always has them.
    pub fn into_reported_names(self, table: &Table, keep_names: bool) -> Option<Vec<String>> {
        if keep_names && self.names.is_none() {
            table.warn("the input has no names to keep".to_owned());
        }
        self.names.filter(|_| keep_names || table.options().edges.is_some())
    }
}

/// The file for a job's main result, which must have room for names if they are to be kept.
pub(super) fn main_output(path: Option<&Path>, keep_names: bool) -> Result<Option<Output>> {
    let output = path.map(Output::new).transpose()?;
    output.iter().filter(|_| keep_names).try_for_each(Output::check_keeps_names)?;
    Ok(output)
}
