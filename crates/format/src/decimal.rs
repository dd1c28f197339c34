//! Numbers with a fixed count of digits after the point. They are kept as integers, and so are exact.

use std::fmt;
use std::num::IntErrorKind;

/// `units` of `10^-digits`.
#[derive(Clone, Copy)]
pub struct Decimal {
    pub units: i64,
    pub digits: u32,
}

pub enum Unreadable {
    NoNumber,
    /// Its units do not fit 64 bits.
    TooLong,
}

impl Decimal {
    /// The text may have fewer digits after its point, or no point.
    #[inline]
    pub fn units_of(text: &str, digits: u32) -> Result<i64, Unreadable> {
        let parsed = match digits as usize {
            0 => text.parse(),
            digits => {
                let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
                if fraction.len() > digits || !whole.ends_with(|last: char| last.is_ascii_digit()) {
                    return Err(Unreadable::NoNumber);
                }
                format!("{whole}{fraction:0<digits$}").parse::<i64>()
            }
        };
        parsed.map_err(|error| match error.kind() {
            IntErrorKind::PosOverflow | IntErrorKind::NegOverflow => Unreadable::TooLong,
            _ => Unreadable::NoNumber,
        })
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (sign, units) = (if self.units < 0 { "-" } else { "" }, self.units.unsigned_abs());
        match (10u64.pow(self.digits), self.digits as usize) {
            (_, 0) => write!(out, "{sign}{units}"),
            (one, digits) => write!(out, "{sign}{}.{:0digits$}", units / one, units % one),
        }
    }
}
