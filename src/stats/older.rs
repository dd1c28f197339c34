//! Ratios in a record of format 1, which has no rounds.
//!
//! Its times are the medians that it always had. Only the pairs that it timed again in alternation
//! have an interval, which covers both that measurement and the times as they are shown.

use super::Ratio;
use crate::record::units::Nanos;
use crate::record::{Board, Cell, Duel};

const MISS_CHANCE: f64 = 0.01;

pub fn ratio(board: &Board, over: &Cell, under: &Cell, estimate: f64) -> Ratio {
    let paired = board.duels.iter().find_map(|duel| {
        let (overs, unders) = (times_in(duel, over)?, times_in(duel, under)?);
        sign_test(overs.iter().zip(unders).map(|(over, under)| over.0 / under.0).collect())
    });
    Ratio::within(estimate, paired.map(|(low, high)| (low.min(estimate), high.max(estimate))))
}

fn times_in<'a>(duel: &'a Duel, cell: &Cell) -> Option<&'a [Nanos]> {
    let bout = duel.bouts.iter().find(|bout| bout.input == cell.input)?;
    let sides = [(&duel.first, &bout.first), (&duel.second, &bout.second)];
    sides.into_iter().find(|(name, _)| **name == cell.contender).map(|(_, times)| &times[..])
}

/// The interval of the median: each ratio falls below it as a fair coin falls. None for under 8.
fn sign_test(mut ratios: Vec<f64>) -> Option<(f64, f64)> {
    ratios.sort_by(f64::total_cmp);
    let n = ratios.len();
    let (mut log_chance, mut tail, mut outside) = (-(n as f64) * 2f64.ln(), 0.0, 0);
    loop {
        tail += log_chance.exp();
        if 2.0 * tail > MISS_CHANCE {
            return Some((*ratios.get(usize::checked_sub(outside, 1)?)?, ratios[n - outside]));
        }
        outside += 1;
        log_chance += ((n + 1 - outside) as f64 / outside as f64).ln();
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn interval_ends_are_the_sign_tests_order_statistics() {
        let ends = |n: u32| super::sign_test((1..=n).map(f64::from).collect());
        assert_eq!([ends(0), ends(7)], [None, None]);
        assert_eq!([ends(8), ends(20), ends(100)], [Some((1.0, 8.0)), Some((4.0, 17.0)), Some((37.0, 64.0))]);
    }
}
