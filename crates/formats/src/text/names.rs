//! Telling a header or an index that consists of numbers from data. Where that cannot be told, the user is asked.

use super::layout::{Header, Layout};
use crate::Dense;
use crate::number::Number;
use crate::{Error, Result};

/// Headings of a column that numbers the rows.
pub const INDEX_HEADINGS: [&str; 9] = ["", "id", "idx", "index", "row", "name", "node", "no.", "unnamed: 0"];
/// A count this long does not arise by chance in a row of data,
const LONG_HEADER: usize = 5;
/// nor one this long in a column.
const LONG_INDEX: usize = 10;

/// Whether the first row, and the first column, of the numbers that were read are names.
pub fn find<T: Number>(table: &Dense<'static, T>, layout: &Layout, is_square: bool) -> Result<(bool, bool)> {
    let Dense { rows, columns, values } = table;
    let (rows, columns, style) = (*rows, *columns, &layout.style);
    let row: Vec<f64> = values[..columns].iter().map(T::nearest_float).collect();
    let column: Vec<f64> = values.iter().step_by(columns).map(T::nearest_float).collect();
    let may_be_index = !layout.has_index && columns > 1;
    if let Some(header) = &layout.header
        && may_be_index
        && heads_index(header, &column, layout, is_square && columns == rows + 1)?
    {
        return Ok((false, true));
    }
    let has_header = layout.header.as_ref().is_some_and(|header| header.corner.is_some());
    let row_start = count_start(&row).filter(|_| !has_header && rows > 1 && style.first_row_is_digits);
    let column_start = count_start(&column).filter(|_| may_be_index && style.first_column_is_digits);
    if is_square {
        // The shape leaves one reading, but a short count may as well be part of a matrix that is not square.
        let is_names = |start: Option<f64>, length: usize| {
            start.is_some_and(|start| style.rest_is_floats || length >= if start == 0.0 { 3 } else { LONG_HEADER })
        };
        return Ok((
            rows == columns + 1 && is_names(row_start, columns),
            columns == rows + 1 && is_names(column_start, rows),
        ));
    }
    let is_header = match row_start {
        Some(_) if columns >= 3 && style.rest_is_floats => true,
        Some(0.0)
            if columns >= LONG_HEADER
                && values.get(columns).is_none_or(|next| next.nearest_float() != columns as f64) =>
        {
            true
        }
        Some(0.0) if style.rest_is_floats || rows >= LONG_INDEX => {
            return Err(unclear("row", "column numbers", "header"));
        }
        _ => false,
    };
    let is_index = match column_start {
        Some(_) if style.rest_is_floats && columns >= 3 && rows >= LONG_HEADER && !has_header => true,
        Some(_) if rows >= LONG_INDEX || style.rest_is_floats && rows >= 3 => {
            return Err(unclear("column", "row numbers", "index"));
        }
        _ => false,
    };
    Ok((is_header, is_index))
}

/// Whether the header shows that the first column is an index.
fn heads_index(header: &Header, column: &[f64], layout: &Layout, squares_table: bool) -> Result<bool> {
    let are_ids = are_distinct_integers(column);
    let counts = count_start(column).is_some() || layout.style.first_column_is_quoted;
    match (&header.numbers, header.corner.as_deref()) {
        (Some(numbers), _) if are_ids && numbers == column => Ok(true),
        (Some(numbers), _) if are_ids && count_start(numbers).is_some() && (counts || numbers.len() >= 3) => Ok(true),
        (Some(_), corner) => {
            let cause = match corner {
                None => format!(", column {}: the cell is missing", layout.width),
                Some("") => format!(", column {}: the cell is empty", layout.margin + 1),
                Some(word) => {
                    format!(", column {}: {} is not a number", layout.margin + 1, super::excerpt(word.as_bytes()))
                }
            };
            let hint = "if this line and the first column are names, pass --names both";
            Err(Error::Input(format!("line {}{cause}; {hint}", header.line)))
        }
        (None, Some("")) => Ok(true),
        (None, Some(corner)) => Ok(are_ids && (squares_table || INDEX_HEADINGS.contains(&&*corner.to_lowercase()))),
        // A line that is one cell short is R's header, or a title that happens to have that many words.
        (None, None) => {
            Ok(are_ids && (squares_table || counts && (layout.width > 2 || layout.style.first_column_is_quoted)))
        }
    }
}

/// 0 or 1, if the numbers count up from there.
fn count_start(numbers: &[f64]) -> Option<f64> {
    [0.0, 1.0].into_iter().find(|start| (0..).zip(numbers).all(|(k, &x)| x == start + f64::from(k)))
}

fn are_distinct_integers(numbers: &[f64]) -> bool {
    let mut sorted = numbers.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    sorted.is_sorted_by(|a, b| a < b) && sorted.iter().all(|x| x.fract() == 0.0)
}

fn unclear(part: &str, meaning: &str, option: &str) -> Error {
    Error::Input(format!(
        "the first {part} counts upwards, so it may be {meaning} or data; \
         say which parts are names with --names {option}, both or none"
    ))
}
