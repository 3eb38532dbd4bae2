//! Drawing a plot. Lengths are CSS pixels, and a plot is narrow enough to stay legible on a phone.

use std::ops::Range;

use minijinja::HtmlEscape;
use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::axis::short;
use super::heat::{self, Heat, SHADES};
use super::{Plot, Style};
use crate::{Error, Result};

/// plotters rounds to whole units, so it draws this many to a pixel.
const ZOOM: i32 = 4;
const WIDTH: i32 = 380;
/// More plots than this stand two in a row, so that the figure fits a page.
const PLOTS_IN_ONE_ROW: usize = 3;
const LINE_HEIGHT: i32 = 18;
const COLOUR_BAR_HEIGHT: i32 = 40;
/// The palette of Okabe and Ito, without its yellow.
const PALETTE: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(0, 0, 0),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];
const INK: RGBColor = RGBColor(30, 34, 40);
const GRID: RGBColor = RGBColor(226, 229, 233);
const BAND: RGBAColor = RGBAColor(86, 180, 233, 0.25);

type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn<T = ()> = std::result::Result<T, DrawingAreaErrorKind<std::io::Error>>;
type Pixel = (i32, i32);

/// A legend's entry, at its offset from the legend's corner. It is a band's unless it has a style and a colour.
struct Entry<'a> {
    name: &'a str,
    look: Option<(Style, usize)>,
    at: Pixel,
}

impl Plot {
    /// A whole SVG document, which can also stand inside HTML. All its text is escaped.
    pub fn svg(&self) -> Result<String> {
        let legend = self.legend();
        let [chart_height, legend_top, height] = self.bottoms();
        let (full_width, full_height) = (WIDTH * ZOOM, height * ZOOM);

        let mut drawing = String::new();
        let draw = |canvas: Canvas| -> Drawn<_> {
            let frame = self.draw_chart(&canvas, chart_height)?;
            if let Some(heat) = &self.heat {
                draw_cell_texts(&canvas, heat, &frame)?;
                draw_colour_bar(&canvas, heat, chart_height)?;
            }
            legend.iter().try_for_each(|entry| entry.draw(&canvas, legend_top))?;
            canvas.present().map(|()| frame)
        };
        let canvas = SVGBackend::with_string(&mut drawing, (full_width as u32, full_height as u32)).into_drawing_area();
        let (across, down) = draw(canvas).map_err(|error| Error::Unfinished(format!("cannot draw a plot: {error}")))?;

        // The cells go under plotters' drawing, whose own opening tag is replaced.
        let cells = self.heat.as_ref().map_or(String::new(), |heat| {
            let [columns, rows] = heat.size();
            let (x, y) = (across.len() as f64 / columns as f64, down.len() as f64 / rows as f64);
            let transform = format!("translate({} {}) scale({x:.5} {y:.5})", across.start, down.start);
            format!("<g transform=\"{transform}\" shape-rendering=\"crispEdges\">\n{}</g>\n", heat.paths())
        });
        Ok(format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" \
             viewBox=\"0 0 {full_width} {full_height}\" role=\"img\" aria-label=\"{}\" stroke-linejoin=\"round\">\n\
             <rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{cells}{}",
            HtmlEscape(&self.title),
            drawing.split_once('\n').map_or("", |(_, body)| body),
        ))
    }

    /// One SVG document with these plots in rows.
    pub fn svg_of_all(plots: &[Self]) -> Result<String> {
        let columns = if plots.len() <= PLOTS_IN_ONE_ROW { plots.len().max(1) } else { 2 };
        let mut body = String::new();
        let mut height = 0;
        for row in plots.chunks(columns) {
            for (plot, column) in row.iter().zip(0..) {
                body += &format!("<g transform=\"translate({} {height})\">\n{}</g>\n", column * WIDTH, plot.svg()?);
            }
            height += row.iter().map(|plot| plot.bottoms()[2]).max().unwrap_or(0);
        }
        let width = columns as i32 * WIDTH;
        Ok(format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\">\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{body}</svg>\n"
        ))
    }

    /// Where the chart ends, where its colour bar ends, and where the legend under them ends.
    fn bottoms(&self) -> [i32; 3] {
        let chart = if self.heat.is_some() { 370 } else { 290 };
        let colour_bar = chart + self.heat.as_ref().map_or(0, |_| COLOUR_BAR_HEIGHT);
        [chart, colour_bar, colour_bar + self.legend().last().map_or(0, |entry| entry.at.1 + LINE_HEIGHT + 4)]
    }

    /// Returns the frame of the axes, in the canvas' units.
    fn draw_chart(&self, canvas: &Canvas, height: i32) -> Drawn<(Range<i32>, Range<i32>)> {
        let points = || self.series.iter().flat_map(|series| &series.points);
        let (x, y) = (self.x.fit(points().map(|point| point[0])), self.y.fit(points().map(|point| point[1])));
        let bold = font(13, INK, HPos::Center).font.style(FontStyle::Bold);
        canvas.draw_text(
            &self.title,
            &TextStyle { font: bold, ..font(13, INK, HPos::Center) },
            zoomed((WIDTH / 2, 13)),
        )?;
        let mut chart = ChartBuilder::on(&canvas.split_vertically(height * ZOOM).0)
            .margin_top(28 * ZOOM)
            .margin_right(18 * ZOOM)
            .margin_left(4 * ZOOM)
            .margin_bottom(4 * ZOOM)
            .x_label_area_size(40 * ZOOM)
            .y_label_area_size(58 * ZOOM)
            .build_cartesian_2d(x.clone(), y.clone())?;
        let mut mesh = chart.configure_mesh();
        if self.heat.is_some() {
            mesh.disable_mesh();
        }
        let text = font(12, INK, HPos::Center);
        mesh.bold_line_style(GRID.stroke_width(ZOOM as u32)).axis_style(INK.stroke_width(ZOOM as u32));
        mesh.set_all_tick_mark_size(3 * ZOOM).label_style(text.clone()).axis_desc_style(text);
        mesh.x_desc(&self.x.label).y_desc(&self.y.label).draw()?;

        let (across, down) = chart.plotting_area().get_pixel_range();
        if self.heat.is_some() {
            canvas.draw(&Rectangle::new([(across.start, down.start), (across.end, down.end)], INK.stroke_width(2)))?;
        }
        for band in &self.bands {
            let [left, right] = band.range.map(|end| chart.backend_coord(&(self.x.position(end), 0.0)).0);
            canvas.draw(&Rectangle::new([(left, down.start), (right.max(left + ZOOM), down.end)], BAND.filled()))?;
        }
        for (index, series) in self.series.iter().enumerate() {
            let place = |point: &[f64; 2]| {
                let at = (self.x.position(point[0]), self.y.position(point[1]));
                let is_inside = [x.share(at.0), y.share(at.1)].iter().all(|share| (-1e-9..=1.0 + 1e-9).contains(share));
                is_inside.then(|| chart.backend_coord(&at))
            };
            let placed: Vec<Option<Pixel>> = series.points.iter().map(place).collect();
            for stretch in placed.split(Option::is_none) {
                let pixels: Vec<Pixel> = stretch.iter().flatten().copied().collect();
                if self.heat.is_some() && series.style != Style::Markers {
                    canvas.draw(&PathElement::new(pixels.clone(), WHITE.stroke_width(4 * ZOOM as u32)))?;
                }
                draw_curve(canvas, &pixels, &pixels, series.style, series.colour.unwrap_or(index))?;
            }
        }
        Ok((across, down))
    }

    /// Entries flow from left to right, and wrap.
    fn legend(&self) -> Vec<Entry<'_>> {
        let series = self.series.iter().enumerate();
        let series = series.map(|(index, series)| (&series.name, Some((series.style, series.colour.unwrap_or(index)))));
        let named = series.chain(self.bands.iter().map(|band| (&band.name, None))).filter(|(name, _)| !name.is_empty());
        let (mut entries, mut next) = (Vec::new(), (0, 0));
        for (name, look) in named {
            let width = 40 + 7 * name.chars().count() as i32;
            let at = if next.0 > 0 && next.0 + width > WIDTH - 10 { (0, next.1 + LINE_HEIGHT) } else { next };
            entries.push(Entry { name, look, at });
            next = (at.0 + width, at.1);
        }
        entries
    }
}

impl Entry<'_> {
    fn draw(&self, canvas: &Canvas, top: i32) -> Drawn {
        let at = |right: i32, down: i32| zoomed((14 + self.at.0 + right, top + LINE_HEIGHT / 2 + self.at.1 + down));
        match self.look {
            Some((style, colour)) => draw_curve(canvas, &[at(0, 0), at(24, 0)], &[at(12, 0)], style, colour)?,
            None => canvas.draw(&Rectangle::new([at(0, -6), at(24, 6)], BAND.filled()))?,
        }
        canvas.draw_text(self.name, &font(12, INK, HPos::Left), at(29, 0))
    }
}

fn draw_curve(canvas: &Canvas, line: &[Pixel], markers: &[Pixel], style: Style, colour: usize) -> Drawn {
    let ink = PALETTE[colour % PALETTE.len()];
    let (pen, size) = (ink.stroke_width(7), 3 * ZOOM);
    match style {
        Style::Line | Style::LineAndMarkers => canvas.draw(&PathElement::new(line, pen))?,
        Style::Dashed => canvas.draw(&DashedPathElement::new(line.to_vec(), 6 * ZOOM, 3 * ZOOM, pen))?,
        Style::Markers => {}
    }
    let marker = |&(x, y): &Pixel| match colour % 4 {
        0 => canvas.draw(&Circle::new((x, y), size, ink.filled())),
        1 => canvas.draw(&Rectangle::new([(x - size, y - size), (x + size, y + size)], ink.filled())),
        2 => canvas.draw(&TriangleMarker::new((x, y), size + ZOOM, ink.filled())),
        _ => canvas.draw(&Cross::new((x, y), size, pen)),
    };
    markers.iter().filter(|_| matches!(style, Style::Markers | Style::LineAndMarkers)).try_for_each(marker)
}

fn draw_cell_texts(canvas: &Canvas, heat: &Heat, (across, down): &(Range<i32>, Range<i32>)) -> Drawn {
    let [columns, rows] = heat.size();
    let centre =
        |span: &Range<i32>, cell: usize, cells: usize| span.start + ((2 * cell + 1) * span.len() / (2 * cells)) as i32;
    heat.texts.iter().enumerate().try_for_each(|(at, text)| {
        let (row, column) = (at / columns, at % columns);
        let style = font(11, if heat.is_dark(row, column) { WHITE } else { BLACK }, HPos::Center);
        canvas.draw_text(text, &style, (centre(across, column, columns), centre(down, row, rows)))
    })
}

fn draw_colour_bar(canvas: &Canvas, heat: &Heat, top: i32) -> Drawn {
    const LEFT: i32 = 98;
    const STEP: i32 = 11;
    let swatch = |left: i32, right: i32| [zoomed((left, top + 2)), zoomed((right, top + 14))];
    let caption = |text: &str, x: i32, side: HPos| canvas.draw_text(text, &font(12, INK, side), zoomed((x, top + 25)));
    for shade in 0..SHADES {
        let left = LEFT + STEP * shade as i32;
        canvas.draw(&Rectangle::new(swatch(left, left + STEP), heat::colour(shade).filled()))?;
    }
    if heat.has_zero() {
        canvas.draw(&Rectangle::new(swatch(62, 84), INK.stroke_width(2)))?;
        caption("0", 73, HPos::Center)?;
    }
    let (right, [low, high]) = (LEFT + STEP * SHADES as i32, heat.shading.range.unwrap_or_default());
    let scale = if heat.shading.log { " (log scale)" } else { "" };
    caption(&short(low), LEFT, HPos::Left)?;
    caption(&format!("{}{scale}", heat.shading.label), (LEFT + right) / 2, HPos::Center)?;
    caption(&short(high), right, HPos::Right)
}

fn zoomed((x, y): Pixel) -> Pixel {
    (x * ZOOM, y * ZOOM)
}

fn font(size: i32, colour: RGBColor, side: HPos) -> TextStyle<'static> {
    // The SVG backend divides every font size by 1.24.
    ("sans-serif", f64::from(size * ZOOM) * 1.24).into_font().color(&colour).pos(Pos::new(side, VPos::Center))
}
