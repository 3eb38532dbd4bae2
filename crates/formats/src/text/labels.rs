//! Labels in text: one a line, perhaps under a header and beside an index, or all on one line.

use std::collections::{HashMap, HashSet};

use unicode_normalization::UnicodeNormalization;

use super::cells::{Separator, content, float, is_digits, is_word};
use super::names::INDEX_HEADINGS;
use super::{Line, Lines};
use crate::{Error, Result};

/// At most this many lines of title and header precede the labels.
const MAX_PREAMBLE: usize = 4;
/// A table with more cells than this for each point is not a file of labels.
const MAX_COLUMNS: usize = 64;
/// What a column of labels is usually called.
const HEADINGS: [&str; 8] = ["label", "labels", "class", "cluster", "group", "target", "species", "v1"];

struct Row {
    line: usize,
    cells: Vec<String>,
}

impl Row {
    fn error(&self, cell: usize, cause: impl std::fmt::Display) -> Error {
        Line { number: self.line, text: &[] }.cell_error(cell, cause)
    }
}

/// `heading` picks a column by its header.
pub fn read(lines: Lines, n: usize, heading: Option<&str>, notes: &mut Vec<String>) -> Result<Vec<String>> {
    let separator = separator(&lines, n);
    let mut rows: Vec<Row> = Vec::new();
    let parse = |line: Line, part: &mut Vec<Row>| {
        let Some(line) = content(line) else { return Ok(()) };
        let is_unclosed = memchr::memchr_iter(b'"', line.text).count() % 2 == 1;
        if is_unclosed && separator.split(line.text).any(|cell| cell.starts_with(b"\"")) {
            return Err(line.error("a quote is not closed; a label must be on one line"));
        }
        let word = |cell| str::from_utf8(cell).map(|word| word.trim().replace("\"\"", "\""));
        let cells = separator.cells(line.text).into_iter().map(word).collect::<std::result::Result<_, _>>();
        part.push(Row {
            line: line.number,
            cells: cells.map_err(|_| line.error("the text is not UTF-8; save it so"))?,
        });
        Ok(())
    };
    let mut cells = 0;
    lines.parse_after(0, parse, |part| {
        cells += part.iter().map(|row| row.cells.len()).sum::<usize>();
        rows.extend(part);
        if cells > MAX_COLUMNS * (n + MAX_PREAMBLE) {
            return Err(Error::Input(format!("it holds far more than the labels of {n} points")));
        }
        Ok(())
    })?;

    let (preamble, labels) = match rows.split_last() {
        Some((last, above))
            if last.cells.len() == n && rows.len() < n.min(MAX_PREAMBLE) && above.iter().all(is_header_row) =>
        {
            (above, (0..n).map(|cell| label(last, cell)).collect::<Result<_>>()?)
        }
        Some((only, [])) if n > 1 => return Err(miscount(only.cells.len(), n, "")),
        _ if (n..=n + MAX_PREAMBLE).contains(&rows.len()) => {
            let (preamble, body) = rows.split_at(rows.len() - n);
            let labels = column(preamble, body, heading, notes)?;
            check_preamble(preamble, body, &labels)?;
            (preamble, labels)
        }
        _ => return Err(miscount(rows.len(), n, "")),
    };
    check_spellings(&labels)?;
    notes.extend(preamble.iter().map(|row| format!("line {} was taken as a title or a header of names", row.line)));
    Ok(labels)
}

/// `Cat`, `cat` and `cat.` may be one label typed three ways. Single letters are taken as they are.
fn check_spellings(labels: &[String]) -> Result<()> {
    let (mut seen, mut spellings) = (HashSet::new(), HashMap::new());
    for label in
        labels.iter().filter(|label| seen.insert(*label) && label.chars().nth(1).is_some() && is_word(label.as_bytes()))
    {
        let plain: String = label.trim_end_matches('.').nfkc().flat_map(char::to_lowercase).collect();
        if let Some(other) = spellings.insert(plain, label) {
            return Err(Error::Input(format!(
                "the labels {other:?} and {label:?} differ only in case, a final point or Unicode form; \
                 spell them alike, or rename one"
            )));
        }
    }
    Ok(())
}

fn miscount(found: usize, n: usize, hint: &str) -> Error {
    Error::Input(format!("there are {found} labels for {n} points{hint}"))
}

/// A separator splits most lines. Spaces belong to a label, unless they follow an index or all labels share a line.
fn separator(lines: &Lines, n: usize) -> Separator {
    let sample: Vec<Line> = lines.head_lines().filter_map(content).take(32).collect();
    let splits = |separator: Separator, line: &Line| match separator.split(line.text).take(3).collect::<Vec<_>>()[..] {
        [first, _] if separator == Separator::Spaces => {
            is_digits(first) || line.text.starts_with(b"\"") || sample.len() < n
        }
        [_, _, _] if separator == Separator::Spaces => sample.len() < n.min(MAX_PREAMBLE),
        ref cells => cells.len() > 1,
    };
    let is_common =
        |&separator: &Separator| 2 * sample.iter().filter(|line| splits(separator, line)).count() > sample.len();
    let mut order = Separator::ALL;
    // A comma may be a decimal mark beside a tab or a semicolon.
    order[..3].rotate_left(1);
    order.into_iter().find(is_common).unwrap_or(Separator::TAB)
}

fn is_header_row(row: &Row) -> bool {
    (0..).zip(&row.cells).all(|(k, cell)| is_word(cell.as_bytes()) || *cell == format!("{k}"))
}

fn label(row: &Row, cell: usize) -> Result<String> {
    match row.cells.get(cell).filter(|word| !word.is_empty()) {
        None => Err(row.error(cell, "the cell is empty")),
        Some(word) if word == "NA" || float(word.as_bytes()).is_some_and(f64::is_nan) => {
            Err(row.error(cell, format_args!("{word} marks a missing label")))
        }
        Some(word) => Ok(word.clone()),
    }
}

fn column(preamble: &[Row], body: &[Row], heading: Option<&str>, notes: &mut Vec<String>) -> Result<Vec<String>> {
    let width = body.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let is_used = |cell: &usize| body.iter().any(|row| row.cells.get(*cell).is_some_and(|word| !word.is_empty()));
    let headed = |heading: &str| {
        let header = &preamble.last()?.cells;
        header.iter().position(|cell| cell == heading).map(|at| at + width.saturating_sub(header.len()))
    };
    let labels = |cell| body.iter().map(|row| label(row, cell)).collect::<Result<Vec<_>>>();
    let header = preamble.last().map_or(&[][..], |row| &row.cells);
    let is_among = |names: &[&str], cell: &String| names.contains(&&*cell.to_lowercase());
    let usual: Vec<&String> = header.iter().filter(|cell| is_among(&HEADINGS, cell)).collect();
    let used: Vec<usize> = (0..width).filter(is_used).take(3).collect();
    let has_index_alone =
        header.len() > width && width == 1 || matches!(header, [only] if is_among(&INDEX_HEADINGS[1..4], only));
    let heading = heading.or((usual.len() == 1 && used.len() > 1).then(|| usual[0].as_str()));
    match (heading, &used[..]) {
        (Some(heading), _) => {
            let cell = headed(heading).ok_or_else(|| Error::Input(format!("no column is headed {heading:?}")))?;
            if cell > 0 && (header.len() < width || is_among(&INDEX_HEADINGS, &header[0])) {
                check_index(body, 0)?;
            }
            notes.push(format!("the column headed {heading:?} was taken as the labels"));
            labels(cell)
        }
        (None, &[only]) if has_index_alone && check_index(body, only).is_ok() => {
            Err(body[0].error(only + 1, "the cell is empty, so there is an index but no labels"))
        }
        (None, &[only]) => labels(only),
        (None, &[index, second]) => {
            let words = labels(second)?;
            check_index(body, index)?;
            notes.push(format!("column {} was taken as row names", index + 1));
            Ok(words)
        }
        _ => Err(Error::Input(format!("it has {width} columns; labels are one column, or an index and one column"))),
    }
}

/// Labels are matched to points by position, so an index must not suggest another order.
fn check_index(body: &[Row], cell: usize) -> Result<()> {
    let mut seen = HashSet::new();
    let mut previous = None;
    for row in body {
        let name = row.cells.get(cell).filter(|name| !name.is_empty());
        let name =
            name.ok_or_else(|| row.error(cell, "the cell is empty; if this line is a header, a label is missing"))?;
        if !seen.insert(name) {
            return Err(row.error(cell, "this column repeats, so it is no index; keep only the column of labels"));
        }
        let number = name.parse::<u64>().ok();
        if number.is_some() && number < previous {
            return Err(row.error(cell, "the index is out of order; sort by it, or remove it to match by position"));
        }
        previous = number;
    }
    Ok(())
}

/// The count says which lines are not labels. They must look it, and the first label must not look like a header.
fn check_preamble(preamble: &[Row], body: &[Row], labels: &[String]) -> Result<()> {
    let n = labels.len();
    let are_numbers = |labels: &[String]| labels.iter().all(|label| float(label.as_bytes()).is_some());
    let heads = |name: &String, labels: &[String]| !labels.contains(name) && (is_word(name.as_bytes()) || name == "0");
    let is_header = |row: &Row| match &row.cells[..] {
        [corner, ..] if corner.is_empty() => true,
        cells if cells.len() > 2 => is_header_row(row),
        [_] if body[0].cells.len() > 1 => true,
        [corner, _] if is_digits(body[0].cells[0].as_bytes()) => is_word(corner.as_bytes()),
        cells => cells.last().is_some_and(|name| heads(name, labels)),
    };
    if !preamble.iter().all(is_header) {
        let hint = if preamble.len() == 1 { "; if the first is a header, make it a word or remove it" } else { "" };
        return Err(miscount(n + preamble.len(), n, hint));
    }
    let (first, rest) = (&labels[0], &labels[1..]);
    let is_heading =
        HEADINGS.contains(&&*first.to_lowercase()) || n > 2 && is_word(first.as_bytes()) && are_numbers(rest);
    if is_heading && heads(first, rest) {
        return Err(miscount(n - 1, n, &format!(", below the header in line {}", body[0].line)));
    }
    Ok(())
}
