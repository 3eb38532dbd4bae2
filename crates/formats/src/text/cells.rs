//! Splitting a line into cells, and telling what a cell holds.

use memchr::{memchr, memmem};

use super::Line;
use crate::number::Number;

/// How programs write a value that they do not have. These are never taken for names or comments.
const MISSING: [&str; 16] = [
    "na", "n/a", "<na>", "null", "none", "missing", "true", "false", "#n/a", "#div/0!", "#value!", "#ref!", "#name?",
    "#num!", "#null!", "#error!",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    Byte(u8),
    /// Any run of spaces and tabs.
    Spaces,
}

impl Separator {
    pub const COMMA: Self = Self::Byte(b',');
    pub const SEMICOLON: Self = Self::Byte(b';');
    pub const TAB: Self = Self::Byte(b'\t');
    /// In order of preference.
    pub const ALL: [Self; 5] = [Self::COMMA, Self::TAB, Self::SEMICOLON, Self::Byte(b'|'), Self::Spaces];

    /// The cells of a line, without their quotes and the spaces around them.
    #[inline]
    pub fn split(self, text: &[u8]) -> impl Iterator<Item = &[u8]> {
        let mut rest = Some(text);
        std::iter::from_fn(move || {
            let text = rest?;
            let padding = text.iter().take_while(|&&byte| byte.is_ascii_whitespace() && self != Self::Byte(byte));
            let text = &text[padding.count()..];
            let quoted = quoted_length(text);
            let gap = match self {
                Self::Byte(separator) => memchr(separator, &text[quoted..]),
                Self::Spaces if text.is_empty() => return None,
                Self::Spaces => text[quoted..].iter().position(u8::is_ascii_whitespace),
            };
            let end = gap.map_or(text.len(), |gap| quoted + gap);
            rest = text.get(end + 1..);
            let cell = text[..end].trim_ascii_end();
            Some(if quoted > 0 && cell.len() == quoted { cell[1..quoted - 1].trim_ascii() } else { cell })
        })
    }

    /// As [`Self::split`], without the empty cells at the end.
    pub fn cells(self, text: &[u8]) -> Vec<&[u8]> {
        let mut cells: Vec<&[u8]> = self.split(text).collect();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        cells
    }
}

/// The length of the quoted text at the start, inside which a quote is doubled; zero if there is none.
#[inline]
fn quoted_length(text: &[u8]) -> usize {
    let mut length = 0;
    while text.get(length) == Some(&b'"') {
        match memchr(b'"', &text[length + 1..]) {
            Some(gap) => length += gap + 2,
            None => break,
        }
    }
    length
}

/// The line without a comment at its end, unless it is blank, a spreadsheet's empty row or all comment.
pub fn content(line: Line) -> Option<Line> {
    let text = line.text.trim_ascii_start();
    let starts_missing = || {
        MISSING
            .iter()
            .any(|word| text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes())))
    };
    let is_comment = matches!(text, [b'#' | b'%', ..] | [b'/', b'/', ..] | [b'"', b'#', b' ', ..]) && !starts_missing();
    if is_comment || text.iter().all(|byte| b",;|\" \t\r\x1a".contains(byte)) {
        return None;
    }
    let remark = memchr(b'#', line.text).and_then(|_| memmem::find(line.text, b" # "));
    let remark = remark.filter(|&at| !line.text[..at].contains(&b'"'));
    Some(Line { text: &line.text[..remark.unwrap_or(line.text.len())], ..line })
}

/// A number written with a decimal comma, a typographic minus sign or Fortran's exponent letter.
pub fn respelled<T: Number>(cell: &[u8], scratch: &mut Vec<u8>) -> Option<T> {
    let cell = str::from_utf8(cell).ok()?.trim();
    scratch.clear();
    scratch.extend(cell.chars().map(|character| match character {
        ',' => b'.',
        '−' => b'-',
        'D' | 'd' => b'e',
        other => u8::try_from(other).unwrap_or(b'?'),
    }));
    T::parse(scratch).filter(|_| !cell.ends_with(','))
}

pub fn float(cell: &[u8]) -> Option<f64> {
    f64::parse(cell).or_else(|| respelled(cell, &mut Vec::new()))
}

/// Whether a cell reads as a name. A mangled number such as `12%` or `1 000` does not; a date does.
pub fn is_word(cell: &[u8]) -> bool {
    let text = String::from_utf8_lossy(cell);
    let has_letter = text.chars().any(|character| character.is_alphabetic() || character == '_');
    let is_date = text.matches(['-', '/', ':']).count() >= 2 && text.starts_with(|first: char| first.is_ascii_digit());
    (has_letter || is_date) && float(cell).is_none() && !MISSING.iter().any(|word| text.eq_ignore_ascii_case(word))
}

pub fn is_digits(cell: &[u8]) -> bool {
    !cell.is_empty() && cell.iter().all(u8::is_ascii_digit)
}
