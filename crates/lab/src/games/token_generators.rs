//! Inputs for `token`.

use super::Token;
use super::array::{JUDGE_MOST, filled};
use crate::problem::Generator;
use constlab_measure::record::Rng;

pub fn all() -> Vec<Generator<Token>> {
    vec![
        Generator::new("small", "Typical: raises from 0 to 10", small),
        Generator::new("many-small", "Set-up cost: many cases of 10 to 100 cells", small).many_small(),
        Generator::new("zeros", "Most losing states: no raise after the opening", |_, n| in_reach(n, |_| 0)),
        Generator::new("ones", "Most live segments: every raise is 1", |_, n| in_reach(n, |_| 1)),
        Generator::new("bits", "Unpredictable branches: raises of 0 or 1", |rng, n| {
            in_reach(n, |_| rng.range(0..=1))
        }),
        Generator::new(
            "no-zeros",
            "Most filing: raises from 1 to 4, so segments always survive",
            |rng, n| in_reach(n, |_| rng.range(1..=4)),
        ),
        Generator::new("mixed", "Most merges: raises up to 1000, and a zero in every ten", |rng, n| {
            in_reach(n, |_| if rng.one_in(10) { 0 } else { rng.range(0..=1000) })
        }),
        Generator::new(
            "scales",
            "Unpredictable cuts: small raises among huge ones, and few zeros",
            |rng, n| {
                in_reach(n, |_| {
                    if rng.one_in(3) {
                        rng.log_uniform(JUDGE_MOST)
                    } else {
                        rng.log_uniform(16) - u32::from(rng.one_in(50))
                    }
                })
            },
        ),
        Generator::new(
            "ramps",
            "Repeated cuts: ragged ramps trim every segment again and again",
            |rng, n| {
                in_reach(
                    n,
                    |i| if rng.below(10) < 3 { JUDGE_MOST } else { i as u32 % 16 / 2 + rng.range(0..=4) },
                )
            },
        ),
        Generator::new("bursts", "Longest segments: huge raises, and a zero on every 64th cell", |_, n| {
            in_reach(n, |i| if i % 64 == 0 { 0 } else { JUDGE_MOST })
        }),
    ]
}

fn small(rng: &mut Rng, n: usize) -> Vec<u32> {
    filled(n, |_| rng.range(0..=10))
}

/// Cell 4 gets the largest raise that does not win outright. That puts every strength in play, so
/// skipping unreachable states gains nothing. The first raises let play pass it by, so that the
/// answer still depends on the rest.
fn in_reach(n: usize, mut raise: impl FnMut(usize) -> u32) -> Vec<u32> {
    filled(n, |i| match i {
        0 => 1,
        1 | 2 => 0,
        3 => n.saturating_sub(5) as u32,
        _ => raise(i),
    })
}
