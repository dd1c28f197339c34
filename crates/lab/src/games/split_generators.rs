//! Inputs for `split`. They use integers only: `powf` may differ between platforms.

use super::Split;
use super::array::{JUDGE_MOST, filled};
use crate::problem::Generator;
use constlab_measure::record::Rng;

pub fn all() -> Vec<Generator<Split>> {
    vec![
        Generator::new("uniform", "Typical: values uniform up to 10⁹", uniform),
        Generator::new("many-small", "Set-up cost: many cases of about ten values", uniform).many_small(),
        Generator::new("equal", "Ties, and most losing states: one value throughout", |_, n| vec![7; n]),
        Generator::new("rising", "Longest deques: 1, 2, 3 and so on", |_, n| filled(n, |i| i as u32 + 1)),
        Generator::new("falling", "Longest deques, mirrored: n down to 1", |_, n| {
            filled(n, |i| (n - i) as u32)
        }),
        Generator::new("sawtooth", "Most pops at once: long gentle climbs, each ending in a drop", |_, n| {
            filled(n, |i| JUDGE_MOST / 2 + (i % (4 * n.isqrt())) as u32)
        }),
        Generator::new("log-uniform", "Unpredictable branches: every scale is as likely", |rng, n| {
            filled(n, |_| rng.log_uniform(JUDGE_MOST))
        }),
        Generator::new(
            "doubling-saw",
            "Crowded buckets: values double, and start again every 30",
            |rng, n| filled(n, |i| (1 << (i % 30)) + rng.range(0..=1)),
        ),
        Generator::new("exponential", "Skewed sums: values grow steadily from 1 to 10⁹", |rng, n| {
            filled(n, |i| power_of_two(29 * i as u64, n as u64) + rng.range(0..=1))
        }),
        Generator::new(
            "outliers",
            "Crowded buckets with most losing states: small values, and giants at the end",
            |rng, n| {
                filled(n, |i| if n - i <= 3 { JUDGE_MOST >> (6 * (n - i - 1)) } else { rng.range(1..=5) })
            },
        ),
    ]
}

fn uniform(rng: &mut Rng, n: usize) -> Vec<u32> {
    filled(n, |_| rng.range(1..=JUDGE_MOST))
}

/// 2^(numerator / denominator), drawn straight between whole powers.
fn power_of_two(numerator: u64, denominator: u64) -> u32 {
    let whole = 1 << (numerator / denominator);
    (whole + whole * (numerator % denominator) / denominator) as u32
}
