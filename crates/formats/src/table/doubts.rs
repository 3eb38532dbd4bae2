//! Tables of numbers that may not be what they were given as: points with an id or a class among their coordinates,
//! and lists of edges. Reading stops there, and names the option that settles it.

use std::collections::HashSet;

use super::columns::{describe, handle};
use super::{Frame, headings};
use crate::number::Number;
use crate::request::Request;
use crate::{Error, Matrix, Purpose, Result, Wording};

/// In fewer rows than this, whole numbers are distinct, consecutive or few by chance.
const TELLING_ROWS: usize = 8;
/// Beside columns of fractions, even a count this short stands out.
const SHORT_COUNT: usize = 3;
/// Classes have at least this many members on average.
const LEAST_CLASS_SIZE: usize = 3;
/// Only a suspect column is read to its end, since a table of counts would otherwise be read twice.
const SAMPLED_ROWS: usize = 256;
/// Fewer pairs than this may as well be points on a grid.
const LEAST_EDGES: usize = 6;

pub(super) fn check<T: Number>(frame: &Frame<T>, request: &Request) -> Result<()> {
    let [rows, width] = frame.values.shape();
    let is_settled = !request.options.columns.keep.is_empty() || request.purpose.is_answer();
    if is_settled
        || matches!(request.purpose, Purpose::Weights(_))
        || width < 2
        || matches!(frame.values, Matrix::Sparse(_))
    {
        return Ok(());
    }
    let heading = |column: usize| frame.column_names.as_ref().map(|names| names[column].as_str());
    let keep_all = request.wording.setting("columns", "all");
    let is_headed_as_edges = heading(0).is_some_and(headings::is_source) && heading(1).is_some_and(headings::is_target);
    let last_names = [&frame.column_names, &frame.row_names].map(|names| names.as_ref()?.last());
    if let Some(name) = last_names.into_iter().flatten().find(|name| headings::is_weight_of_side(name))
        && request.purpose == Purpose::Costs
    {
        return Err(Error::Input(format!(
            "{name} looks like weights, not costs; if so, remove it and give the weights as a or b, and if not, pass {keep_all}"
        )));
    }
    let is_points = request.purpose == Purpose::Points;
    if width <= 3 && (is_headed_as_edges || is_points && lists_edges(frame)) {
        let edges = request.wording.flag("edges");
        let instead = if is_points { " in place of the kernel" } else { "" };
        return Err(Error::Input(format!(
            "its rows look like a graph's edges; if they are, pass {edges}{instead}, and if not, {keep_all}"
        )));
    }
    if !is_points {
        return Ok(());
    }

    let is_whole = |column: usize, rows: usize| (0..rows).all(|i| whole(frame, i, column).is_some());
    let whole_columns: Vec<usize> = (0..width).filter(|&column| is_whole(column, rows.min(SAMPLED_ROWS))).collect();
    for &at in &whole_columns {
        // Where whole numbers are the rule, as in an image, only a heading or an end of the table singles one out.
        let is_at_end = at == 0 || at == width - 1;
        let stands_out = whole_columns.len() == 1 || is_at_end && 2 * whole_columns.len() <= width + 1;
        let is_headed = heading(at).is_some_and(|name| headings::is_class(name) || headings::may_be_id(name));
        if !((stands_out || is_headed || at == 0) && is_whole(at, rows)) {
            continue;
        }
        let column = WholeColumn::of(frame, at, heading(at), stands_out && whole_columns.len() < width);
        let place = describe(frame.place(at), heading(at));
        let setting = |option| request.wording.setting(option, &handle(frame.place(at), heading(at)));
        let is_first_cell = frame.place(at) == 0 && request.wording == Wording::Options && !request.options.transpose;
        let (meaning, fix) = if column.looks_like_class() {
            ("a class", setting("label-column"))
        } else if column.looks_like_id() && !(is_first_cell && request.options.names.is_some()) {
            let names = if frame.column_names.is_some() { "both" } else { "index" };
            let alike = if is_first_cell { format!(" (or --names {names})") } else { String::new() };
            ("an id", setting("id-column") + &alike)
        } else {
            continue;
        };
        return Err(Error::Input(format!(
            "{place} looks like {meaning}, not a coordinate; if it is one, pass {fix} or {}, and if not, {keep_all}",
            setting("drop")
        )));
    }
    Ok(())
}

fn whole<T: Number>(frame: &Frame<T>, row: usize, column: usize) -> Option<i64> {
    let value = frame.values.get(row, column).nearest_float();
    // The cast saturates, so a NaN or a fraction does not survive the round trip.
    Some(value as i64).filter(|&whole| whole as f64 == value)
}

/// A column of whole numbers.
struct WholeColumn<'a> {
    heading: Option<&'a str>,
    is_first: bool,
    /// Most other columns hold fractions.
    stands_out: bool,
    rows: usize,
    /// In rising order.
    distinct: Vec<i64>,
}

impl<'a> WholeColumn<'a> {
    fn of<T: Number>(frame: &Frame<T>, at: usize, heading: Option<&'a str>, stands_out: bool) -> Self {
        let rows = frame.values.n();
        let mut distinct: Vec<i64> = (0..rows).filter_map(|i| whole(frame, i, at)).collect();
        distinct.sort_unstable();
        distinct.dedup();
        Self { heading, is_first: at == 0, stands_out, rows, distinct }
    }

    fn looks_like_class(&self) -> bool {
        let has_few_values = (2..=self.rows / LEAST_CLASS_SIZE).contains(&self.distinct.len());
        let are_codes = self.distinct == [-1, 1] || is_run(&self.distinct) && (-1..=1).contains(&self.distinct[0]);
        self.heading.is_some_and(headings::is_class)
            || self.stands_out && self.rows >= TELLING_ROWS && has_few_values && are_codes
    }

    fn looks_like_id(&self) -> bool {
        let is_long = self.rows >= TELLING_ROWS;
        let is_count = is_run(&self.distinct) && (0..=1).contains(&self.distinct[0]);
        let by_values = match (self.is_first, self.stands_out) {
            (true, true) => is_long || is_count && self.rows >= SHORT_COUNT,
            (true, false) | (false, true) => is_long && is_run(&self.distinct),
            (false, false) => false,
        };
        let is_distinct = self.distinct.len() == self.rows;
        self.heading.is_some_and(headings::is_index)
            || is_distinct && (by_values || self.heading.is_some_and(headings::may_be_id))
    }
}

/// Whether distinct numbers in rising order leave no gap.
fn is_run(distinct: &[i64]) -> bool {
    distinct.windows(2).all(|pair| pair[0].abs_diff(pair[1]) == 1)
}

/// Whether the first two columns pair off nodes that are numbered from 0 or 1, with no loop and no pair twice.
fn lists_edges<T: Number>(frame: &Frame<T>) -> bool {
    let mut pairs = HashSet::new();
    for i in 0..frame.values.n() {
        match (whole(frame, i, 0), whole(frame, i, 1)) {
            (Some(source), Some(target)) if source != target && pairs.insert([source, target]) => (),
            _ => return false,
        }
    }
    let mut nodes: Vec<i64> = pairs.iter().flatten().copied().collect();
    nodes.sort_unstable();
    nodes.dedup();
    // A connected graph has at most one node more than it has edges.
    pairs.len() >= LEAST_EDGES.max(nodes.len().saturating_sub(1)) && is_run(&nodes) && (0..=1).contains(&nodes[0])
}
