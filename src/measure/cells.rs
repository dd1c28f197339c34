//! Fills a board: first every answer is checked, then every cell is timed.

use super::effort::HANG_LIMIT;
use super::{Bench, Session};
use crate::Rng;
use crate::console::counted;
use crate::problem::AnyVariant;
use crate::record::{Cell, Skip, SkipReason, Verdict};
use crate::verify;
use crate::worker::{self, Probe, Time, Timer};
use anyhow::Result;
use indicatif::ProgressBar;
use std::time::Duration;

/// Past the oracle's reach, it takes this many answers to tell who is wrong.
const FEWEST_VOTERS: usize = 3;

impl<'a> Session<'a> {
    pub(super) fn fill(&mut self, bench: &mut Bench, call_limit: Duration) -> Result<()> {
        let (variants, inputs) = (self.sound(), bench.sources.len());
        let title = format!(
            "checking and timing on {} {}",
            counted(inputs, "input"),
            bench.board.n.map_or(String::new(), |_| bench.board.place())
        );
        let bar = self.stage(title.trim_end(), variants.len() * inputs * (1 + self.effort.passes));
        self.probe(bench, &variants, self.witnesses(bench.largest_n), call_limit, &bar)?;
        self.time(bench, &bar)
    }

    /// Variants outside the request, to give a second opinion when it names only one or two.
    /// The fastest come last.
    fn witnesses(&self, n: usize) -> Vec<&'a AnyVariant> {
        let is_requested = |name| self.request.variants.iter().any(|variant| variant.name() == name);
        self.problem()
            .variants
            .iter()
            .filter(|other| n <= other.about.max_n && !is_requested(other.name()))
            .collect()
    }

    /// Gives each variant that answers rightly and in time a cell for every input.
    pub(super) fn probe(
        &mut self,
        bench: &mut Bench,
        variants: &[&AnyVariant],
        mut witnesses: Vec<&AnyVariant>,
        call_limit: Duration,
        bar: &ProgressBar,
    ) -> Result<()> {
        let (problem, board) = (self.problem(), &mut bench.board);
        let place = board.place();
        for variant in variants.iter().filter(|variant| bench.largest_n > variant.about.max_n) {
            board.skips.push(Skip {
                contender: variant.name().to_owned(),
                reason: SkipReason::MaxN(variant.about.max_n),
            });
        }
        for (input, source) in board.inputs.iter().zip(&bench.sources) {
            let probe = |name: &str| {
                worker::ask(problem, &Probe { variant: name.to_owned(), source: source.clone() }, call_limit)
            };
            let mut answers = Vec::new();
            for name in variants.iter().map(|variant| variant.name()) {
                bar.inc(1);
                if !self.is_sound(name) || board.skips.iter().any(|skip| skip.contender == name) {
                    continue;
                }
                match probe(name)? {
                    Ok(probed) => {
                        answers.push((name.to_owned(), probed.answers));
                        board.cells.push(Cell {
                            contender: name.to_owned(),
                            input: input.name.clone(),
                            times: vec![probed.time],
                            peak: Some(probed.peak),
                            vector_path: probed.vector_path,
                            ..Cell::default()
                        });
                    }
                    Err(failure) if failure.verdict == Verdict::TimeLimit => {
                        board.skips.push(Skip {
                            contender: name.to_owned(),
                            reason: SkipReason::SlowerThan(call_limit.into()),
                        });
                    }
                    Err(failure) => self.fail(name, failure.on(format_args!("{} {place}", input.name))),
                }
            }
            for index in (0..witnesses.len()).rev() {
                if answers.is_empty()
                    || answers.len() >= FEWEST_VOTERS
                        && verify::most_agreed(&answers, |one, other| one.1 == other.1).is_some()
                {
                    break;
                }
                let name = witnesses[index].name();
                match probe(name)? {
                    Ok(probed) => answers.push((name.to_owned(), probed.answers)),
                    Err(_) => _ = witnesses.remove(index),
                }
            }
            answers
                .sort_by_key(|(name, _)| problem.variants.iter().position(|variant| variant.name() == name));
            for (name, failure) in verify::dissenters(problem, &source.cases(problem)?, &answers) {
                if variants.iter().any(|variant| variant.name() == name) {
                    self.fail(&name, failure.on(format_args!("{} {place}", input.name)));
                }
            }
        }
        let is_skipped = |name: &str| board.skips.iter().any(|skip| skip.contender == name);
        board.cells.retain(|cell| self.is_sound(&cell.contender) && !is_skipped(&cell.contender));
        Ok(())
    }

    /// Replaces each cell's rough time with samples, taken in shuffled order.
    pub(super) fn time(&mut self, bench: &mut Bench, bar: &ProgressBar) -> Result<()> {
        let effort = self.effort;
        let timer = |cell: &Cell| {
            if cell.time().duration() > effort.criterion_call {
                Timer::OneCall
            } else {
                Timer::Criterion(effort.criterion_time)
            }
        };
        let mut order: Vec<_> = bench.board.cells.iter().map(timer).enumerate().collect();
        let mut rng = Rng::new(self.request.seed);
        for pass in 0..effort.passes {
            rng.shuffle(&mut order);
            for &(index, timer) in &order {
                let source = bench.source(&bench.board.cells[index].input);
                let cell = &mut bench.board.cells[index];
                bar.inc(1);
                bar.set_message(cell.contender.clone());
                if !self.is_sound(&cell.contender) {
                    continue;
                }
                match worker::ask(
                    self.problem(),
                    &Time { variant: cell.contender.clone(), source, timer },
                    HANG_LIMIT,
                )? {
                    Ok(timed) => {
                        if pass == 0 {
                            cell.times.clear();
                        }
                        cell.times.extend(timed.times);
                        cell.yardstick.extend(timed.yardstick);
                    }
                    Err(failure) => self.fail(&cell.contender, failure.on(&cell.input)),
                }
            }
        }
        Ok(())
    }
}
