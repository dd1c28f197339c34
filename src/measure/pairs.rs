//! Timing two sides in alternation, so that the machine's drift falls on both alike.

use crate::Rng;
use crate::stats::{FEWEST_PAIRS, Ratio};
use crate::units::Nanos;
use anyhow::Result;
use std::time::{Duration, Instant};

const MOST_ROUNDS: usize = 256;
/// The rounds that an interval needs may take this many budgets.
const OVERDRAFT: u32 = 4;
/// A tie whose interval reaches further from 1 may hide a gap that is worth knowing.
const VAGUE_TIE: f64 = 0.04;
const MOST_SPELLS: u32 = 3;

/// Each side's times in one bout, round by round.
pub type Series = [Vec<Nanos>; 2];

/// The least budget with which `alternate` can be expected to reach an interval.
pub fn least_budget(round: Nanos) -> Duration {
    round.duration() * FEWEST_PAIRS as u32 / (OVERDRAFT - 1)
}

/// Calls `time(side, bout)` round after round, until the ratios settle or the budget is spent.
pub fn alternate(
    bouts: usize,
    budget: Duration,
    seed: u64,
    time: impl FnMut(usize, usize) -> Result<Nanos>,
) -> Result<Vec<Series>> {
    alternate_within(bouts, budget, budget * OVERDRAFT, seed, time)
}

/// Like `alternate`, but a vague tie, such as a burst of noise leaves, gets further spells of rounds.
pub fn alternate_until_clear(
    bouts: usize,
    budget: Duration,
    seed: u64,
    mut time: impl FnMut(usize, usize) -> Result<Nanos>,
) -> Result<Vec<Series>> {
    let start = Instant::now();
    let is_vague = |[first, second]: &Series| {
        Ratio::of_pairs(first, second).is_some_and(|ratio| ratio.is_tie() && ratio.reach() > VAGUE_TIE)
    };
    let mut series = vec![Series::default(); bouts];
    for spell in 0..MOST_SPELLS {
        let more = alternate(bouts, budget, seed + u64::from(spell), &mut time)?;
        for (times, more) in series.iter_mut().flatten().zip(more.into_iter().flatten()) {
            times.extend(more);
        }
        if start.elapsed() > budget * MOST_SPELLS || !series.iter().any(is_vague) {
            break;
        }
    }
    Ok(series)
}

/// No round starts after `limit`, even if there are too few for an interval.
pub fn alternate_within(
    bouts: usize,
    budget: Duration,
    limit: Duration,
    seed: u64,
    mut time: impl FnMut(usize, usize) -> Result<Nanos>,
) -> Result<Vec<Series>> {
    let (start, mut rng) = (Instant::now(), Rng::new(seed));
    let mut series = vec![Series::default(); bouts];
    let mut opener = vec![0; bouts];
    for round in 1..=MOST_ROUNDS {
        for (bout, times) in series.iter_mut().enumerate() {
            // Random, so that no periodic noise can lock on, yet even over every two rounds.
            opener[bout] = if round % 2 == 1 { rng.below(2) } else { 1 - opener[bout] };
            for side in [opener[bout], 1 - opener[bout]] {
                times[side].push(time(side, bout)?);
            }
        }
        let allowed = if round < FEWEST_PAIRS { limit } else { budget };
        // Looking only now and then keeps a lucky streak from ending the duel.
        let settled =
            |[first, second]: &Series| Ratio::of_pairs(first, second).is_some_and(Ratio::is_settled);
        if start.elapsed() > allowed || round.is_power_of_two() && series.iter().all(settled) {
            break;
        }
    }
    Ok(series)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drift_and_the_cost_of_going_first_favour_neither_side() {
        let (mut calls, mut noise) = (0, Rng::new(1));
        let series = alternate(1, Duration::MAX / 8, 0, |_, _| {
            calls += 1;
            let cold = if calls % 2 == 1 { 1.03 } else { 1.0 };
            Ok(Nanos(f64::from(1000 + calls + noise.range(0..=40)) * cold))
        });
        let [first, second] = &series.unwrap()[0];
        assert!(Ratio::of_pairs(first, second).unwrap().is_tie());
    }

    #[test]
    fn a_gap_that_a_burst_of_noise_hid_is_found_in_the_next_spell() {
        let noisy_at_first = || {
            let (mut calls, mut noise) = (0, Rng::new(1));
            move |side: usize, _| {
                calls += 1;
                let spread = if calls <= 2 * MOST_ROUNDS { 3000 } else { 20 };
                Ok(Nanos(f64::from(1000 + noise.range(0..=spread)) * [1.0, 1.05][side]))
            }
        };
        let ratio = |series: Vec<Series>| Ratio::of_pairs(&series[0][1], &series[0][0]).unwrap();
        let budget = Duration::MAX / 8;
        assert!(ratio(alternate(1, budget, 0, noisy_at_first()).unwrap()).is_tie());
        assert!(ratio(alternate_until_clear(1, budget, 0, noisy_at_first()).unwrap()).is_above_one());
    }

    #[test]
    fn a_clear_gap_ends_the_duel_early() {
        let series = alternate(2, Duration::MAX / 8, 0, |side, _| Ok(Nanos([100.0, 300.0][side]))).unwrap();
        assert_eq!(series[1], [vec![Nanos(100.0); FEWEST_PAIRS], vec![Nanos(300.0); FEWEST_PAIRS]]);
    }
}
