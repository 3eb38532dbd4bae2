//! Plots as serialisable data, and their drawing as SVG in colours that colour-blind readers can tell apart.

mod axis;
mod heat;
mod svg;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use axis::{Axis, short};
pub use heat::{Heat, Shading};

/// One pair of axes, with a heat map, curves, or curves over a heat map. [`Plot::svg`] draws it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Plot {
    /// About 45 characters fit.
    pub title: String,
    /// The horizontal axis.
    pub x: Axis,
    /// The vertical axis.
    pub y: Axis,
    /// A heat map that fills the axes.
    pub heat: Option<Heat>,
    /// The curves and markers.
    pub series: Vec<Series>,
    /// Shaded stretches of the x axis.
    pub bands: Vec<Band>,
}

/// One curve, or one set of markers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Series {
    /// Its entry in the legend; an empty name gets none.
    pub name: String,
    /// How it is drawn.
    pub style: Style,
    /// An index into the palette, which also picks the marker's shape. By default, the series' position.
    pub colour: Option<usize>,
    /// Its points, as `[x, y]`.
    pub points: Vec<[f64; 2]>,
}

/// How a series is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Style {
    /// A solid line.
    Line,
    /// A dashed line.
    Dashed,
    /// A marker at each point.
    Markers,
    /// A solid line with markers.
    LineAndMarkers,
}

/// A shaded stretch of the x axis.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Band {
    /// Its entry in the legend; an empty name gets none.
    pub name: String,
    /// Where it starts and ends.
    pub range: [f64; 2],
}

impl Plot {
    /// A plot of curves.
    pub fn lines(title: impl Into<String>, x: Axis, y: Axis, series: Vec<Series>) -> Self {
        Self { title: title.into(), x, y, series, ..Self::default() }
    }

    /// The heat map fills both axes, with its first row at the top.
    pub fn heat(title: impl Into<String>, x: Axis, y: Axis, heat: Heat) -> Self {
        Self { title: title.into(), x, y, heat: Some(heat), ..Self::default() }
    }

    /// A picture of an n × n matrix, from its non-zero `(row, column, value)`. A large one shows means over blocks.
    pub fn matrix(title: impl Into<String>, n: usize, entries: impl Iterator<Item = (usize, usize, f64)>) -> Self {
        Self::rectangle(title, [n, n], entries)
    }

    /// As [`Self::matrix`], for these numbers of rows and columns.
    pub fn rectangle(
        title: impl Into<String>,
        shape: [usize; 2],
        entries: impl Iterator<Item = (usize, usize, f64)>,
    ) -> Self {
        let [bottom, right] = shape.map(|length| length as f64 - 0.5);
        let (x, y) = (Axis::linear("column").within(-0.5, right), Axis::linear("row").within(bottom, -0.5));
        Self::heat(title, x.whole(), y.whole(), Heat::of_matrix(shape, entries))
    }
}

impl Series {
    /// Leaves out points that are not finite.
    pub fn new(name: impl Into<String>, style: Style, points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        let points = points.into_iter().filter(|point| point.iter().all(|x| x.is_finite())).collect();
        Self { name: name.into(), style, colour: None, points }
    }

    /// The same series in this colour of the palette.
    pub fn coloured(self, colour: usize) -> Self {
        Self { colour: Some(colour), ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_text() {
        let name = "<script>\"&";
        let series = Series::new(name, Style::Line, [[0.0, 1.0], [1.0, 2.0]]);
        let svg = Plot::lines(name, Axis::linear(name), Axis::log(name), vec![series]).svg().unwrap();
        assert!(!svg.contains("<script") && svg.contains("&lt;script&gt;"));
    }

    #[test]
    fn degenerate_data_is_drawn() {
        let cases: [&[[f64; 2]]; 5] = [
            &[],
            &[[1.0, 1.0]],
            &[[0.0, -1.0], [f64::NAN, 1.0]],
            &[[1e-300, 1e300], [1e300, 1e-300]],
            &[[1.0, 1.0], [1.0 + 1e-15, 1.0]],
        ];
        for (points, axis) in cases.into_iter().flat_map(|points| [(points, Axis::log("")), (points, Axis::linear(""))])
        {
            let series = Series::new("", Style::LineAndMarkers, points.iter().copied());
            let svg = Plot::lines("", axis.clone(), axis, vec![series]).svg().unwrap();
            assert!(!svg.contains("NaN") && svg.len() < 20_000, "{points:?}");
        }
        assert!(Plot::matrix("", 1, std::iter::empty()).svg().is_ok());
    }

    #[test]
    fn a_huge_matrix_makes_a_small_picture() {
        let svg = Plot::matrix("", 100_000, (0..100_000).map(|i| (i, i, 1.0))).svg().unwrap();
        assert!(svg.len() < 50_000);
    }
}
