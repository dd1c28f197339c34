//! A logarithmic axis, and where its ticks go.

/// Maps positive values to coordinates `from` to `to`.
pub struct LogAxis {
    least: f64,
    most: f64,
    pub from: f64,
    pub to: f64,
}

impl LogAxis {
    pub fn around(values: impl IntoIterator<Item = f64>, from: f64, to: f64) -> Self {
        let (least, most) = values
            .into_iter()
            .fold((f64::MAX, 0.0), |(least, most), value| (value.min(least), value.max(most)));
        // Wide enough for a few ticks, even around a single value.
        let margin = (most / least).powf(0.04).max(1.04);
        Self { least: least / margin, most: most * margin, from, to }
    }

    pub fn place(&self, value: f64) -> f64 {
        self.from + (self.to - self.from) * (value / self.least).ln() / (self.most / self.least).ln()
    }

    /// The most round values that lie at least `spacing` apart.
    pub fn ticks(&self, spacing: f64) -> Vec<f64> {
        let powers = |step: usize| (-18..=18).step_by(step).map(|power| 10f64.powi(power));
        let mut choices: Vec<Vec<f64>> = Vec::new();
        for step in [6, 3, 2, 1] {
            choices.push(powers(step).collect());
        }
        for multiples in [&[1.0, 3.0][..], &[1.0, 2.0, 5.0], &[1.0, 1.5, 2.0, 3.0, 5.0, 7.0]] {
            choices.push(powers(1).flat_map(|power| multiples.iter().map(move |one| one * power)).collect());
        }
        // Over a narrow range, even steps do.
        let unit = 10f64.powf((self.most - self.least).log10().floor());
        for step in [5.0, 2.0, 1.0, 0.5, 0.25, 0.2].map(|multiple| multiple * unit) {
            choices
                .push((0..50).map(|count| ((self.least / step).floor() + f64::from(count)) * step).collect());
        }
        for ticks in &mut choices {
            ticks.retain(|tick| (self.least..=self.most).contains(tick));
        }
        let has_room = |pair: &[f64]| (self.place(pair[1]) - self.place(pair[0])).abs() >= spacing;
        let fitting = choices.into_iter().filter(|ticks| ticks.windows(2).all(has_room));
        fitting.rev().max_by_key(Vec::len).unwrap_or_default()
    }
}

#[test]
fn every_range_gets_two_ticks_or_more() {
    for least in [0.37, 1.0, 8.3, 2.6e8] {
        for span in [1.0, 1.02, 1.3, 2.0, 4.0, 30.0, 1e3, 1e7] {
            let ticks = LogAxis::around([least, least * span], 0.0, 180.0).ticks(44.0);
            assert!(ticks.len() >= 2, "{least} times {span}: {ticks:?}");
        }
    }
}
