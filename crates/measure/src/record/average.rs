//! Averages. Each is None for no values.

use super::sort_by;
use crate::record::CollectVec;

pub fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut sorted = values.into_iter().collect_vec();
    sort_by(&mut sorted, |&value| value);
    Some((sorted.get(sorted.len() / 2)? + sorted[(sorted.len() - 1) / 2]) / 2.0)
}

pub fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (count, sum) = values.into_iter().fold((0.0, 0.0), |(count, sum), value| (count + 1.0, sum + value));
    (count > 0.0).then(|| sum / count)
}

pub fn geometric_mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    mean(values.into_iter().map(f64::ln)).map(f64::exp)
}

/// The standard deviation that the median absolute deviation implies. Outliers do not move it.
pub fn robust_deviation(values: &[f64]) -> Option<f64> {
    let centre = median(values.iter().copied())?;
    Some(1.4826 * median(values.iter().map(|value| (value - centre).abs()))?)
}
