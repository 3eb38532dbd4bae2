//! A list of edges in text: `source target [weight]` in each line, where nodes are numbers or words.

use super::cells::{Cell, Separator, float, is_word};
use super::comments::{LineKind, Skipped};
use super::numbers::NumberParser;
use super::sample::{Head, separator_of_words};
use super::{Line, Lines};
use crate::labels::marks_missing;
use crate::notes::excerpt;
use crate::number::Number;
use crate::request::Request;
use crate::table::columns::Headings;
use crate::table::edges::{EdgeColumns, EdgeList};
use crate::table::headings;
use crate::{Direction, Error, Frame, Notes, Result};

/// Where the edges are in a file.
struct Layout {
    separator: Separator,
    width: usize,
    columns: EdgeColumns,
    /// The line after the titles and the header.
    first_line: usize,
    has_header: bool,
    nodes_are_numbers: bool,
}

/// The edges of some consecutive lines.
#[derive(Default)]
struct Edges<T> {
    /// Each node's name, followed by a line feed. One string spares an allocation for each.
    ends: String,
    weights: Vec<T>,
    parser: NumberParser,
    comments: Skipped,
}

pub(crate) fn read<T: Number>(
    mut lines: Lines,
    direction: Direction,
    request: &Request,
    notes: &mut Notes,
) -> Result<Frame<'static, T>> {
    let layout = Layout::of(&Head::of(&lines), request, notes)?;
    let mut list = EdgeList::default();
    let mut parser = NumberParser::default();
    let mut comments = Skipped::default();
    let parse = |line: Line, edges: &mut Edges<T>| layout.parse_line(line, edges);
    lines.parse_after(0, parse, |edges| {
        list.edges.reserve(edges.weights.len())?;
        let mut ends = edges.ends.split('\n');
        for weight in edges.weights {
            list.push([(); 2].map(|()| ends.next().unwrap_or_default()), weight);
        }
        parser.merge(edges.parser);
        comments.merge(edges.comments);
        request.admit_length(list.nodes())
    })?;
    parser.check_marks(layout.separator)?;
    comments.note("comment", notes);
    if request.options.names.is_none() && !layout.nodes_are_numbers && layout.may_start_with_header(&list) {
        return Err(Error::input(
            "the first two names occur nowhere else, so they may be a header or an edge; \
             say which with --names header or --names none",
        ));
    }
    list.finish(direction, request, notes)
}

impl Layout {
    fn of(head: &Head, request: &Request, notes: &mut Notes) -> Result<Self> {
        let lines = head.likely_rows();
        let separator = separator_of_words(&lines, splits_edge);
        let rows: Vec<(usize, Vec<Cell>)> =
            lines.iter().map(|line| (line.number, separator.cells(line.text))).collect();
        let frequency = |width: &usize| (rows.iter().filter(|row| row.1.len() == *width).count(), *width);
        let width = rows.iter().map(|row| row.1.len()).max_by_key(frequency);
        let width = width.ok_or_else(|| Error::input("the file holds no edges: it is empty, or all comments"))?;

        // A short row of words may be an edge that lacks its weight, which is an error and no title.
        let is_title = |cells: &[Cell]| {
            let may_be_edge = cells.len() + 1 == width && cells.len() > 1 || cells.len() == width;
            !may_be_edge && cells.first().is_some_and(|cell| is_word(cell))
        };
        let (titles, rows) = rows.split_at(rows.iter().take_while(|row| is_title(&row.1)).count());
        let mut skipped = Skipped::default();
        titles.iter().for_each(|title| skipped.add(title.0));
        skipped.note("title", notes);

        let given = request.options.names;
        let has_header = given.map_or_else(|| starts_with_header(rows), |names| names.has_header());
        let (header, body) = rows.split_at(usize::from(has_header).min(rows.len()));
        if body.is_empty() {
            return Err(Error::input("the file holds no edges"));
        }
        let names: Option<Vec<String>> = header.first().map(|(line, cells)| {
            notes.facts.push(format!("line {line} was taken as a header of names"));
            // R leaves out the heading of its index.
            let absent = std::iter::repeat_n(String::new(), width.saturating_sub(cells.len()));
            absent.chain(cells.iter().map(Cell::name)).take(width).collect()
        });
        let margin = rows.iter().map(|row| row.1.iter().take_while(|cell| cell.is_empty()).count()).min().unwrap_or(0);
        let has_blank_corner = names.as_ref().is_some_and(|names| names.get(margin).is_some_and(String::is_empty));
        let first = margin + usize::from(given.map_or(has_blank_corner, |names| names.has_index()));
        let columns = EdgeColumns::of(&Headings { names: names.as_deref(), first: first.min(width), width }, request)?;
        let is_number = |cells: &[Cell], end: usize| cells.get(end).is_some_and(|cell| !is_word(cell));
        let nodes_are_numbers = body.iter().all(|row| columns.ends.iter().all(|&end| is_number(&row.1, end)));
        let first_line = header.first().or(titles.last()).map_or(1, |row| row.0 + 1);
        Ok(Self { separator, width, columns, first_line, has_header, nodes_are_numbers })
    }

    fn parse_line<T: Number>(&self, line: Line, edges: &mut Edges<T>) -> Result<()> {
        let is_in_body = line.number >= self.first_line;
        let is_edge = |text| {
            let cells = self.separator.cells(text);
            cells.len() == self.width && self.columns.weight.is_none_or(|column| float(&cells[column]).is_some())
        };
        match LineKind::of(line) {
            LineKind::Row(line) if is_in_body => return self.parse_edge(line, edges),
            LineKind::Marked(line) if is_in_body && !self.nodes_are_numbers && is_edge(line.text) => {
                return self.parse_edge(line, edges);
            }
            LineKind::Blank | LineKind::Row(_) => (),
            LineKind::Comment | LineKind::Marked(_) => edges.comments.add(line.number),
        }
        Ok(())
    }

    fn parse_edge<T: Number>(&self, line: Line, edges: &mut Edges<T>) -> Result<()> {
        let cells = self.separator.cells(line.text);
        if let Some(extra) = cells.get(self.width) {
            let cause = format!("lies outside the table, whose other rows end at column {}", self.width);
            return Err(line.cell_error(self.width, format_args!("{} {cause}", excerpt(&**extra))));
        }
        let cell = |column: usize| cells.get(column).ok_or_else(|| line.cell_error(column, "the cell is missing"));
        for column in self.columns.ends {
            let name = line.label(cell(column)?)?;
            if name.is_empty() || self.nodes_are_numbers && marks_missing(&name) {
                let cause = if name.is_empty() { "the cell is empty" } else { "the other nodes are numbers" };
                return Err(line.cell_error(column, format_args!("{} names no node; {cause}", excerpt(&name))));
            }
            edges.ends.push_str(&name);
            edges.ends.push('\n');
        }
        edges.weights.push(match self.columns.weight {
            Some(column) => edges.parser.parse(cell(column)?, line, column, false)?,
            None => T::from_integer(1),
        });
        Ok(())
    }

    /// Without weights, a header of unknown words looks like an edge that touches no other.
    fn may_start_with_header<T>(&self, list: &EdgeList<T>) -> bool {
        let ends = list.edges.rows.iter().zip(&list.edges.columns);
        let is_apart = ends.skip(1).all(|(&source, &target)| source.min(target) > 1);
        self.columns.weight.is_none() && !self.has_header && list.edges.values.len() > 1 && is_apart
    }
}

/// In `a b 1,5` the comma is a decimal mark.
fn splits_edge(separator: Separator, line: &Line) -> bool {
    let has_spaced_weight =
        || Separator::Spaces.split(line.text).nth(2).is_some_and(|cell| cell.contains(&b',') && float(&cell).is_some());
    separator.split(line.text).nth(1).is_some() && !(separator == Separator::COMMA && has_spaced_weight())
}

/// A header has the usual headings, or words above a column of numbers.
fn starts_with_header(rows: &[(usize, Vec<Cell>)]) -> bool {
    let [(_, first), below @ ..] = rows else { return false };
    let has = |test: fn(&str) -> bool| first.iter().any(|cell| test(&cell.name()));
    let holds_numbers = |from_end: usize| {
        below.iter().all(|row| row.1.iter().nth_back(from_end).is_some_and(|cell| float(cell).is_some()))
    };
    let heads_numbers = !below.is_empty() && (0..first.len()).any(holds_numbers);
    let are_words = first.iter().all(|cell| cell.is_empty() || is_word(cell));
    let is_full = below.first().is_none_or(|row| row.1.len() == first.len()) || first.iter().all(|cell| cell.is_quoted);
    let starts_blank = |cells: &[Cell]| cells.first().is_some_and(|cell| cell.is_empty());
    // pandas heads its columns 0, 1, 2 by default, beside a blank corner.
    let has_blank_corner = starts_blank(first) && !below.iter().any(|row| starts_blank(&row.1));
    has(headings::is_source) && has(headings::is_target) || are_words && is_full && heads_numbers || has_blank_corner
}
