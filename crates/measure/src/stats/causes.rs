//! Which measured differences go with a gap in time. No price is put on an instruction or a miss.

use super::{HeadToHead, Measure};
use crate::record::CollectVec;

/// Counts that are closer than this do not differ to speak of.
const LEAST_DIFFERENCE: f64 = 1.02;
/// Simulated misses and sampled system time are rough, so a cause must differ by this.
const CLEAR_DIFFERENCE: f64 = 1.5;
/// Instructions and system time are a cause if they come to this share of the gap.
const SHARE_OF_THE_GAP: f64 = 0.25;
/// Misses that are rarer than one in so many instructions are too few to mention.
const INSTRUCTIONS_A_MISS: [(Measure, f64); 3] =
    [(Measure::FirstLevelMisses, 200.0), (Measure::LastLevelMisses, 2000.0), (Measure::BranchMisses, 200.0)];

/// What the figures say of the winner's lead.
#[derive(Debug, PartialEq)]
pub enum Explanation {
    /// It runs fewer instructions, and each takes it no less time.
    InstructionsAlone,
    /// It has clearly less of these. With none, nothing that was measured explains the gap.
    PointsTo(Vec<Measure>),
}

impl HeadToHead<'_> {
    /// The winner's figure and the loser's.
    fn winner_first(&self, measure: Measure) -> Option<(f64, f64)> {
        let (winner, figures) = (self.winner()?, self.figures(measure));
        figures[winner].zip(figures[1 - winner])
    }

    fn frequent_misses(&self) -> impl Iterator<Item = Measure> {
        let instructions = self.winner_first(Measure::Instructions).map_or(f64::INFINITY, |both| both.1);
        let is_frequent = move |&(measure, spacing): &(Measure, f64)| {
            self.winner_first(measure).is_some_and(|(own, other)| own.max(other) * spacing >= instructions)
        };
        INSTRUCTIONS_A_MISS.into_iter().filter(is_frequent).map(|entry| entry.0)
    }

    /// The counts of which the winner has clearly less, each as its own and the loser's.
    pub fn savings(&self) -> Vec<(Measure, f64, f64)> {
        let saving = |measure| {
            let (own, other) = self.winner_first(measure)?;
            (other > LEAST_DIFFERENCE * own).then_some((measure, own, other))
        };
        [Measure::Instructions].into_iter().chain(self.frequent_misses()).filter_map(saving).collect_vec()
    }

    /// None without a winner, or if nothing was counted or found. Cache misses are evidence only if they were
    /// counted with `warm_caches`, and no count is if it was of other code than was timed.
    pub fn explanation(&self, warm_caches: bool) -> Option<Explanation> {
        let winner = self.winner()?;
        let (won, lost) = (self.sides[winner].time.0, self.sides[1 - winner].time.0);
        let is_clear =
            |measure| self.winner_first(measure).filter(|(own, other)| *other > CLEAR_DIFFERENCE * own);
        let is_timed_code = self.is_counted_at_its_size()
            && self
                .counted
                .iter()
                .flat_map(|counted| counted.sides)
                .all(|side| !side.cell.is_counted_on_another_path());
        let instructions = self.winner_first(Measure::Instructions).filter(|_| is_timed_code);
        let mut causes = Vec::new();
        if let Some((own, other)) = instructions {
            let (saving, gap) = ((other / own).ln(), (lost / won).ln());
            if other > LEAST_DIFFERENCE * own && saving >= SHARE_OF_THE_GAP * gap {
                causes.push(Measure::Instructions);
            }
            if !causes.is_empty()
                && saving >= gap - self.time.interval.map_or(0.0, |_| self.time.half_width())
            {
                return Some(Explanation::InstructionsAlone);
            }
            let is_evidence = |&measure: &Measure| warm_caches || measure == Measure::BranchMisses;
            causes.extend(self.frequent_misses().filter(is_evidence).filter(|&one| is_clear(one).is_some()));
        }
        let system = is_clear(Measure::SystemTime)
            .filter(|(own, other)| other - own >= SHARE_OF_THE_GAP * (lost - won));
        causes.extend(system.map(|_| Measure::SystemTime));
        (instructions.is_some() || !causes.is_empty()).then_some(Explanation::PointsTo(causes))
    }
}
