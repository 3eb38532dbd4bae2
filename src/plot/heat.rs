//! Heat maps, stored as one character for each cell so that a matrix stays small in a report.

use std::collections::BTreeMap;

use plotters::style::RGBColor;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The number of shades, written as the digits of this base.
pub(super) const SHADES: u32 = 24;
/// An exact zero, drawn white so that it differs from every small value.
const ZERO: char = '.';
/// A value that is not finite, drawn grey.
const MISSING: char = '?';
/// The most cells on a side of a matrix's picture.
const MOST_CELLS: usize = 250;
/// Viridis, from light to dark. Its lightness falls steadily, so it reads in grey too.
const STOPS: [[u8; 3]; 5] = [[253, 231, 37], [94, 201, 98], [33, 145, 140], [59, 82, 139], [68, 1, 84]];

/// How values become shades.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Shading {
    /// The text beside the colour bar.
    pub label: String,
    /// Whether shades follow the logarithm of the values.
    pub log: bool,
    /// The values of the lightest and the darkest shade. By default, the extremes of the non-zero values.
    pub range: Option<[f64; 2]>,
}

/// A grid of shaded cells.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Heat {
    /// How values became shades.
    pub shading: Shading,
    /// From the top. A cell is a shade as a digit in base 24, `.` for zero, or `?` for no value.
    pub rows: Vec<String>,
    /// Text to print in the cells, row by row; about five characters fit a cell of a 6-column map.
    pub texts: Vec<String>,
}

impl Heat {
    /// `values` holds the cells row by row, from the top.
    pub fn new(values: &[f64], columns: usize, mut shading: Shading) -> Self {
        let log = shading.log;
        let position = |x: f64| if log { x.ln() } else { x };
        let shaded = || values.iter().copied().filter(|&x| x != 0.0 && position(x).is_finite());
        let extremes = [shaded().reduce(f64::min).unwrap_or(1.0), shaded().reduce(f64::max).unwrap_or(1.0)];
        let [low, high] = shading.range.get_or_insert(extremes).map(position);
        let cell = |&x: &f64| match x {
            0.0 => ZERO,
            _ if !position(x).is_finite() => MISSING,
            _ => {
                let share = if high > low { (position(x) - low) / (high - low) } else { 1.0 };
                char::from_digit(((share * f64::from(SHADES)) as u32).min(SHADES - 1), SHADES).unwrap_or(MISSING)
            }
        };
        let rows = values.chunks(columns.max(1)).map(|row| row.iter().map(cell).collect()).collect();
        Self { shading, rows, texts: Vec::new() }
    }

    /// The same map, with these texts in its cells.
    pub fn with_texts(self, texts: impl IntoIterator<Item = String>) -> Self {
        Self { texts: texts.into_iter().collect(), ..self }
    }

    pub(super) fn of_matrix(shape: [usize; 2], entries: impl Iterator<Item = (usize, usize, f64)>) -> Self {
        let cells = shape.map(|length| length.clamp(1, MOST_CELLS));
        let cell_of = |axis: usize, at: usize| at * cells[axis] / shape[axis];
        let [heights, widths] = [0, 1].map(|axis| {
            let mut spans = vec![0.0; cells[axis]];
            (0..shape[axis]).for_each(|at| spans[cell_of(axis, at)] += 1.0);
            spans
        });
        let mut means = vec![0.0; cells[0] * cells[1]];
        for (i, j, value) in entries {
            let (row, column) = (cell_of(0, i), cell_of(1, j));
            means[row * cells[1] + column] += value / (heights[row] * widths[column]);
        }
        let label = if shape.iter().any(|&length| length > MOST_CELLS) { "mean entry" } else { "entry" };
        Self::new(&means, cells[1], Shading { label: label.into(), ..Shading::default() })
    }

    /// The numbers of columns and of rows.
    pub(super) fn size(&self) -> [usize; 2] {
        [self.rows.first().map_or(0, String::len).max(1), self.rows.len().max(1)]
    }

    pub(super) fn has_zero(&self) -> bool {
        self.rows.iter().any(|row| row.contains(ZERO))
    }

    /// Whether text on this cell should be light.
    pub(super) fn is_dark(&self, row: usize, column: usize) -> bool {
        let cell = self.rows.get(row).and_then(|row| row.chars().nth(column));
        cell.and_then(|cell| cell.to_digit(SHADES)).is_some_and(|shade| shade > SHADES / 2)
    }

    /// One SVG path for each shade, in units of cells. A rectangle for each cell would be ten times as long.
    pub(super) fn paths(&self) -> String {
        let mut strokes: BTreeMap<u8, String> = BTreeMap::new();
        for (y, row) in self.rows.iter().enumerate() {
            let mut x = 0;
            for run in row.as_bytes().chunk_by(|a, b| a == b) {
                if char::from(run[0]) != ZERO {
                    strokes.entry(run[0]).or_default().push_str(&format!("M{x} {y}.5h{}", run.len()));
                }
                x += run.len();
            }
        }
        let path = |(cell, strokes): (u8, String)| {
            let RGBColor(r, g, b) = char::from(cell).to_digit(SHADES).map_or(RGBColor(200, 200, 200), colour);
            format!("<path stroke=\"#{r:02x}{g:02x}{b:02x}\" d=\"{strokes}\"/>\n")
        };
        strokes.into_iter().map(path).collect()
    }
}

pub(super) fn colour(shade: u32) -> RGBColor {
    let along = f64::from(shade) / f64::from(SHADES - 1) * (STOPS.len() - 1) as f64;
    let stop = (along as usize).min(STOPS.len() - 2);
    let mix = |channel: usize| {
        let (from, to) = (f64::from(STOPS[stop][channel]), f64::from(STOPS[stop + 1][channel]));
        (from + (to - from) * (along - stop as f64)).round() as u8
    };
    RGBColor(mix(0), mix(1), mix(2))
}
