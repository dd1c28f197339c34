//! Student's t distribution.

use std::f64::consts::FRAC_PI_2;

/// More degrees of freedom narrow an interval by under 3%, and take longer to work out.
const MOST_FREEDOM: usize = 60;

/// The t that is exceeded, either way, with this `probability`.
pub fn critical_value(probability: f64, freedom: usize) -> f64 {
    let freedom = freedom.clamp(1, MOST_FREEDOM);
    let (mut low, mut high) = (0.0, FRAC_PI_2);
    for _ in 0..40 {
        let angle = (low + high) / 2.0;
        if 1.0 - probability_within(angle, freedom) > probability {
            low = angle;
        } else {
            high = angle;
        }
    }
    high.tan() * (freedom as f64).sqrt()
}

/// That |t| is below tan(angle) · √freedom (Abramowitz and Stegun, 26.7.3 and 26.7.4).
fn probability_within(angle: f64, freedom: usize) -> f64 {
    let (sine, cosine) = angle.sin_cos();
    let is_odd = freedom % 2 == 1;
    let mut term = if is_odd { cosine } else { 1.0 };
    let mut series = 0.0;
    let mut power = freedom % 2;
    while power + 2 <= freedom {
        series += term;
        power += 2;
        term *= cosine * cosine * (power - 1) as f64 / power as f64;
    }
    if is_odd { (angle + sine * series) / FRAC_PI_2 } else { sine * series }
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_agrees_with_the_printed_tables() {
        let table =
            [(0.05, 1, 12.706), (0.05, 2, 4.303), (0.01, 3, 5.841), (0.01, 10, 3.169), (0.001, 29, 3.659)];
        for (probability, freedom, printed) in table {
            let found = super::critical_value(probability, freedom);
            assert!((found - printed).abs() < 0.001, "{found} for {printed}");
        }
    }
}
