//! The six maps of Figure 4, and its comparison with the continuous limit.

use super::Limit;
use super::measure::{ANGLES, Column, ETAS};
use crate::experiments::Figure;
use crate::experiments::scores::{Metric, point};
use crate::plot::{Axis, Heat, Plot, Series, Shading, Style, short};
use crate::spectral::scores::Connections;

/// One scale for all dimensions, so that their maps can be compared.
const FDE_RANGE: [f64; 2] = [1e-5, 0.5];
const NNZ_RANGE: [f64; 2] = [5.0, 500.0];

pub(super) fn figures(columns: &[Column], limits: &[Limit]) -> Vec<Figure> {
    let dimensions = || columns.chunks(ETAS.len()).zip(limits.chunks(ETAS.len()));
    let trials = columns[0].mapped().trials.len();
    let errors = Figure {
        caption: format!(
            "Mean feature detection error (trials: {trials}). Each cell stands for the angle at its centre. A white cell \
             is proved to have no false connection in any of these trials. In the limit of many points, the angles on or \
             above the line have none."
        ),
        plots: dimensions().map(|(columns, limits)| error_map(columns, limits)).collect(),
    };
    let nonzeros = Figure {
        caption: "Mean non-zeros per row, over the same trials.".into(),
        plots: dimensions().map(|(columns, _)| nonzero_map(columns)).collect(),
    };
    let beside = |title, y, measured: fn(&Column) -> f64, predicted: fn(&Limit) -> f64| {
        let mut series = Vec::new();
        for (colour, (columns, limits)) in dimensions().enumerate() {
            let curve = |values: Vec<f64>| ETAS.into_iter().zip(values).map(|(eta, value)| point(eta, value));
            let (ours, limit) = (curve(columns.iter().map(measured).collect()), limits.iter().map(predicted).collect());
            series.push(Series::new("", Style::Dashed, curve(limit)).coloured(colour));
            series.push(Series::new(format!("d = {}", columns[0].dimension), Style::Markers, ours).coloured(colour));
        }
        series.push(Series::new("limit", Style::Dashed, []).coloured(4));
        Plot::lines(title, Axis::log("η").ticked(&ETAS), y, series)
    };
    let (angle, count) = (Axis::linear("critical angle, degrees").within(0.0, 90.0), Axis::log(Metric::Nnz.meaning()));
    let comparison = Figure {
        caption:
            "Means of the samples (markers) beside the continuous limit (dashes). The theorems are about the limit, \
                  and a finite sample may fall on either side of it."
                .into(),
        plots: vec![
            beside("Critical angle and Theorem 3.5", angle, |column| column.critical_angle().mean, |limit| limit.angle),
            beside(
                "Non-zeros at 90° and Theorem 3.8",
                count,
                |column| column.spread(90, |found| found.nnz).mean,
                |limit| limit.nonzeros,
            ),
        ],
    };
    vec![errors, nonzeros, comparison]
}

fn error_map(columns: &[Column], limits: &[Limit]) -> Plot {
    let heat = heat(&means(columns, |found| found.fde), Metric::Fde, FDE_RANGE);
    let mut plot = map("Feature detection error", columns, heat);
    let step = f64::from(ANGLES[1]);
    let boundary = limits.iter().enumerate().map(|(at, limit)| point(at as f64, limit.angle / step));
    plot.series.push(Series::new("Theorem 3.5's least angle", Style::LineAndMarkers, boundary).coloured(4));
    plot
}

fn nonzero_map(columns: &[Column]) -> Plot {
    let means = means(columns, |found| found.nnz);
    map("Non-zeros per row", columns, heat(&means, Metric::Nnz, NNZ_RANGE).with_texts(means.iter().copied().map(short)))
}

/// Row by row, from the widest angle down.
fn means(columns: &[Column], value: fn(Connections) -> f64) -> Vec<f64> {
    let columns: Vec<Column> = columns.iter().map(Column::mapped).collect();
    let row = |&angle: &u32| columns.iter().map(move |column| column.spread(angle, value).mean);
    ANGLES.iter().rev().flat_map(row).collect()
}

fn heat(means: &[f64], metric: Metric, range: [f64; 2]) -> Heat {
    Heat::new(means, ETAS.len(), Shading { label: metric.name().into(), log: true, range: Some(range) })
}

fn map(title: &str, columns: &[Column], heat: Heat) -> Plot {
    let x = Axis::cells("η", ETAS.map(|eta| eta.to_string()));
    let y = Axis::cells("smallest principal angle, degrees", ANGLES.map(|angle| angle.to_string()));
    Plot::heat(format!("{title}, d = {}", columns[0].dimension), x, y, heat)
}
