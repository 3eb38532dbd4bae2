//! Rows and columns that sum up the others, as spreadsheets and pivot tables add them.

use super::{Frame, headings};
use crate::notes::excerpt;
use crate::number::Number;
use crate::request::Request;
use crate::{Dense, Error, Matrix, Notes, Purpose, Result};

/// A total may be off by this share, since it is often computed before the cells are rounded for printing.
const ROUNDING: f64 = 2e-3;
/// Without a name, the sum of fewer lines than this may well be chance, as in (1, 0), (0, 1), (1, 1).
const LEAST_SUMMED: usize = 3;
/// A table ends in at most this many lines such as the sum, the mean and the median.
const MOST_SUMMARIES: usize = 8;
const NAMED_AS_SUMMARY: &str = "is named like a summary of the others";
/// A line that is named like a statistic may miss it by this share of the standard deviation. That allows for rounding,
/// and for dividing by n or by n − 1.
const STATISTIC_SLACK: f64 = 0.1;
/// Without a name, the mean of fewer lines than this may well be chance, as for the centre of a square.
const LEAST_AVERAGED: usize = 10;

/// What to do with a row or column that looks like totals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Totals {
    /// Leave it out
    Drop,
    /// It is data
    Keep,
}

/// The rows of a table, or its columns.
struct Axis<'a, T: Number> {
    values: &'a Dense<'a, T>,
    names: Option<&'a [String]>,
    is_rows: bool,
}

/// A row or column that looks like totals.
struct Suspect {
    at: usize,
    /// Its name and its numbers both say so.
    is_certain: bool,
    evidence: &'static str,
}

/// What a summary may say of some numbers.
struct Statistics {
    count: f64,
    mean: f64,
    deviation: f64,
    least: f64,
    greatest: f64,
}

impl Statistics {
    /// Of two or more numbers.
    fn of(values: &[f64]) -> Self {
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count;
        Self {
            count,
            mean,
            deviation: (values.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / (count - 1.0)).sqrt(),
            least: values.iter().copied().fold(f64::INFINITY, f64::min),
            greatest: values.iter().copied().fold(f64::NEG_INFINITY, f64::max),
        }
    }
}

/// Leaves out what is certain to be totals, and stops at what only may be.
pub(super) fn remove<'a, T: Number>(frame: Frame<'a, T>, request: &Request, notes: &mut Notes) -> Result<Frame<'a, T>> {
    let values = match &frame.values {
        Matrix::Dense(dense) if request.options.totals != Some(Totals::Keep) => dense,
        _ => return Ok(frame),
    };
    let rows = Axis { values, names: frame.row_names.as_deref(), is_rows: true };
    let columns = Axis { values, names: frame.column_names.as_deref(), is_rows: false };
    let mut suspects = [rows.suspects(), columns.suspects()];
    if request.purpose == Purpose::Points {
        // A coordinate may be called a total or a mean, and may even be the sum of the others.
        suspects[1].retain(|suspect| columns.is_sum(suspect.at, 1));
        suspects[1].iter_mut().for_each(|suspect| suspect.is_certain = false);
    } else if !request.fits([rows.count() - suspects[0].len(), columns.count() - suspects[1].len()]) {
        // Totals are what keeps a matrix from having its shape, or else they come in pairs.
        return Ok(frame);
    }
    if request.purpose == Purpose::Costs {
        // Nothing fixes the shape of costs, and one row may well be the sum of the others.
        suspects.iter_mut().flatten().for_each(|suspect| suspect.is_certain = false);
    }
    if suspects.iter().all(Vec::is_empty) {
        return Ok(frame);
    }

    for (axis, suspects) in [&rows, &columns].into_iter().zip(&suspects) {
        for Suspect { at, is_certain, evidence } in suspects {
            let line = axis.describe(*at);
            if !is_certain && request.options.totals.is_none() {
                let [drop, keep] = ["drop", "keep"].map(|value| request.wording.setting("totals", value));
                let advice = match request.purpose {
                    Purpose::Candidate | Purpose::Plan(_) | Purpose::Weights(_) => "remove it".to_owned(),
                    _ => format!("pass {drop} to leave it out, or {keep} if it is data"),
                };
                return Err(Error::Input(format!("{line} {evidence}, so it may hold totals; {advice}")));
            }
            let account = if request.options.totals.is_some() { &mut notes.facts } else { &mut notes.warnings };
            account.push(format!("{line} was left out as totals"));
        }
    }
    let others = |count: usize, suspects: &[Suspect]| -> Vec<usize> {
        (0..count).filter(|&at| suspects.iter().all(|suspect| suspect.at != at)).collect()
    };
    let kept_rows = others(rows.count(), &suspects[0]);
    let kept_columns = others(columns.count(), &suspects[1]);
    frame.part(&kept_rows, &kept_columns)
}

impl<T: Number> Axis<'_, T> {
    fn count(&self) -> usize {
        if self.is_rows { self.values.rows } else { self.values.columns }
    }

    /// The number of cells in each line.
    fn length(&self) -> usize {
        if self.is_rows { self.values.columns } else { self.values.rows }
    }

    #[inline]
    fn cell(&self, line: usize, along: usize) -> f64 {
        if self.is_rows { self.values.get(line, along) } else { self.values.get(along, line) }.nearest_float()
    }

    fn describe(&self, at: usize) -> String {
        let noun = if self.is_rows { "row" } else { "column" };
        match self.names.map(|names| &names[at]).filter(|name| !name.is_empty()) {
            Some(name) => format!("the {noun} {}", excerpt(name)),
            None => format!("the {} {noun}", if at == 0 { "first" } else { "last" }),
        }
    }

    fn is_named(&self, at: usize, test: fn(&str) -> bool) -> bool {
        self.names.is_some_and(|names| test(&names[at]))
    }

    /// Totals stand at an end of their table. Elsewhere a word such as "mean" is as likely a name, unless it adds up.
    fn suspects(&self) -> Vec<Suspect> {
        let count = self.count();
        if count < 3 {
            return Vec::new();
        }
        // The summaries start at a name that leaves no doubt, or at one that its numbers bear out.
        let may_be_summary = |at: &usize| self.is_named(*at, headings::may_be_summary);
        let named = (2..count).rev().take(MOST_SUMMARIES).take_while(may_be_summary).count();
        let start = (count - named..count).find(|&at| {
            self.is_named(at, headings::is_summary) || self.is_sum(at, count - at) || self.is_statistic(at)
        });
        let mut suspects = Vec::new();
        if let Some(start) = start {
            let by_name = |at| Suspect { at, is_certain: false, evidence: NAMED_AS_SUMMARY };
            suspects.extend((start..count).map(|at| self.judge(at, count - start).unwrap_or(by_name(at))));
        } else {
            let at = count - 1;
            let is_mean = || at >= LEAST_AVERAGED && self.length() > 1 && self.equals(at, ROUNDING, |of| of.mean);
            let by_mean = Suspect { at, is_certain: false, evidence: "is the mean of the others" };
            suspects.extend(self.judge(at, 1).or_else(|| is_mean().then_some(by_mean)));
        }
        suspects.extend(self.judge(0, 1));
        suspects
    }

    /// Whether a line is one of the usual statistics of those before it.
    fn is_statistic(&self, line: usize) -> bool {
        let rounded: [fn(&Statistics) -> f64; 3] = [|of| of.mean, |of| of.deviation, |of| of.deviation.powi(2)];
        let exact: [fn(&Statistics) -> f64; 3] = [|of| of.least, |of| of.greatest, |of| of.count];
        rounded.into_iter().any(|statistic| self.equals(line, STATISTIC_SLACK, statistic))
            || exact.into_iter().any(|statistic| self.equals(line, ROUNDING, statistic))
    }

    /// Whether each cell of a line is a statistic of those before it, to within `slack` standard deviations.
    fn equals(&self, line: usize, slack: f64, statistic: fn(&Statistics) -> f64) -> bool {
        let mut varies = false;
        let all_agree = (0..self.length()).all(|along| {
            let before = Statistics::of(&(0..line).map(|at| self.cell(at, along)).collect::<Vec<_>>());
            varies |= before.least < before.greatest;
            let float_error = f64::EPSILON * before.count * before.mean.abs();
            (statistic(&before) - self.cell(line, along)).abs() <= slack * before.deviation + float_error
        });
        all_agree && varies
    }

    /// `left_out` lines at the same end of the table, this one among them, are no part of the sum.
    fn judge(&self, at: usize, left_out: usize) -> Option<Suspect> {
        let is_called_total = self.is_named(at, headings::is_total);
        let may_be_sum = is_called_total || self.count() - left_out >= LEAST_SUMMED && self.length() > 1;
        if may_be_sum && self.is_sum(at, left_out) {
            return Some(Suspect { at, is_certain: is_called_total, evidence: "is the sum of the others" });
        }
        self.is_named(at, headings::is_summary).then_some(Suspect { at, is_certain: false, evidence: NAMED_AS_SUMMARY })
    }

    /// Whether each cell of a line is the sum of those across from it, and not merely a copy of one of them.
    fn is_sum(&self, line: usize, left_out: usize) -> bool {
        let summed = if line == 0 { 1..self.count() } else { 0..self.count() - left_out };
        let mut adds_several = false;
        let all_add_up = (0..self.length()).all(|along| {
            let (mut sum, mut size, mut terms) = (0.0, 0.0, 0);
            for at in summed.clone() {
                let term = self.cell(at, along);
                sum += term;
                size += term.abs();
                terms += usize::from(term != 0.0);
            }
            adds_several |= terms > 1;
            let total = self.cell(line, along);
            (sum - total).abs() <= ROUNDING * total.abs() + f64::EPSILON * size * self.count() as f64
        });
        all_add_up && adds_several && (0..self.length()).any(|along| self.cell(line, along) != 0.0)
    }
}
