//! Telling comments from rows, and keeping count of what was skipped.

use memchr::{memchr, memmem};

use super::Line;
use super::cells::starts_with_error;
use crate::Notes;
use crate::notes::counted;

pub enum LineKind<'a> {
    /// Empty, or a spreadsheet's empty row.
    Blank,
    Comment,
    /// A comment sign with no space after it. `#rain,1,2` is a row of a table of names, and `#todo` is a comment.
    Marked(Line<'a>),
    /// Without any comment at its end.
    Row(Line<'a>),
}

impl<'a> LineKind<'a> {
    #[inline]
    pub fn of(line: Line<'a>) -> Self {
        let text = line.text.trim_ascii_start();
        match text {
            [b'#' | b'%'] | [b'#' | b'%', b' ' | b'\r' | b'#' | b'%', ..] => Self::Comment,
            [b'/', b'/', ..] | [b'"', b'#', b' ', ..] => Self::Comment,
            [b'#' | b'%', ..] if !starts_with_error(text) => Self::Marked(line),
            _ if text.iter().all(|byte| b",;|\" \t\r\x1a".contains(byte)) => Self::Blank,
            _ => {
                let remark = memchr(b'#', line.text).and_then(|_| memmem::find(line.text, b" # "));
                let remark = remark.filter(|&at| !line.text[..at].contains(&b'"'));
                Self::Row(Line { text: &line.text[..remark.unwrap_or(line.text.len())], ..line })
            }
        }
    }

    /// The line, if it is certain to be a row.
    pub fn row(self) -> Option<Line<'a>> {
        if let Self::Row(line) = self { Some(line) } else { None }
    }
}

/// Whether a blank line has separators or quotes. pandas writes a row of missing values so.
pub fn has_empty_cells(line: Line) -> bool {
    line.text.iter().any(|byte| b",;|\"\t".contains(byte))
}

/// A comment without its sign.
pub fn uncommented(text: &[u8]) -> &[u8] {
    &text[text.iter().take_while(|byte| b"#%/ ".contains(byte)).count()..]
}

/// Lines that were skipped for one reason.
#[derive(Clone, Copy, Default)]
pub struct Skipped {
    count: usize,
    first: Option<usize>,
}

impl Skipped {
    pub fn add(&mut self, line: usize) {
        self.merge(Self { count: 1, first: Some(line) });
    }

    pub fn merge(&mut self, later: Self) {
        self.count += later.count;
        self.first = self.first.or(later.first);
    }

    /// `noun` is what each line was taken for.
    pub fn note(self, noun: &str, notes: &mut Notes) {
        notes.facts.extend(self.first.map(|first| match self.count {
            1 => format!("line {first} was skipped as a {noun}"),
            count => format!("{} were skipped, the first in line {first}", counted(count, noun)),
        }));
    }
}
