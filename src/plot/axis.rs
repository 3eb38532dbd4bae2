//! An axis: its range, its ticks and the numbers on them.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use plotters::coord::types::RangedCoordf64;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const MOST_TICKS: usize = 7;

/// One axis of a plot.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Axis {
    /// The text beside it.
    pub label: String,
    /// Whether its scale is logarithmic.
    pub log: bool,
    /// From left to right, or from bottom to top; it may decrease. By default it fits the data.
    pub range: Option<[f64; 2]>,
    /// Positions with their text. By default, round numbers.
    pub ticks: Vec<(f64, String)>,
}

impl Axis {
    /// A linear axis that fits its data.
    pub fn linear(label: impl Into<String>) -> Self {
        Self { label: label.into(), ..Self::default() }
    }

    /// Points that are not positive are left out.
    pub fn log(label: impl Into<String>) -> Self {
        Self { log: true, ..Self::linear(label) }
    }

    /// Named cells at 0, 1, 2, … from the left or from the bottom: the columns or rows of a heat map.
    pub fn cells(label: impl Into<String>, names: impl IntoIterator<Item = String>) -> Self {
        let ticks: Vec<_> = names.into_iter().enumerate().map(|(at, name)| (at as f64, name)).collect();
        Self { range: Some([-0.5, ticks.len() as f64 - 0.5]), ticks, ..Self::linear(label) }
    }

    /// The same axis over this range, which may decrease.
    pub fn within(self, start: f64, end: f64) -> Self {
        Self { range: Some([start, end]), ..self }
    }

    /// Ticks at these values alone, written without an exponent.
    pub fn ticked(self, values: &[f64]) -> Self {
        Self { ticks: values.iter().map(|&value| (value, value.to_string())).collect(), ..self }
    }

    /// Keeps only the ticks at whole numbers. Set the range first.
    pub fn whole(self) -> Self {
        let ticks = self.fit(std::iter::empty()).ticks.into_iter().filter(|(at, _)| at.fract() == 0.0).collect();
        Self { ticks, ..self }
    }

    /// Where a value lies, in units in which the axis is linear.
    pub(super) fn position(&self, value: f64) -> f64 {
        if self.log { value.log10() } else { value }
    }

    pub(super) fn fit(&self, values: impl Iterator<Item = f64>) -> Scale {
        let given = self.range.map(|range| range.map(|value| self.position(value)));
        let ends = given.filter(|[start, end]| is_wide(*start, *end)).unwrap_or_else(|| {
            let positions = values.map(|value| self.position(value)).filter(|position| position.is_finite());
            let [low, high] =
                positions.map(|x| [x, x]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or([0.0; 2]);
            let pad = if is_wide(low, high) { 0.04 * (high - low) } else { (0.1 * low.abs()).max(0.5) };
            [low - pad, high + pad]
        });
        let (low, high) = (ends[0].min(ends[1]), ends[0].max(ends[1]));
        let ticks = if self.ticks.is_empty() { self.round_ticks(low, high) } else { self.ticks.clone() };
        let placed = ticks.into_iter().map(|(value, text)| (self.position(value), text));
        Scale { ends, ticks: placed.filter(|(position, _)| (low..=high).contains(position)).collect() }
    }

    fn round_ticks(&self, low: f64, high: f64) -> Vec<(f64, String)> {
        let evenly = |low: f64, high: f64| RangedCoordf64::from(low..high).key_points(MOST_TICKS);
        let decades = low.floor() as i32..=high.ceil() as i32;
        let values: Vec<f64> = match high - low {
            _ if !self.log => evenly(low, high),
            ..0.7 => evenly(10f64.powf(low), 10f64.powf(high)),
            ..2.3 => decades.flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(power))).collect(),
            span => decades.step_by((span as usize).div_ceil(MOST_TICKS)).map(|power| 10f64.powi(power)).collect(),
        };
        values.into_iter().map(|value| (value, rounded(value, 8))).collect()
    }
}

/// Whether ticks between two positions can be told apart.
fn is_wide(start: f64, end: f64) -> bool {
    let width = (end - start).abs();
    width.is_finite() && width > 1e-6 * start.abs().max(end.abs()).max(1e-290)
}

/// A number to three significant digits, without trailing zeros.
pub fn short(x: f64) -> String {
    rounded(x, 3)
}

fn rounded(x: f64, digits: usize) -> String {
    let x: f64 = format!("{x:.*e}", digits - 1).parse().unwrap_or(x);
    if x == 0.0 || (1e-3..1e6).contains(&x.abs()) { (x + 0.0).to_string() } else { format!("{x:e}") }
}

/// A fitted axis, in positions.
#[derive(Clone)]
pub(super) struct Scale {
    ends: [f64; 2],
    ticks: Vec<(f64, String)>,
}

impl Scale {
    /// 0 at the axis' start and 1 at its end.
    pub(super) fn share(&self, position: f64) -> f64 {
        (position - self.ends[0]) / (self.ends[1] - self.ends[0])
    }
}

impl Ranged for Scale {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, position: &f64, (start, end): (i32, i32)) -> i32 {
        start + (self.share(*position).clamp(0.0, 1.0) * f64::from(end - start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        self.ticks.iter().filter(|_| !hint.weight().allow_light_points()).map(|tick| tick.0).collect()
    }

    fn range(&self) -> Range<f64> {
        self.ends[0]..self.ends[1]
    }
}

impl ValueFormatter<f64> for Scale {
    fn format_ext(&self, position: &f64) -> String {
        self.ticks.iter().find(|tick| tick.0 == *position).map(|tick| tick.1.clone()).unwrap_or_default()
    }
}
