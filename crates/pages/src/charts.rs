//! The charts.

use super::axis::LogAxis;
use super::canvas::{Anchor, Canvas, LINE_HEIGHT, Point, WIDTH};
use constlab_measure::record::text::excerpt;
use constlab_measure::record::units::{Bytes, Nanos, events, times};
use constlab_measure::stats::{Ratio, Standing};
use constlab_report::document::Block;

const TOP: f64 = 48.0;
const ROW_HEIGHT: f64 = 20.0;
const AXIS_HEIGHT: f64 = 38.0;
const NAME_WIDTH: f64 = 134.0;
const PLOT_LEFT: f64 = 52.0;
const MOST_NAME_CHARS: usize = 21;
/// Each line has a colour and a dash of its own, from `chart.css`.
const COLOURS: usize = 6;
pub const MOST_LINES: usize = COLOURS * 5;
const LEGEND_COLUMNS: usize = 2;

fn show_time(nanos: f64) -> String {
    Nanos(nanos).to_string()
}

/// Keeps the end, which is where paths differ, and the start, which is where combinations do.
pub fn short(name: &str) -> String {
    const START: usize = 8;
    match name.chars().count().checked_sub(MOST_NAME_CHARS) {
        Some(excess @ 1..) => {
            name.chars().take(START).chain(['…']).chain(name.chars().skip(START + excess + 1)).collect()
        }
        _ => name.to_owned(),
    }
}

/// A canvas with one labelled row for each `(name, figure)`, and the height of each row.
fn rows(title: &str, rows: &[(&str, String)]) -> (Canvas, Vec<f64>, (f64, f64)) {
    let bottom = TOP + ROW_HEIGHT * rows.len() as f64;
    let mut canvas = Canvas::new(title, bottom + AXIS_HEIGHT);
    let heights: Vec<_> = (0..rows.len()).map(|row| TOP + ROW_HEIGHT * (row as f64 + 0.5)).collect();
    for ((name, figure), &y) in rows.iter().zip(&heights) {
        canvas.label("", (NAME_WIDTH - 6.0, y), Anchor::End, &short(name));
        canvas.label("", (WIDTH - 4.0, y), Anchor::End, figure);
    }
    (canvas, heights, (TOP, bottom))
}

fn legend(canvas: &mut Canvas, entries: &[(&str, &str)]) {
    for (index, (class, text)) in entries.iter().enumerate() {
        let x = 10.0 + 100.0 * index as f64;
        canvas.dot(class, (x, 34.0));
        canvas.label("soft", (x + 9.0, 34.0), Anchor::Start, text);
    }
}

pub fn ranking(problem: &str, place: &str, standings: &[Standing<'_>]) -> Block {
    let labels: Vec<_> =
        standings.iter().map(|standing| (standing.name, standing.worst.time.to_string())).collect();
    let (mut canvas, heights, span) = rows(&format!("{problem}: worst-case time {place}"), &labels);
    let values = standings.iter().flat_map(|standing| [standing.worst.time.0, standing.mean.0]);
    let axis = LogAxis::around(values, NAME_WIDTH, WIDTH - 58.0);
    canvas.x_axis(&axis, span, "time (log scale; left is faster)", show_time);
    legend(&mut canvas, &[("c0", "worst case"), ("c0 hollow", "geometric mean")]);
    for (standing, y) in standings.iter().zip(heights) {
        let (mean, worst) = ((axis.place(standing.mean.0), y), (axis.place(standing.worst.time.0), y));
        canvas.line("grid", &[(NAME_WIDTH, y), mean]);
        canvas.line("c0", &[mean, worst]);
        canvas.dot("c0 hollow", mean);
        canvas.dot("c0", worst);
    }
    canvas.into_block(problem, "ranking")
}

/// Each ratio with its interval. A row's name has a line of its own, so that it can be long.
pub fn ratios(problem: &str, subject: &str, title: &str, rows: &[(String, Ratio)]) -> Block {
    const HEIGHT: f64 = 28.0;
    const MOST_CHARS: usize = 46;
    let bottom = TOP + HEIGHT * rows.len() as f64;
    let mut canvas = Canvas::new(title, bottom + AXIS_HEIGHT);
    let values =
        rows.iter().flat_map(|(_, ratio)| [ratio.low(), ratio.high(), Some(ratio.estimate), Some(1.0)]);
    let axis = LogAxis::around(values.flatten(), 20.0, WIDTH - 20.0);
    canvas.x_axis(&axis, (TOP, bottom), "ratio and its 99% interval (log scale)", |ratio| {
        format!("{}×", (ratio * 1e6).round() / 1e6)
    });
    legend(&mut canvas, &[("c0", "faster"), ("c1", "slower"), ("guide", "not shown to differ")]);
    let one = axis.place(1.0);
    canvas.line("guide", &[(one, TOP), (one, bottom)]);
    for (row, (name, ratio)) in rows.iter().enumerate() {
        let top = TOP + HEIGHT * row as f64;
        let y = top + 20.0;
        canvas.label("halo", (4.0, top + 8.0), Anchor::Start, &excerpt(name, MOST_CHARS));
        canvas.label("halo", (WIDTH - 4.0, top + 8.0), Anchor::End, &times(ratio.estimate));
        let colour = ["c1", "c0", "guide"][ratio.winner().unwrap_or(2)];
        canvas.line("grid", &[(one, y), (axis.place(ratio.estimate), y)]);
        if let Some((low, high)) = ratio.interval {
            canvas.line(&format!("{colour} interval"), &[(axis.place(low), y), (axis.place(high), y)]);
        }
        canvas.dot(colour, (axis.place(ratio.estimate), y));
    }
    canvas.into_block(problem, subject)
}

fn legend_height(lines: usize) -> f64 {
    10.0 + 20.0 * lines.min(MOST_LINES).div_ceil(LEGEND_COLUMNS) as f64
}

/// The `index`th line, with its times, and its entry in the legend below an axis at `bottom`.
fn add_line(canvas: &mut Canvas, index: usize, name: &str, bottom: f64, points: &[(Point, String)]) {
    let (column, row) = ((index % LEGEND_COLUMNS) as f64, (index / LEGEND_COLUMNS) as f64);
    let key = (6.0 + 168.0 * column, bottom + AXIS_HEIGHT + 10.0 + 20.0 * row);
    canvas.series(name, &short(name), &format!("c{} d{}", index % COLOURS, index / COLOURS), points, key);
}

/// `series` are `(name, [(n, nanoseconds)])`.
pub fn growth(problem: &str, generator: &str, unit: &str, series: &[(&str, Vec<Point>)]) -> Block {
    let bottom = 330.0;
    let height = bottom + AXIS_HEIGHT + legend_height(series.len());
    let mut canvas = Canvas::new(&format!("{problem}: growth on {generator}"), height);
    let points = || series.iter().flat_map(|(_, points)| points);
    let x = LogAxis::around(points().map(|point| point.0), PLOT_LEFT, WIDTH - 14.0);
    let y = LogAxis::around(points().map(|point| point.1), bottom, TOP);
    canvas.x_axis(&x, (TOP, bottom), "n (log scale)", |n| events(n as u64));
    canvas.y_axis(&y, (PLOT_LEFT, WIDTH - 14.0), &format!("time for one {unit} (log scale)"), show_time);
    for (index, (name, points)) in series.iter().enumerate().take(MOST_LINES) {
        let points: Vec<_> =
            points.iter().map(|&(n, time)| ((x.place(n), y.place(time)), show_time(time))).collect();
        add_line(&mut canvas, index, name, bottom, &points);
    }
    canvas.into_block(problem, "growth")
}

/// `points` are `(name, (bytes, nanoseconds))`.
pub fn time_against_memory(problem: &str, memory: &str, mut points: Vec<(&str, Point)>) -> Block {
    let (bottom, right) = (TOP + (points.len() as f64 * ROW_HEIGHT).max(200.0), WIDTH - NAME_WIDTH - 14.0);
    let mut canvas = Canvas::new(&format!("{problem}: time against memory"), bottom + AXIS_HEIGHT);
    let x = LogAxis::around(points.iter().map(|(_, point)| point.0), PLOT_LEFT, right);
    let y = LogAxis::around(points.iter().map(|(_, point)| point.1), bottom, TOP);
    canvas.x_axis(&x, (TOP, bottom), &format!("{} (log scale)", memory.to_lowercase()), |bytes| {
        Bytes(bytes as u64).to_string()
    });
    canvas.y_axis(&y, (PLOT_LEFT, right), "worst-case time (log scale)", show_time);
    // Names stand in a column, slowest first, each as near its dot's height as the others allow.
    points.sort_by(|one, other| other.1.1.total_cmp(&one.1.1));
    let mut highest_free = TOP;
    for (index, &(name, (bytes, time))) in points.iter().enumerate() {
        let dot = (x.place(bytes), y.place(time));
        let lowest_free = bottom - LINE_HEIGHT * (points.len() - 1 - index) as f64;
        let label_y = dot.1.max(highest_free).min(lowest_free);
        highest_free = label_y + LINE_HEIGHT;
        canvas.line("guide", &[dot, (right, dot.1), (right + 14.0, label_y)]);
        canvas.dot("c0", dot);
        canvas.label("", (right + 17.0, label_y), Anchor::Start, &short(name));
    }
    canvas.into_block(problem, "memory")
}
