//! Finds out whether turns slow a contender, by setting its time in turns against its time alone.

use super::{Entry, Rounds};
use crate::record::units::Nanos;
use crate::record::{CollectVec, sort_by};
use anyhow::Result;
use std::time::Duration;

/// What turns may cost a contender whose time is read against a limit.
const MOST_SLOWDOWN_UNDER_A_LIMIT: f64 = 1.06;
/// Any other time is only read against its rivals', which mostly pay alike.
const MOST_SLOWDOWN: f64 = 1.12;
/// More than one, since a slow run alone would hide any cost.
const VOTES_TO_CLEAR: usize = 2;
/// More still: where noise hides what turns cost, they are worth the most.
const VOTES_TO_REFUSE: usize = 4;

/// A contender on its slowest input, with its latest time in turns.
struct Trial<'r> {
    entry: Entry<'r>,
    in_turns: Nanos,
    votes: Votes,
}

/// Each comparison of a run in turns with a run alone is a vote.
struct Votes {
    most_slowdown: f64,
    unchanged: usize,
    slowed: usize,
}

impl Votes {
    fn new(most_slowdown: f64) -> Self {
        Self { most_slowdown, unchanged: 0, slowed: 0 }
    }

    fn add(&mut self, in_turns: Nanos, alone: Nanos) {
        if in_turns.0 > alone.0 * self.most_slowdown { self.slowed += 1 } else { self.unchanged += 1 }
    }

    /// None while it takes more.
    fn is_slowed(&self) -> Option<bool> {
        let is_slowed = self.slowed >= VOTES_TO_REFUSE;
        (is_slowed || self.unchanged >= VOTES_TO_CLEAR).then_some(is_slowed)
    }
}

impl<'r> Trial<'r> {
    /// The run that checked it was a run alone, and gives the first vote.
    fn new(entry: Entry<'r>, in_turns: Nanos) -> Self {
        let has_a_limit = entry.contender.has_a_time_limit();
        let mut votes = Votes::new(if has_a_limit { MOST_SLOWDOWN_UNDER_A_LIMIT } else { MOST_SLOWDOWN });
        votes.add(in_turns, entry.cell.times[0]);
        Self { entry, in_turns, votes }
    }
}

impl Rounds<'_, '_> {
    /// A budget of a few rounds is better spent on runs alone than on finding out about turns.
    pub(super) fn refuse_newcomers_if_time_is_short(&mut self, group: &[Entry<'_>]) {
        let able = group.iter().filter(|entry| self.may_take_turns(entry)).collect_vec();
        if trial_time(able.iter().copied()) <= self.time_for_trials {
            return;
        }
        for entry in able {
            if !self.lengths.is_settled(entry.name()) {
                self.lengths.refuse(entry.name());
            }
        }
    }

    /// Settles what turns of this length do to each newcomer among `runs`, which have just taken them.
    pub(super) fn try_newcomers(&mut self, mut runs: Vec<(Entry<'_>, Nanos)>, turn: Duration) -> Result<()> {
        sort_by(&mut runs, |(entry, _)| -entry.cell.rough_time().0);
        let mut trials: Vec<Trial<'_>> = Vec::new();
        for &(entry, in_turns) in &runs {
            let has_a_trial = trials.iter().any(|trial| trial.entry.name() == entry.name());
            if !has_a_trial && !self.lengths.is_settled(entry.name()) {
                trials.push(Trial::new(entry, in_turns));
            }
        }
        let company = runs.into_iter().map(|(entry, _)| entry).collect_vec();
        let clock = self.engine.clock;
        let deadline = clock.now() + self.time_for_trials;
        trials = self.run_alone_and_vote(trials, turn)?;
        let is_in_time = |trials: &[Trial<'_>]| {
            clock.now() + trial_time(trials.iter().map(|trial| &trial.entry)) <= deadline
        };
        while !trials.is_empty() && is_in_time(&trials) {
            trials = self.take_turns_again(trials, &company, turn)?;
            trials = self.run_alone_and_vote(trials, turn)?;
        }
        self.time_for_trials = deadline.saturating_sub(clock.now());
        // With no time for more, the votes so far decide, and longer turns are not tried.
        for Trial { entry, votes, .. } in trials {
            if votes.slowed > votes.unchanged {
                self.lengths.refuse(entry.name());
            } else {
                self.lengths.note(entry.name(), turn, false);
            }
        }
        Ok(())
    }

    /// Returns the trials that stay open.
    fn run_alone_and_vote<'r>(&mut self, trials: Vec<Trial<'r>>, turn: Duration) -> Result<Vec<Trial<'r>>> {
        let mut open = Vec::new();
        for mut trial in trials {
            let Some(alone) = self.alone(&trial.entry)? else { continue };
            trial.votes.add(trial.in_turns, alone.time);
            match trial.votes.is_slowed() {
                Some(is_slowed) => self.lengths.note(trial.entry.name(), turn, is_slowed),
                None => open.push(trial),
            }
        }
        Ok(open)
    }

    /// Returns the trials that have a new time in turns.
    fn take_turns_again<'r>(
        &mut self,
        trials: Vec<Trial<'r>>,
        company: &[Entry<'r>],
        turn: Duration,
    ) -> Result<Vec<Trial<'r>>> {
        let mut entries = trials.iter().map(|trial| trial.entry).collect_vec();
        entries.extend(likeliest_to_evict(&entries, company));
        let runs = trials.into_iter().zip(self.take_turns(&entries, turn)?);
        Ok(runs.filter_map(|(trial, run)| Some(Trial { in_turns: run?.time, ..trial })).collect_vec())
    }
}

/// A run in turns, and a run alone.
fn trial_time<'r>(entries: impl Iterator<Item = &'r Entry<'r>>) -> Duration {
    entries.map(|entry| 2 * entry.cell.rough_time().duration()).sum()
}

/// Of the rest of the company, the one with the most memory.
fn likeliest_to_evict<'r>(tried: &[Entry<'r>], company: &[Entry<'r>]) -> Option<Entry<'r>> {
    let rest = company.iter().filter(|entry| tried.iter().all(|one| !std::ptr::eq(one.cell, entry.cell)));
    rest.max_by_key(|entry| entry.cell.peak).copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neither_a_slow_run_alone_nor_a_noisy_spell_in_turns_decides() {
        let is_slowed = |slowdowns: &[f64]| {
            let mut votes = Votes::new(MOST_SLOWDOWN);
            slowdowns.iter().find_map(|&slowdown| {
                votes.add(Nanos(slowdown), Nanos(1.0));
                votes.is_slowed()
            })
        };
        assert_eq!(is_slowed(&[0.7]), None);
        assert_eq!(is_slowed(&[1.02, 0.97]), Some(false));
        assert_eq!(is_slowed(&[0.7, 1.3, 1.2, 1.3, 1.4]), Some(true));
        assert_eq!(is_slowed(&[1.5, 1.5, 1.2, 1.0, 1.05]), Some(false));
    }
}
