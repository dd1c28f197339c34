//! Chooses which contenders to time in alternating pairs, and on which inputs.

use super::effort::HANG_LIMIT;
use super::pairs::{self, Series};
use super::{Bench, Session};
use crate::analysis::{Referee, ranking};
use crate::record::{Board, Bout, Duel, Purpose};
use crate::units::Nanos;
use crate::worker::{self, Pairs, Side};
use anyhow::Result;
use std::time::{Duration, Instant};

/// An input this near a contender's slowest may be its true worst case.
const NEAR_WORST: f64 = 0.75;

/// The next duel that a referee missed and that the budget allows.
pub struct OrderDuels {
    tried: Vec<[String; 2]>,
    each: Duration,
    deadline: Instant,
}

pub struct Matchup {
    pub purpose: Purpose,
    pub names: [String; 2],
    pub inputs: Vec<String>,
}

impl OrderDuels {
    pub fn within(each: Duration, total: Duration) -> Self {
        Self { tried: Vec::new(), each, deadline: Instant::now() + total }
    }

    /// With the budget for it. A pair that is far apart is duelled only where that is cheap, and
    /// a close one whenever enough of the total is left.
    pub fn next(&mut self, referee: &Referee<'_>) -> Option<(Matchup, Duration)> {
        for missed in referee.missed() {
            if self.tried.contains(&missed.names) {
                continue;
            }
            self.tried.push(missed.names.clone());
            let left = self.deadline.saturating_duration_since(Instant::now());
            let budget = if missed.is_close { self.each } else { self.each / 10 }.min(left);
            for (most_each, allowed) in
                [(3, budget / 6), (2, budget / 6), (1, if missed.is_close { left / 3 } else { budget })]
            {
                let inputs = likely_worst(referee.board, &missed.names, most_each);
                let matchup = Matchup { purpose: Purpose::Order, names: missed.names.clone(), inputs };
                let needed = matchup.least_budget(referee.board);
                if needed <= allowed {
                    return Some((matchup, budget.max(needed)));
                }
            }
        }
        None
    }
}

fn likely_worst(board: &Board, names: &[String; 2], most_each: usize) -> Vec<String> {
    let mut inputs = Vec::new();
    for name in names {
        let mut cells: Vec<_> = board.cells_of(name).collect();
        cells.sort_by(|one, other| other.time().0.total_cmp(&one.time().0));
        let near =
            cells.iter().take(most_each).filter(|cell| cell.time().0 >= NEAR_WORST * cells[0].time().0);
        inputs.extend(near.map(|cell| cell.input.clone()));
    }
    inputs.sort();
    inputs.dedup();
    inputs
}

impl Matchup {
    /// The first-ranked contender against itself, on its worst input.
    pub fn noise_floor(board: &Board, names: &[&str]) -> Option<Self> {
        let best = ranking(&mut Referee::new(board), names).into_iter().next()?;
        Some(Self {
            purpose: Purpose::Order,
            names: [best.name.to_owned(), best.name.to_owned()],
            inputs: vec![best.worst.input.clone()],
        })
    }

    fn calls<'a>(&'a self, board: &'a Board) -> impl Iterator<Item = Nanos> {
        self.names
            .iter()
            .flat_map(|name| self.inputs.iter().filter_map(|input| Some(board.cell(name, input)?.time())))
    }

    pub fn least_budget(&self, board: &Board) -> Duration {
        pairs::least_budget(Nanos(self.calls(board).map(|time| time.0).sum()))
    }

    pub fn into_duel(self, series: Vec<Series>) -> Duel {
        let bouts = self
            .inputs
            .into_iter()
            .zip(series)
            .map(|(input, [first, second])| Bout { input, first, second })
            .collect();
        let [first, second] = self.names;
        Duel { purpose: self.purpose, first, second, bouts }
    }
}

impl Session<'_> {
    pub(super) fn duel_for_order(&mut self, benches: &mut [Bench]) -> Result<()> {
        let bar = self.stage("timing neighbours in alternating pairs", benches.len());
        for (index, bench) in bar.wrap_iter(benches.iter_mut().enumerate()) {
            let effort = self.effort;
            let mut duels = match index {
                0 => OrderDuels::within(effort.main_order_duel, effort.main_order_total),
                _ => OrderDuels::within(effort.duel / 2, effort.other_order_total),
            };
            loop {
                let mut referee = Referee::new(&bench.board);
                ranking(&mut referee, &self.names_on(&bench.board));
                let Some((matchup, budget)) = duels.next(&referee) else { break };
                let duel = self.duel(bench, matchup, budget)?;
                bench.board.duels.extend(duel);
            }
        }
        Ok(())
    }

    /// Each question, and each variant against its parent, on the largest board that is affordable.
    pub(super) fn duel_for_effects(&mut self, benches: &mut [Bench]) -> Result<()> {
        let questions = self.problem().spec.questions.iter();
        let questions = questions.map(|question| {
            question.contrasts.iter().map(|contrast| [&*contrast.first, &*contrast.second]).collect()
        });
        let edges = self
            .sound()
            .into_iter()
            .filter_map(|variant| Some(vec![[variant.about.parent?.0, variant.name()]]));
        let groups: Vec<Vec<[&str; 2]>> = questions.chain(edges).collect();
        let bar = self.stage("timing each change in alternating pairs", groups.len());
        for group in bar.wrap_iter(groups.iter()) {
            let matchup = |board: &Board, names: [&str; 2]| Matchup {
                purpose: Purpose::Effect,
                names: names.map(str::to_owned),
                inputs: board.inputs.iter().map(|input| input.name.clone()).collect(),
            };
            let suits = |bench: &Bench, budget| {
                let board = &bench.board;
                group.iter().all(|&names| {
                    names.iter().all(|name| self.names_on(board).contains(name))
                        && matchup(board, names).least_budget(board) <= budget
                })
            };
            // A pair that is too slow for every board gets more time, on the smallest.
            let largest = benches.iter().position(|bench| suits(bench, self.effort.duel));
            let Some(index) =
                largest.or_else(|| benches.iter().rposition(|bench| suits(bench, 4 * self.effort.duel)))
            else {
                continue;
            };
            let bench = &mut benches[index];
            for &[first, second] in group {
                if Referee::new(&bench.board).duel(Purpose::Effect, first, second).is_none() {
                    let matchup = matchup(&bench.board, [first, second]);
                    let budget = self.effort.duel.max(matchup.least_budget(&bench.board));
                    let duel = self.duel(bench, matchup, budget)?;
                    bench.board.duels.extend(duel);
                }
            }
        }
        Ok(())
    }

    pub(super) fn noise_floor(&mut self, bench: &Bench) -> Result<Option<Duel>> {
        let Some(matchup) = Matchup::noise_floor(&bench.board, &self.names_on(&bench.board)) else {
            return Ok(None);
        };
        let budget = self.effort.main_order_duel.max(matchup.least_budget(&bench.board));
        self.duel(bench, matchup, budget)
    }

    /// None if the worker failed, which fails both sides.
    pub(super) fn duel(&mut self, bench: &Bench, matchup: Matchup, budget: Duration) -> Result<Option<Duel>> {
        let sources: Vec<_> = matchup.inputs.iter().map(|input| bench.source(input)).collect();
        let job = Pairs {
            sides: matchup.names.clone().map(|variant| Side { variant, sources: sources.clone(), calls: 1 }),
            budget,
            seed: self.request.seed.wrapping_add(bench.board.duels.len() as u64),
            slowest_call: Nanos(matchup.calls(&bench.board).map(|time| time.0).fold(1.0, f64::max)),
        };
        match worker::ask(self.problem(), &job, HANG_LIMIT)? {
            Ok(series) => Ok(Some(matchup.into_duel(series))),
            Err(failure) => {
                let [first, second] = &matchup.names;
                let failure = failure
                    .on(format_args!("the paired timing of {first} and {second}, so either may be at fault"));
                matchup.names.iter().for_each(|name| self.fail(name, failure.clone()));
                Ok(None)
            }
        }
    }
}
