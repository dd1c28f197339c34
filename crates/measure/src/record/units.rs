//! Quantities, and how they are shown to people.

use serde::{Deserialize, Serialize};
use std::fmt;
use std::time::Duration;

#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Nanos(pub f64);

impl Nanos {
    /// The time of one of `calls` calls. It is never 0, so that ratios and logarithms exist.
    pub fn per_call(total: Duration, calls: u32) -> Self {
        Self::rounded(total.as_nanos() as f64 / f64::from(calls))
    }

    /// Finer digits are noise, and would double the size of a record.
    pub fn rounded(nanos: f64) -> Self {
        let steps = match nanos {
            ..10.0 => 10_000.0,
            10.0..1000.0 => 100.0,
            _ => 1.0,
        };
        Self(((nanos * steps).round() / steps).max(0.01))
    }

    pub fn duration(self) -> Duration {
        Duration::from_nanos(self.0 as u64)
    }

    pub fn median(times: &[Self]) -> Option<Self> {
        super::average::median(times.iter().map(|time| time.0)).map(Self)
    }
}

impl From<Duration> for Nanos {
    fn from(duration: Duration) -> Self {
        Self::per_call(duration, 1)
    }
}

impl fmt::Display for Nanos {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&scaled(self.0, &[" ns", " µs", " ms", " s"]))
    }
}

/// Shown in powers of 1000.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Bytes(pub u64);

impl Bytes {
    /// A judge's megabyte is 2^20 bytes.
    pub const fn from_judge_megabytes(megabytes: u64) -> Self {
        Self(megabytes << 20)
    }

    pub fn as_judge_limit(self) -> String {
        format!("{} MiB", self.0 >> 20)
    }
}

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&scaled(self.0 as f64, &[" B", " kB", " MB", " GB"]))
    }
}

/// A number of events, such as "12.3 M".
pub fn events(count: u64) -> String {
    scaled(count as f64, &["", " k", " M", " G"])
}

/// "3,000".
pub fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// A ratio, such as "1.25×" or "0.0312×".
pub fn times(ratio: f64) -> String {
    format!("{}×", ratio_digits(ratio))
}

/// Just above 1, three digits would hide the gaps that the lab can tell.
pub fn ratio_digits(ratio: f64) -> String {
    if ratio > 1.0 && ratio < 1.0995 { format!("{ratio:.3}") } else { three_digits(ratio) }
}

pub fn percent(share: f64) -> String {
    if share != 0.0 && share.abs() < 0.001 {
        "under 0.1%".to_owned()
    } else {
        format!("{:.1}%", share * 100.0)
    }
}

pub fn three_digits(value: f64) -> String {
    if value >= 999.5 {
        return grouped(value.round() as u64);
    }
    let decimals = (0..8).find(|&decimals| value * 10f64.powi(decimals) >= 99.95).unwrap_or(0);
    format!("{value:.*}", decimals as usize)
}

fn scaled(mut value: f64, units: &[&str]) -> String {
    let mut unit = 0;
    while value >= 999.5 && unit + 1 < units.len() {
        value /= 1000.0;
        unit += 1;
    }
    let number = if value.fract() == 0.0 { grouped(value as u64) } else { three_digits(value) };
    format!("{number}{}", units[unit])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantities_have_three_digits_and_the_nearest_unit() {
        assert_eq!(Nanos(999_700.0).to_string(), "1.00 ms");
        assert_eq!(Nanos(12_345.0).to_string(), "12.3 µs");
        assert_eq!(Nanos(2e9).to_string(), "2 s");
        assert_eq!(Bytes(0).to_string(), "0 B");
        assert_eq!(events(1_234_567), "1.23 M");
        assert_eq!([times(0.03124), times(9.999), times(1234.4)], ["0.0312×", "10.0×", "1,234×"]);
    }
}
