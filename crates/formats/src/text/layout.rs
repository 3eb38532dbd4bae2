//! What the first lines of a table show: its separator, where its numbers begin, and how wide it is.

use super::cells::{Separator, content, float, is_digits, is_word};
use super::{Line, Lines};
use crate::request::Names;
use crate::{Error, Result};

/// The layout is judged on this many lines,
const SAMPLE_LINES: usize = 48;
/// and the separator on this many cells of each.
const SAMPLE_CELLS: usize = 24;

pub struct Layout {
    pub separator: Separator,
    /// The numbers begin after this line.
    pub skipped: usize,
    /// Empty cells at the start of every row.
    pub margin: usize,
    /// Whether a name follows them.
    pub has_index: bool,
    /// The cells of a row, with the margin and the name.
    pub width: usize,
    /// The first title line's number, if there is one.
    pub title: Option<usize>,
    pub header: Option<Header>,
    pub style: Style,
}

pub struct Header {
    pub line: usize,
    /// The cell above the first column. R, and pandas' aligned text, leave it out above an index.
    pub corner: Option<String>,
    /// The other cells, if all are numbers. Such a line is a header only above an index.
    pub numbers: Option<Vec<f64>>,
}

/// How the first rows were written, which tells names that are numbers from data.
pub struct Style {
    pub first_row_is_digits: bool,
    pub first_column_is_digits: bool,
    pub first_column_is_quoted: bool,
    /// No cell outside the first row and column is bare digits: a program wrote them as floats.
    pub rest_is_floats: bool,
}

struct Row<'a> {
    line: Line<'a>,
    cells: Vec<&'a [u8]>,
}

impl Layout {
    pub fn of(lines: &Lines, names: Option<Names>) -> Result<Self> {
        let sample: Vec<Line> = lines.head_lines().filter_map(content).take(SAMPLE_LINES).collect();
        let separator = separator(&sample);
        let mut rows: Vec<Row> =
            sample.into_iter().map(|line| Row { line, cells: separator.cells(line.text) }).collect();
        let indent = |row: &Row| row.cells.iter().take_while(|cell| cell.is_empty()).count();
        let margin = rows.iter().filter(|row| has_number(&row.cells)).map(indent).min().unwrap_or(0);
        let margin = if rows.iter().any(|row| row.cells.len() > 1 && indent(row) < margin) { 0 } else { margin };
        rows.iter_mut().filter(|row| indent(row) >= margin).for_each(|row| drop(row.cells.drain(..margin)));

        let numeric: Vec<&Row> = rows.iter().filter(|row| has_number(&row.cells)).collect();
        let frequency = |width: &usize| (numeric.iter().filter(|row| row.cells.len() == *width).count(), *width);
        let width = numeric.iter().map(|row| row.cells.len()).max_by_key(frequency);
        let usual = width.ok_or_else(|| no_numbers(&rows))?;
        let width = headed_width(&rows, separator, margin).map_or(usual, |headed| headed.max(usual));
        let full = || numeric.iter().filter(|row| row.cells.len() == usual && !row.cells[0].is_empty());
        let has_index = match names {
            Some(names) => matches!(names, Names::Index | Names::Both),
            None => 2 * full().filter(|row| is_word(row.cells[0])).count() > full().count(),
        };

        let is_prose = |row: &Row| {
            let is_title = row.cells.len() != usual && row.cells.first().is_some_and(|cell| is_word(cell));
            is_title && !(has_index && is_data(&row.cells)) || is_all_words(&row.cells)
        };
        let prose = match names {
            None => rows.iter().take_while(|row| is_prose(row)).count(),
            Some(_) => rows.iter().take_while(|row| row.cells.len() + 1 < width && is_prose(row)).count(),
        };
        let fits = |row: &Row| (width - 1..=width).contains(&row.cells.len());
        let (header, start) = match names {
            Some(Names::Header | Names::Both) => (rows.get(prose), prose + 1),
            Some(Names::None | Names::Index) => (None, prose),
            None => match rows[..prose].iter().rev().filter(|row| fits(row)).max_by_key(|row| row.cells.len()) {
                Some(row) if row.cells.len() == width => (Some(row), prose),
                _ if rows.len() > prose + 1 && lacks_corner(&rows[prose], width, has_index) => {
                    (Some(&rows[prose]), prose + 1)
                }
                row => (row, prose),
            },
        };
        let body = rows.get(start..).filter(|body| !body.is_empty()).ok_or_else(|| no_numbers(&rows))?;
        Ok(Self {
            separator,
            skipped: body[0].line.number - 1,
            margin,
            has_index,
            width: margin + width,
            title: rows[..prose]
                .iter()
                .map(|row| row.line.number)
                .find(|&number| header.is_none_or(|row| row.line.number != number)),
            header: header.map(|row| Header::of(row, width)),
            style: Style::of(body, usize::from(has_index)),
        })
    }
}

impl Header {
    fn of(row: &Row, width: usize) -> Self {
        let (corner, rest) = row.cells.split_at(usize::from(row.cells.len() == width));
        let numbers = rest.iter().map(|cell| float(cell)).collect::<Option<Vec<_>>>();
        Self {
            line: row.line.number,
            corner: corner.first().map(|cell| String::from_utf8_lossy(cell).into_owned()),
            numbers: numbers.filter(|numbers| !numbers.is_empty()),
        }
    }
}

impl Style {
    fn of(body: &[Row], first: usize) -> Self {
        let mut rest = body[1..].iter().flat_map(|row| row.cells.iter().skip(1)).peekable();
        Self {
            first_row_is_digits: body[0].cells.iter().skip(first).all(|cell| is_digits(cell)),
            first_column_is_digits: body.iter().all(|row| row.cells.first().is_some_and(|cell| is_digits(cell))),
            first_column_is_quoted: body
                .iter()
                .all(|row| row.line.text.starts_with(b"\"") && !row.line.text.trim_ascii_end().ends_with(b"\"")),
            rest_is_floats: rest.peek().is_some() && rest.all(|cell| !is_digits(cell)),
        }
    }
}

/// The header's width, if the first row has a cell under each name. Then an empty last column is not overlooked.
fn headed_width(rows: &[Row], separator: Separator, margin: usize) -> Option<usize> {
    let first = rows.iter().position(|row| has_number(&row.cells))?;
    let names = rows[..first].last()?.cells.len();
    (separator.split(rows[first].line.text).count() == margin + names).then_some(names)
}

/// The separator under which most lines look like data; among equals, the one that finds most numbers.
fn separator(sample: &[Line]) -> Separator {
    // Between tabs, a space belongs to a cell and an empty cell is a missing value.
    let has_tabs = 2 * sample.iter().filter(|line| line.text.trim_ascii().contains(&b'\t')).count() > sample.len();
    let score = |separator: &Separator| {
        sample.iter().fold((0, 0), |(lines, numbers), line| {
            let cells: Vec<&[u8]> = separator.split(line.text).take(SAMPLE_CELLS).collect();
            (lines + usize::from(is_data(&cells)), numbers + cells.iter().filter(|cell| float(cell).is_some()).count())
        })
    };
    let allowed = Separator::ALL.into_iter().filter(|&separator| !(has_tabs && separator == Separator::Spaces));
    allowed.rev().max_by_key(score).unwrap_or(Separator::COMMA)
}

fn has_number(cells: &[&[u8]]) -> bool {
    cells.iter().any(|cell| float(cell).is_some())
}

/// Numbers or gaps, after what may be a name.
fn is_data(cells: &[&[u8]]) -> bool {
    has_number(cells) && cells[1..].iter().all(|cell| cell.is_empty() || float(cell).is_some())
}

/// No numbers, and either a word or no trace of data, as in a line of dashes under a header.
fn is_all_words(cells: &[&[u8]]) -> bool {
    let is_rule = |cell: &&[u8]| cell.len() > 2 && cell.iter().all(|byte| b"-=".contains(byte));
    !has_number(cells) && (cells.iter().any(|cell| is_word(cell)) || cells.iter().all(is_rule))
}

/// Whether a row may be column numbers above an index: its first cell is absent, empty or the only word.
fn lacks_corner(row: &Row, width: usize, has_index: bool) -> bool {
    match row.cells.split_first() {
        Some((corner, rest)) if row.cells.len() == width => {
            (corner.is_empty() || is_word(corner) && !has_index) && rest.iter().all(|cell| float(cell).is_some())
        }
        _ => row.cells.len() + 1 == width && row.cells.iter().all(|cell| is_digits(cell)),
    }
}

fn no_numbers(rows: &[Row]) -> Error {
    match rows.last() {
        Some(row) => row
            .line
            .cell_error(0, format_args!("{} is not a row of numbers", super::excerpt(row.line.text.trim_ascii()))),
        None => Error::input("the file holds no numbers: it is empty, or all comments"),
    }
}
