//! Lines, dots, labels and logarithmic axes. Colours are CSS classes (the Okabe-Ito palette, which
//! is safe for colour-blind readers), so that one file serves light and dark.

use super::axis::LogAxis;
use constlab_measure::record::text::printable;
use constlab_report::document::{Block, Chart};
use maud::{Markup, PreEscaped, html};

/// Narrow, so that the labels stay readable on a phone.
pub const WIDTH: f64 = 344.0;
pub const LINE_HEIGHT: f64 = 13.0;
/// The size at which a chart shows where there is room.
const ZOOM: f64 = 1.3;

const TICK_LABEL_WIDTH: f64 = 44.0;

pub type Point = (f64, f64);

#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

/// Each layer is drawn over the one before.
pub struct Canvas {
    title: String,
    pub height: f64,
    lines: Vec<Markup>,
    dots: Vec<Markup>,
    labels: Vec<Markup>,
    series: Vec<Markup>,
}

fn tenths(coordinate: f64) -> f64 {
    (coordinate * 10.0).round() / 10.0
}

fn line(class: &str, points: &[Point]) -> Markup {
    let points: Vec<_> = points.iter().map(|&(x, y)| format!("{},{}", tenths(x), tenths(y))).collect();
    html! { polyline class=(class) points=(points.join(" ")) {} }
}

fn label(class: &str, (x, y): Point, anchor: Anchor, text: &str) -> Markup {
    let anchor = match anchor {
        Anchor::Start => "start",
        Anchor::Middle => "middle",
        Anchor::End => "end",
    };
    html! { text class=(class) x=(tenths(x)) y=(tenths(y)) dy=".35em" text-anchor=(anchor) { (printable(text)) } }
}

impl Canvas {
    pub fn new(title: &str, height: f64) -> Self {
        Self {
            title: printable(title),
            height,
            lines: Vec::new(),
            dots: Vec::new(),
            labels: vec![label("title", (4.0, 12.0), Anchor::Start, title)],
            series: Vec::new(),
        }
    }

    pub fn line(&mut self, class: &str, points: &[Point]) {
        self.lines.push(line(class, points));
    }

    /// A line that a reader can pick out, which then shows its values. `key` is where its entry in
    /// the legend starts.
    pub fn series(
        &mut self,
        name: &str,
        short_name: &str,
        class: &str,
        points: &[(Point, String)],
        key: Point,
    ) {
        let places: Vec<_> = points.iter().map(|point| point.0).collect();
        // Neighbours go on opposite sides of the line, to keep clear of each other.
        let value = |(index, ((x, y), text)): (usize, &(Point, String))| match index % 2 {
            0 if *x < WIDTH - 50.0 => label("value", (x + 3.0, y + 9.0), Anchor::Start, text),
            _ => label("value", (x - 3.0, y - 9.0), Anchor::End, text),
        };
        self.series.push(html! {
            g.series data-name=(printable(name)) {
                (line("reach", &places))
                (line(&format!("trace {class}"), &places))
                (line(class, &[key, (key.0 + 26.0, key.1)]))
                (label("", (key.0 + 32.0, key.1), Anchor::Start, short_name))
                g { @for point in points.iter().enumerate() { (value(point)) } }
            }
        });
    }

    pub fn dot(&mut self, class: &str, (x, y): Point) {
        self.dots.push(html! { circle class=(class) cx=(tenths(x)) cy=(tenths(y)) r="3.5" {} });
    }

    pub fn label(&mut self, class: &str, place: Point, anchor: Anchor, text: &str) {
        self.labels.push(label(class, place, anchor, text));
    }

    /// Grid lines from `top` to `bottom`, with tick labels and the title below.
    pub fn x_axis(
        &mut self,
        axis: &LogAxis,
        (top, bottom): (f64, f64),
        title: &str,
        show: fn(f64) -> String,
    ) {
        for tick in axis.ticks(TICK_LABEL_WIDTH) {
            let x = axis.place(tick);
            self.line("grid", &[(x, top), (x, bottom)]);
            self.label("soft", (x, bottom + 10.0), Anchor::Middle, &show(tick));
        }
        self.label("soft", ((axis.from + axis.to) / 2.0, bottom + 26.0), Anchor::Middle, title);
    }

    /// Grid lines from `left` to `right`, with tick labels before them and the title above.
    pub fn y_axis(
        &mut self,
        axis: &LogAxis,
        (left, right): (f64, f64),
        title: &str,
        show: fn(f64) -> String,
    ) {
        for tick in axis.ticks(2.0 * LINE_HEIGHT) {
            let y = axis.place(tick);
            self.line("grid", &[(left, y), (right, y)]);
            self.label("soft", (left - 5.0, y), Anchor::End, &show(tick));
        }
        self.label("soft", (4.0, axis.to - 14.0), Anchor::Start, title);
    }

    /// The file is named for `problem` and `subject`, in characters that are safe in a path.
    pub fn into_block(self, problem: &str, subject: &str) -> Block {
        let stem: String = problem
            .chars()
            .take(64)
            .map(|character| if character.is_ascii_alphanumeric() { character } else { '-' })
            .collect();
        let svg = html! {
            svg.constlab-chart xmlns="http://www.w3.org/2000/svg" role="img"
                viewBox={ "0 0 " (WIDTH) " " (self.height) }
                width=(tenths(WIDTH * ZOOM)) height=(tenths(self.height * ZOOM))
            {
                title { (self.title) }
                style { (PreEscaped(include_str!("chart.css"))) }
                rect width=(WIDTH) height=(self.height) {}
                @for part in [&self.lines, &self.dots, &self.labels, &self.series].into_iter().flatten() {
                    "\n" (part)
                }
            }
        };
        let file = format!("{stem}-{subject}.svg");
        Block::Chart(Chart { file, title: self.title, svg: svg.into_string() + "\n", is_wide: false })
    }
}
