//! Telling a first row whose numbers are all missing or mistyped from the titles and headers that it resembles.

use std::collections::HashSet;

use super::cells::{Cell, Separator, is_missing, is_word};
use super::names::CountRows;
use super::sample::Row;
use crate::request::Request;
use crate::table::headings;
use crate::{Purpose, Result};

/// What people type for a value that they do not have.
const PLACEHOLDERS: &str = "-–—?.∞";

/// A table's first lines, split where the numbers start.
pub struct Opening<'r, 'a> {
    /// The lines above the numbers.
    pub prose: &'r [Row<'a>],
    /// The one that would be the header.
    pub header: Option<&'r Row<'a>>,
    /// It is never empty.
    pub body: &'r [Row<'a>],
    pub separator: Separator,
    /// The cells of a row, without the margin.
    pub width: usize,
    pub margin: usize,
    pub names_are_words: bool,
}

impl Opening<'_, '_> {
    /// How many of the last lines of `prose` are rows. They are then read as rows, which names their bad cell.
    pub fn rows_in_prose(&self, request: &Request, count_rows: CountRows) -> Result<usize> {
        let Some(last) = self.prose.last() else { return Ok(0) };
        // A line that is one cell short may be a title. It is R's header only if the line below has one cell more.
        let is_header = |row: &Row| row.cells.len() == self.width || !self.is_padded(row) && self.is_padded(last);
        let header = self.header.filter(|header| header.line.number < last.line.number && is_header(header));
        let may_be_row = match header {
            Some(header) if self.names_index(last, header) => false,
            Some(header) => {
                let is_row = |row: &&Row| row.line.number > header.line.number && self.has_only_names(row);
                match self.prose.iter().rev().take_while(is_row).count() {
                    0 => self.has_words_for_numbers(last, header),
                    count => return Ok(count),
                }
            }
            None => self.may_be_padded_title(last),
        };
        if !may_be_row {
            return Ok(0);
        }
        // Where the shape is prescribed, it tells whether the table is complete without this line.
        let has_shape = !matches!(request.purpose, Purpose::Points | Purpose::Costs);
        let columns = (0..self.width).filter(|&column| !self.holds_text(column)).count();
        Ok(usize::from(!has_shape || request.fits([count_rows(self.body[0].line.number)? + 1, columns])))
    }

    fn holds_text(&self, column: usize) -> bool {
        let words = self.body.iter().filter(|row| row.cells.get(column).is_some_and(|cell| is_word(cell)));
        2 * words.count() > self.body.len() || column == 0 && self.names_are_words
    }

    /// Whether a line has words only where the rows do, and gaps where they have numbers: `u,,` or `,,setosa`.
    fn has_only_names(&self, row: &Row) -> bool {
        let mut filled = row.cells.iter().enumerate().filter(|(_, cell)| !is_gap(cell)).peekable();
        filled.peek().is_some() && filled.all(|(column, _)| self.holds_text(column))
    }

    /// Whether a line has as many cells as a row, counting the empty ones.
    fn is_padded(&self, row: &Row) -> bool {
        self.separator.split(row.line.text).count() >= self.margin + self.width
    }

    /// With no header above it, `u,,` directly above the rows is either one of them or a spreadsheet's title.
    fn may_be_padded_title(&self, row: &Row) -> bool {
        self.is_padded(row) && row.line.number + 1 == self.body[0].line.number && self.has_only_names(row)
    }

    /// pandas gives the name of the index a line of its own, below a header of several lines.
    fn names_index(&self, row: &Row, header: &Row) -> bool {
        let is_second_header = |above: &Row| {
            above.line.number > header.line.number && above.cells.len() == self.width && !self.has_only_names(above)
        };
        let has_levels =
            self.prose.iter().any(is_second_header) && (header.cells[0].is_empty() || !is_complete(header));
        row.cells.len() == 1 && has_levels
    }

    /// Whether a line such as `Luton,about 5` follows a header that needs no second line, and gives no units.
    fn has_words_for_numbers(&self, row: &Row, header: &Row) -> bool {
        if !self.names_are_words || !row.starts_with_word() || row.line.number != header.line.number + 1 {
            return false;
        }
        let name = row.cells[0].name().to_lowercase();
        let is_bracketed = |cell: &Cell| matches!(**cell, [b'(', .., b')'] | [b'[', .., b']']);
        let gives_units = ["unit", "units"].contains(&name.trim_end_matches(':')) || row.cells.iter().any(is_bracketed);
        // Then the line above is a title that happens to have as many cells, such as `Costs, in euros`.
        let has_spaced_comma = |row: &Row| row.line.text.windows(2).any(|pair| pair == b", ");
        let is_true_header = headings::is_index(&name)
            || header.cells[0].ends_with(b":")
            || self.separator == Separator::COMMA && has_spaced_comma(header) && !has_spaced_comma(row);
        is_complete(header) && !gives_units && !is_true_header
    }
}

fn is_gap(cell: &Cell) -> bool {
    is_missing(cell) || String::from_utf8_lossy(cell).chars().all(|character| PLACEHOLDERS.contains(character))
}

/// Whether each column after the first has a heading of its own.
fn is_complete(header: &Row) -> bool {
    let mut seen = HashSet::new();
    header.cells.iter().skip(1).all(|cell| !cell.is_empty() && seen.insert(&**cell))
}
