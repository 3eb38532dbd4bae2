//! Delimited text, as pandas, R, NumPy, MATLAB and spreadsheets write it.

mod cells;
mod labels;
mod layout;
mod lines;
mod names;

pub(super) use lines::{Line, Lines, excerpt};

use self::cells::{Separator, content, respelled};
use self::layout::Layout;
use super::limits::reserve;
use super::number::Number;
use super::request::{Purpose, Request, Table};
use crate::Dense;
use crate::{Error, Result};

pub(super) fn read<T: Number>(lines: Lines, request: &Request, notes: &mut Vec<String>) -> Result<Table<T>> {
    if let Purpose::Labels(n) = request.purpose {
        return labels::read(lines, n, request.options.var, notes).map(Table::Words);
    }
    let layout = Layout::of(&lines, request.options.names)?;
    let mut table = numbers::<T>(lines, &layout, request)?;
    let (is_header, is_index) = match request.options.names {
        Some(_) => (false, false),
        None => names::find(&table, &layout, request.is_square())?,
    };
    if is_header {
        table.values.to_mut().drain(..table.columns);
        table.rows -= 1;
    }
    if is_index {
        let mut places = (0..table.columns).cycle();
        table.values.to_mut().retain(|_| places.next() != Some(0));
        table.columns -= 1;
    }

    notes.extend(layout.title.map(|line| format!("line {line} was taken as a title")));
    let header = if is_header { Some(layout.skipped + 1) } else { layout.header.map(|header| header.line) };
    notes.extend(header.map(|line| format!("line {line} was taken as a header of names")));
    if is_index || layout.has_index {
        notes.push(format!("column {} was taken as row names", layout.margin + 1));
    }
    request.admit([table.rows, table.columns]).map(|()| Table::Dense(table))
}

fn numbers<T: Number>(mut lines: Lines, layout: &Layout, request: &Request) -> Result<Dense<'static, T>> {
    let first = layout.margin + usize::from(layout.has_index);
    let columns = layout.width - first;
    if columns == 0 {
        return Err(Error::input("there are no numbers beside the names"));
    }
    // One row and one column may yet turn out to be names.
    let admit = |length: usize| if length - 1 > request.max_rows { request.admit_length(length) } else { Ok(()) };
    admit(columns)?;
    let most_rows = lines.count()?.min(request.max_rows + 1);
    let mut all = Part::default();
    reserve(&mut all.values, (most_rows * columns).min(lines.length() as usize / 2 + 1))?;
    let allows_nan = request.purpose == Purpose::Candidate;
    let parse = |line: Line, part: &mut Part<T>| {
        content(line).map_or(Ok(()), |line| part.push_row(line, layout, first, allows_nan))
    };
    lines.parse_after(layout.skipped, parse, |mut part| {
        all.values.append(&mut part.values);
        all.marks.merge(part.marks);
        admit((all.values.len() / columns).max(1))
    })?;
    all.marks.check(layout.separator)?;
    Ok(Dense::new(all.values.len() / columns, columns, all.values))
}

/// The numbers of some rows.
#[derive(Default)]
struct Part<T> {
    values: Vec<T>,
    marks: Marks,
    scratch: Vec<u8>,
}

impl<T: Number> Part<T> {
    /// Cells `first..layout.width` are numbers.
    fn push_row(&mut self, line: Line, layout: &Layout, first: usize, allows_nan: bool) -> Result<()> {
        let mut count = 0;
        for cell in layout.separator.split(line.text) {
            if (first..layout.width).contains(&count) {
                let value = self.parse(cell, line, count).filter(|value| allows_nan || value.is_finite());
                self.values.push(value.ok_or_else(|| not_a_number(cell, line, count))?);
            } else if !cell.is_empty() && !(layout.margin..first).contains(&count) {
                let cause = format!(
                    "{} lies outside the table, whose other rows end at column {}",
                    excerpt(cell),
                    layout.width
                );
                return Err(line.cell_error(count, cause));
            }
            count += 1;
        }
        if count < layout.width {
            return Err(line.cell_error(count, format_args!("the cell is missing; other rows have {}", layout.width)));
        }
        Ok(())
    }

    #[inline]
    fn parse(&mut self, cell: &[u8], line: Line, column: usize) -> Option<T> {
        if let Some(value) = T::parse(cell) {
            if self.marks.point.is_none() && cell.contains(&b'.') {
                self.marks.point = Some(line.number);
            }
            return Some(value);
        }
        let value = respelled(cell, &mut self.scratch)?;
        if let Some(at) = cell.iter().position(|&byte| byte == b',') {
            let whole = cell[..at].strip_prefix(b"-").unwrap_or(&cell[..at]);
            let may_be_thousands = matches!(whole, [b'1'..=b'9', ..]) && whole.len() <= 3 && cell.len() == at + 4;
            self.marks.comma_is_decimal |= !may_be_thousands;
            self.marks.comma.get_or_insert_with(|| (line.number, column, excerpt(cell)));
        }
        Some(value)
    }
}

fn is_grouped(cell: &[u8]) -> bool {
    let text = String::from_utf8_lossy(cell);
    let mut groups = text.trim_start_matches('-').split(|mark: char| ".,'".contains(mark) || mark.is_whitespace());
    groups.clone().nth(1).is_some_and(|group| group.len() == 3)
        && groups.all(|group| cells::is_digits(group.as_bytes()))
}

fn not_a_number(cell: &[u8], line: Line, column: usize) -> Error {
    match cells::float(cell) {
        _ if cell.is_empty() => line.cell_error(column, "the cell is empty"),
        Some(x) if x.is_finite() => {
            line.cell_error(column, format_args!("{} is too long or too small to take exactly", excerpt(cell)))
        }
        Some(_) => line.cell_error(column, format_args!("{} is not a finite number", excerpt(cell))),
        None if is_grouped(cell) => line.cell_error(
            column,
            format_args!("{} is not a number; save it without thousands separators", excerpt(cell)),
        ),
        None => line.cell_error(column, format_args!("{} is not a number", excerpt(cell))),
    }
}

/// The decimal marks seen so far. In `1,234` either mark might group thousands instead.
#[derive(Default)]
struct Marks {
    /// The first line with a decimal point.
    point: Option<usize>,
    /// The line, column and text of the first number with a comma.
    comma: Option<(usize, usize, String)>,
    comma_is_decimal: bool,
}

impl Marks {
    fn merge(&mut self, later: Self) {
        self.point = self.point.or(later.point);
        self.comma = self.comma.take().or(later.comma);
        self.comma_is_decimal |= later.comma_is_decimal;
    }

    fn check(&self, separator: Separator) -> Result<()> {
        let Some((number, column, text)) = &self.comma else { return Ok(()) };
        let cause = match self.point {
            Some(other) => format!("{text} has a comma but line {other} has a decimal point"),
            None if self.comma_is_decimal || separator == Separator::SEMICOLON => return Ok(()),
            None => format!("the comma in {text} may be a decimal mark or may group thousands"),
        };
        let fix = "save the numbers with decimal points and no thousands separators";
        Err(Line { number: *number, text: &[] }.cell_error(*column, format_args!("{cause}; {fix}")))
    }
}
