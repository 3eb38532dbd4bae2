//! Judging another solver's answer.

use std::path::Path;

use super::{Input, Number, Table};
use crate::crosscheck::{Check, CheckOptions, Reference};
use crate::formats::{Batch, Loaded, Purpose, check_outputs};
use crate::report::crosscheck::check_page;
use crate::{Matrix, Monitor, Result, RowSum};

/// The options of `check`.
#[derive(Clone)]
pub struct Request<'a> {
    /// The answer to judge.
    pub candidate: Table<'a>,
    /// The scaling parameter that it should be the answer for.
    pub eta: Number<'a>,
    /// How it is judged.
    pub judging: Judging,
    /// Where to write a page with pictures of the candidate and the optimum.
    pub html: Option<&'a Path>,
}

/// The options that `check` and `conform` share.
#[derive(Clone, Copy, Debug)]
pub struct Judging {
    /// The largest distance from the optimum that passes.
    pub tolerance: f64,
    /// What an answer's rows should sum to. By default it is recognised.
    pub row_sum: Option<RowSum>,
}

impl Judging {
    pub(super) fn options(self, monitor: &Monitor) -> CheckOptions {
        CheckOptions { tolerance: self.tolerance, row_sum: self.row_sum, monitor: monitor.clone() }
    }
}

/// Judges the candidate by its proved distance from the optimum. A wrong answer is a result, not an error.
pub fn run(input: &Input, request: &Request, monitor: &Monitor) -> Result<Check> {
    let eta = request.eta.nearest()?;
    check_outputs(&[input.table.path(), request.candidate.path()], &[request.html])?;
    let (affinity, rows) = input.affinity_to_scan()?;
    let candidate = &read_candidate(&request.candidate, rows.names.as_deref())?;

    let mut reference = Reference::new(&affinity, eta, request.judging.options(monitor))?;
    let result = reference.judge(candidate).map_err(|error| request.candidate.blame(error))?;

    if let Some(path) = request.html {
        let pictures = reference.pictures(candidate, result.row_sum);
        let mut batch = Batch::default();
        batch.add(path, check_page(&result, &pictures, &input.table.name("K"), &request.candidate.name("A"))?);
        batch.write(monitor)?;
    }
    Ok(result)
}

/// The candidate, in the order of K's rows if both have names.
fn read_candidate<'a>(table: &'a Table, names: Option<&[String]>) -> Result<Matrix<'a>> {
    let Loaded { value: frame, mut notes } = table.load(Purpose::Candidate, None)?;
    let candidate = match names.filter(|_| !table.options().by_position) {
        Some(names) => frame.in_order_of(names, table.wording(), &mut notes).map_err(|error| table.blame(error))?,
        None => frame.values,
    };
    table.tell(&notes);
    Ok(candidate)
}
