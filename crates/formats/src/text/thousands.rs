//! Noticing points that group thousands, as in `1.844;520`, which would otherwise be read as decimal marks.

use super::cells::{Separator, float, is_digits};
use super::comments::LineKind;
use super::{Line, Lines};
use crate::Result;
use crate::notes::excerpt;

/// Nearly every table of decimals shows itself to be one within this many lines, which spares a pass over the file.
const FIRST_LINES: usize = 64;
/// Smaller whole numbers are common among decimals, as on a diagonal.
const LEAST_TELLING_WHOLE: f64 = 10.0;
/// A whole number this many times a dotted one is out of scale with it, unless the point groups thousands.
const OUT_OF_SCALE: f64 = 10.0;

/// Where the numbers of a file are.
pub struct NumberCells<'a> {
    pub separator: Separator,
    /// They begin after this line.
    pub skipped: usize,
    /// In rising order.
    pub columns: &'a [usize],
    /// All columns measure the same thing, as those of a matrix do and the coordinates of points need not.
    pub are_one_quantity: bool,
}

/// What some lines show.
#[derive(Default)]
struct Signs {
    /// A point that cannot group thousands. A file has one decimal mark, so this settles it.
    has_decimal_point: bool,
    quantities: Vec<Quantity>,
}

/// The numbers that measure one thing.
#[derive(Clone, Default)]
struct Quantity {
    /// The line, column and text of the first number such as `1.844`.
    first_dotted: Option<(usize, usize, String)>,
    /// The least of those, read as a decimal.
    least_dotted: Option<f64>,
    /// One of those ends in 0. A program that writes 520 for 520.000 would not write 3.420 for 3.42.
    has_final_zero: bool,
    /// Of the numbers that are only digits.
    largest_whole: f64,
}

impl NumberCells<'_> {
    /// Fails if the points in the numbers look as if they group thousands.
    pub fn check_points(&self, lines: &mut Lines) -> Result<()> {
        lines.rewind()?;
        let mut all = Signs::default();
        let first_lines = lines.head_lines().skip(self.skipped).take(FIRST_LINES);
        first_lines.for_each(|line| self.observe(line, &mut all));
        if all.has_decimal_point {
            return Ok(());
        }
        let observe = |line: Line, signs: &mut Signs| {
            self.observe(line, signs);
            Ok(())
        };
        lines.parse_after(self.skipped, observe, |signs| {
            all.merge(signs);
            Ok(())
        })?;
        let doubtful = all.quantities.iter().find(|quantity| !all.has_decimal_point && quantity.looks_grouped());
        let Some(Quantity { first_dotted: Some((line, column, text)), largest_whole, .. }) = doubtful else {
            return Ok(());
        };
        Err(Line::numbered(*line).cell_error(
            *column,
            format_args!(
                "beside whole numbers such as {largest_whole}, the point in {} may be a decimal mark or may group \
                 thousands; save the numbers without thousands separators, or if it is a decimal mark, write this \
                 one as {text}0",
                excerpt(text)
            ),
        ))
    }

    fn observe(&self, line: Line, signs: &mut Signs) {
        let Some(line) = LineKind::of(line).row().filter(|_| !signs.has_decimal_point) else { return };
        signs.quantities.resize(if self.are_one_quantity { 1 } else { self.columns.len() }, Quantity::default());
        for (column, cell) in self.separator.split(line.text).enumerate() {
            let Ok(position) = self.columns.binary_search(&column) else { continue };
            let quantity = &mut signs.quantities[if self.are_one_quantity { 0 } else { position }];
            let unsigned = cell.strip_prefix("−".as_bytes()).or(cell.strip_prefix(b"-")).unwrap_or(&cell);
            let Some(size) = float(unsigned) else { continue };
            if is_digits(unsigned) {
                quantity.largest_whole = quantity.largest_whole.max(size);
            } else if may_group_thousands(unsigned) {
                quantity.first_dotted.get_or_insert_with(|| (line.number, column, cell.name()));
                quantity.least_dotted = Some(quantity.least_dotted.map_or(size, |least| least.min(size)));
                quantity.has_final_zero |= unsigned.ends_with(b"0");
            } else if unsigned.contains(&b'.') {
                signs.has_decimal_point = true;
                return;
            }
        }
    }
}

impl Signs {
    fn merge(&mut self, later: Self) {
        self.has_decimal_point |= later.has_decimal_point;
        self.quantities.resize(self.quantities.len().max(later.quantities.len()), Quantity::default());
        for (own, later) in self.quantities.iter_mut().zip(later.quantities) {
            own.first_dotted = own.first_dotted.take().or(later.first_dotted);
            own.least_dotted = own.least_dotted.into_iter().chain(later.least_dotted).reduce(f64::min);
            own.has_final_zero |= later.has_final_zero;
            own.largest_whole = own.largest_whole.max(later.largest_whole);
        }
    }
}

impl Quantity {
    fn looks_grouped(&self) -> bool {
        // A writer that groups thousands leaves no number from 1000 on without a point.
        let has_telling_whole = (LEAST_TELLING_WHOLE..1000.0).contains(&self.largest_whole);
        let is_unlike_decimals = |least: f64| self.has_final_zero || self.largest_whole > OUT_OF_SCALE * least;
        has_telling_whole && self.least_dotted.is_some_and(is_unlike_decimals)
    }
}

/// One to three digits that do not start with 0, a point, and three digits.
fn may_group_thousands(unsigned: &[u8]) -> bool {
    matches!(unsigned, [b'1'..=b'9', more @ .., b'.', a, b, c]
        if more.len() <= 2 && more.iter().chain([a, b, c]).all(u8::is_ascii_digit))
}
