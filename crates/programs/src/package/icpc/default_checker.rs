//! The arguments of the format's default checker.

use crate::words::Leniency;
use anyhow::{Context, Result, bail};

/// How it compares words, given these arguments.
pub fn leniency(arguments: &[String]) -> Result<Leniency> {
    let mut leniency = Leniency { ignores_ascii_case: true, ..Leniency::default() };
    let mut arguments = arguments.iter();
    while let Some(flag) = arguments.next() {
        let mut tolerance = || {
            let value = arguments.next().and_then(|value| value.parse().ok());
            let value = value.filter(|value| (0.0..f64::INFINITY).contains(value));
            value
                .map(Some)
                .with_context(|| format!("{flag} must be followed by a number that is not negative"))
        };
        match flag.as_str() {
            "case_sensitive" => leniency.ignores_ascii_case = false,
            "space_change_sensitive" => leniency.minds_spacing = true,
            "float_tolerance" => {
                let both = tolerance()?;
                (leniency.absolute_tolerance, leniency.relative_tolerance) = (both, both);
            }
            "float_absolute_tolerance" => leniency.absolute_tolerance = tolerance()?,
            "float_relative_tolerance" => leniency.relative_tolerance = tolerance()?,
            _ => bail!("the default output validator has no argument {flag:?}"),
        }
    }
    Ok(leniency)
}
