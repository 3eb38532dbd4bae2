//! Delimited text, as pandas, R, NumPy, MATLAB and spreadsheets write it.

pub(crate) mod cells;
mod comments;
pub(crate) mod edges;
mod first_rows;
pub(crate) mod labels;
mod layout;
mod lines;
mod names;
pub(crate) mod numbers;
mod quotes;
mod rows;
mod sample;
mod thousands;

pub(crate) use lines::{Line, Lines};

use self::comments::LineKind;
use self::layout::{Layout, TextColumn};
use self::sample::Head;
use crate::number::Number;
use crate::request::Request;
use crate::table::columns::Plan;
use crate::table::headings::is_index;
use crate::table::{Origin, interpret};
use crate::{Columns, Error, Frame, Notes, Purpose, Result};

/// A matrix or points.
pub(crate) fn read<T: Number>(mut lines: Lines, request: &Request, notes: &mut Notes) -> Result<Frame<'static, T>> {
    let stored = request.as_stored();
    let layout = Layout::of(&Head::of(&lines), &stored, &mut |first_line| count_rows(&mut lines, first_line))?;
    let options = &request.options;
    let chooses_now = options.columns.apply_as_stored(options.transpose, layout.headings().names);
    let plan = plan(&layout, if chooses_now { options.columns } else { Columns::default() }, request)?;
    layout.note(notes);
    plan.note(&layout.headings(), notes);
    let frame = rows::read(lines, &layout, &plan, request, notes)?;
    let lacks_one_weight = request.purpose == Purpose::Weights(frame.values.n() + 1) && plan.kept.len() == 1;
    let origin = Origin { may_have_extras: true, columns_are_chosen: chooses_now };
    interpret(frame, origin, request, notes).map_err(|error| match layout.fault_above {
        Some(fault) if lacks_one_weight => {
            Error::Input(format!("{error}; if the line above them is a row too, see {fault}"))
        }
        _ => error,
    })
}

/// Gives each column its use. A column of words must have one, or be left out.
fn plan(layout: &Layout, choice: Columns, request: &Request) -> Result<Plan> {
    let headings = layout.headings();
    let mut plan = choice.plan(&headings, layout.has_index && !layout.index_counts)?;
    if layout.has_index {
        plan.name_rows_by(layout.margin);
    }
    // Words under a heading such as `name` are the names, wherever they stand.
    let holds_text = |column: &usize| layout.text_columns.iter().any(|text| text.column == *column);
    if let Some(column) = headings.only(is_index).filter(holds_text).filter(|_| plan.id.is_none()) {
        plan.name_rows_by(column);
    }
    plan.kept.sort_unstable();
    if plan.kept.is_empty() {
        return Err(Error::input("there are no numbers beside the names"));
    }
    let is_kept = |column: &usize| plan.kept.binary_search(column).is_ok();
    if let Some(TextColumn { column, line, first, words }) =
        layout.text_columns.iter().find(|text| is_kept(&text.column))
    {
        let advice = headings.advice_on_text(*column, words, request);
        return Err(Line::numbered(*line).cell_error(*column, format_args!("{first} is not a number; {advice}")));
    }
    Ok(plan)
}

/// The number of rows from `first_line` on.
fn count_rows(lines: &mut Lines, first_line: usize) -> Result<usize> {
    let mut rows = 0;
    let count = |line: Line, count: &mut usize| {
        *count += usize::from(LineKind::of(line).row().is_some());
        Ok(())
    };
    lines.parse_after(first_line - 1, count, |count| {
        rows += count;
        Ok(())
    })?;
    lines.rewind().map(|()| rows)
}
