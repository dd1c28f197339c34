//! How the time that is left is shared among the heats.

use super::goal::Stake;
use super::plan::Rounds;
use crate::record::{CollectVec, sort_by};
use std::time::Duration;

/// What a heat asks of the budget: so many more rounds, each at this cost.
pub struct Claim {
    pub rounds: Rounds,
    pub cost: Duration,
    /// How many ratios rest on it, and at least 1.
    pub ratios: usize,
    pub stake: Stake,
}

/// The rounds that each heat gets: what the answers and the leaders require, then what the rest do, and then
/// what is wanted. Only what is required gets the `overtime`, which is the last part of the time `left`.
pub fn share_budget(claims: &[Claim], left: Duration, overtime: Duration) -> Vec<usize> {
    let mut shares = Shares { claims, granted: vec![0; claims.len()], spare: left };
    shares.fill_up_to(|claim| if claim.stake == Stake::Place { 0 } else { claim.rounds.required });
    shares.fill_up_to(|claim| claim.rounds.required);
    shares.spare = shares.spare.saturating_sub(overtime);
    shares.fill_up_to(|claim| claim.rounds.wanted);
    shares.granted
}

struct Shares<'c> {
    claims: &'c [Claim],
    granted: Vec<usize>,
    spare: Duration,
}

impl Shares<'_> {
    /// Where the rounds do not all fit, a heat's time grows with the root of what it lacks, which gives the
    /// least variance in all (Neyman, 1934).
    fn fill_up_to(&mut self, goal: fn(&Claim) -> usize) {
        let claims = self.claims;
        let missing = claims.iter().zip(&self.granted).map(|(claim, has)| goal(claim) - has).collect_vec();
        let lack = |heat: usize| claims[heat].cost.as_secs_f64() * missing[heat] as f64;
        let weight = |heat: usize| (lack(heat) * claims[heat].ratios as f64).sqrt();
        // Those who need less than their share go first, and leave the rest to the others.
        let mut order = (0..claims.len()).filter(|&heat| lack(heat) > 0.0).collect_vec();
        sort_by(&mut order, |&heat| lack(heat) / weight(heat));
        for (place, &heat) in order.iter().enumerate() {
            let waiting: f64 = order[place..].iter().map(|&heat| weight(heat)).sum();
            let share = self.spare.mul_f64(weight(heat) / waiting);
            let rounds = (share.div_duration_f64(claims[heat].cost) as usize).min(missing[heat]);
            self.granted[heat] += rounds;
            self.spare = self.spare.saturating_sub(claims[heat].cost * rounds as u32);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_required_comes_first_and_alone_gets_the_overtime() {
        let claim = |stake, required, wanted| Claim {
            rounds: Rounds { required, wanted },
            cost: Duration::from_secs(1),
            ratios: 1,
            stake,
        };
        let claims = [claim(Stake::Answer, 36, 36), claim(Stake::Order, 9, 409), claim(Stake::Place, 8, 108)];
        let shared =
            |left, overtime| share_budget(&claims, Duration::from_secs(left), Duration::from_secs(overtime));
        assert_eq!(shared(19, 0), [13, 6, 0]);
        assert_eq!(shared(50, 0), [36, 9, 5]);
        assert_eq!(shared(84, 0), [36, 30, 18]);
        assert_eq!(shared(84, 40), [36, 9, 8]);
    }
}
