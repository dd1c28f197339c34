//! Ranks whole programs, on the same record and statistics as variants.

use crate::Rng;
use crate::analysis::{Referee, ranking};
use crate::console::{counted, printable, stage, tell};
use crate::files::write_atomically;
use crate::measure::callgrind::count_process;
use crate::measure::duels::{Matchup, OrderDuels};
use crate::measure::pairs;
use crate::process::{Finished, Limits, interrupt};
use crate::program::{Checker, Program, TestFile, TestFolder};
use crate::record::{Board, Cell, Contender, Duel, Failure, Input, ProblemRun, digest};
use crate::units::Nanos;
use crate::verify::most_agreed;
use anyhow::Result;
use std::path::Path;
use std::time::{Duration, Instant};

/// Rounds of all programs on all inputs. Slow programs get the fewest.
const ROUNDS: std::ops::RangeInclusive<usize> = 3..=15;
const ROUNDS_BUDGET: Duration = Duration::from_secs(3);
const DUEL: Duration = Duration::from_secs(10);
const ALL_DUELS: Duration = Duration::from_secs(180);
const NOISE_FLOOR: Duration = Duration::from_secs(2);

pub struct Entrant {
    pub name: String,
    pub program: Result<Program, Failure>,
}

pub struct Test {
    pub input: Input,
    pub file: TestFile,
    /// False for small cases that only check answers.
    pub is_timed: bool,
}

pub struct Race<'a> {
    pub entrants: Vec<Entrant>,
    pub tests: Vec<Test>,
    pub checker: Checker,
    pub limits: Limits,
    pub scratch: &'a TestFolder,
    /// Where the inputs of failures are saved.
    pub out: &'a Path,
    /// Its first board is the one that is filled.
    pub run: ProblemRun,
}

impl Race<'_> {
    pub fn run(mut self, count: bool, notes: &mut Vec<String>) -> Result<ProblemRun> {
        self.run.contenders.extend(self.entrants.iter().map(|entrant| Contender {
            name: entrant.name.clone(),
            idea: entrant.program.as_ref().map_or(String::new(), |program| program.description.clone()),
            failure: entrant.program.as_ref().err().cloned(),
            ..Contender::default()
        }));
        let inputs = self.tests.iter().filter(|test| test.is_timed).map(|test| test.input.clone()).collect();
        self.run.boards = vec![Board { inputs, ..Board::default() }];
        self.check(notes)?;
        self.time()?;
        self.duel_for_order()?;
        if let Some(matchup) =
            Matchup::noise_floor(self.board(), &self.sound().iter().map(String::as_str).collect::<Vec<_>>())
        {
            let budget = NOISE_FLOOR.max(matchup.least_budget(self.board()));
            self.run.noise_floor = self.duel(matchup, budget)?;
        }
        if count {
            self.count(notes)?;
        }
        Ok(self.run)
    }

    fn board(&self) -> &Board {
        &self.run.boards[0]
    }

    fn sound(&self) -> Vec<String> {
        self.run.sound().map(|contender| contender.name.clone()).collect()
    }

    fn program(&self, name: &str) -> &Program {
        let entrant = self.entrants.iter().find(|entrant| entrant.name == name);
        entrant.and_then(|entrant| entrant.program.as_ref().ok()).expect("a sound contender was built")
    }

    fn test_index(&self, input: &str) -> usize {
        self.tests
            .iter()
            .position(|test| test.input.name == input)
            .expect("the board's inputs are the tests'")
    }

    /// None if the program fails, now or before.
    fn attempt(&mut self, name: &str, test: usize) -> Result<Option<Finished>> {
        if !self.run.is_sound(name) {
            return Ok(None);
        }
        match self.program(name).judge(&self.tests[test].file, &self.checker, self.limits)? {
            Ok(finished) => Ok(Some(finished)),
            Err(failure) => self.fail(name, test, failure).map(|()| None),
        }
    }

    fn fail(&mut self, name: &str, test: usize, failure: Failure) -> Result<()> {
        let text = std::fs::read(&self.tests[test].file.input)?;
        let saved = self.out.join(format!("failed-{}.in", &digest(&text)[..8]));
        write_atomically(&saved, text)?;
        let failure =
            failure.on(format_args!("{} (saved as {})", self.tests[test].input.name, saved.display()));
        tell(printable(&format!("  {name} failed: {failure}")));
        self.run.fail(name, failure);
        Ok(())
    }

    fn check(&mut self, notes: &mut Vec<String>) -> Result<()> {
        let bar = stage(
            format_args!(
                "checking {} on {}",
                counted(self.sound().len(), "program"),
                counted(self.tests.len(), "input")
            ),
            self.tests.len(),
        );
        let mut unchecked = 0;
        for test in bar.wrap_iter(0..self.tests.len()) {
            let mut outputs = Vec::new();
            for name in self.sound() {
                outputs.extend(self.attempt(&name, test)?.map(|finished| (name, finished)));
            }
            if self.tests[test].file.answer.is_none() {
                unchecked += usize::from(outputs.len() == 1);
                self.settle_answer(test, &outputs)?;
            }
        }
        if unchecked > 0 {
            notes.push(format!("The answers to {} were not checked: there was no expected output, and no second program to compare with.", counted(unchecked, "input")));
        }
        Ok(())
    }

    /// With no expected output, the majority's becomes it. With no majority, all are in doubt.
    fn settle_answer(&mut self, test: usize, outputs: &[(String, Finished)]) -> Result<()> {
        let mut rulings = Vec::new();
        for (_, output) in outputs {
            let against = |(_, answer): &(String, Finished)| {
                self.checker.check(&self.tests[test].file.input, &output.output_path(), &answer.output_path())
            };
            rulings.push(outputs.iter().map(against).collect::<Result<Vec<_>>>()?);
        }
        let indices: Vec<_> = (0..outputs.len()).collect();
        let majority = most_agreed(&indices, |&answer, &output| rulings[output][answer].is_ok());
        for ((name, _), rulings) in outputs.iter().zip(&rulings) {
            let mut witnesses = rulings
                .iter()
                .zip(outputs)
                .enumerate()
                .filter(|(index, _)| majority.is_none_or(|majority| majority == *index));
            if let Some((failure, witness)) =
                witnesses.find_map(|(_, (ruling, (witness, _)))| Some((ruling.clone().err()?, witness)))
            {
                let standing =
                    if majority.is_some() { "the majority" } else { "no majority, so either may be right" };
                let detail = format!("it disagrees with {witness} ({standing}): {}", failure.detail);
                self.fail(name, test, Failure { detail, ..failure })?;
            }
        }
        let answer = majority.map(|index| self.scratch.file(std::fs::read(outputs[index].1.output_path())?));
        self.tests[test].file.answer = answer.transpose()?;
        Ok(())
    }

    fn time(&mut self) -> Result<()> {
        let mut order = Vec::new();
        for name in self.sound() {
            order.extend(
                (0..self.tests.len())
                    .filter(|&test| self.tests[test].is_timed)
                    .map(|test| (name.clone(), test)),
            );
        }
        let cell = |(name, test): &(String, usize)| Cell {
            contender: name.clone(),
            input: self.tests[*test].input.name.clone(),
            ..Cell::default()
        };
        self.run.boards[0].cells = order.iter().map(cell).collect();
        let bar = stage("timing in shuffled rounds", order.len() * ROUNDS.start());
        let (start, mut rng) = (Instant::now(), Rng::new(0));
        for round in 1..=*ROUNDS.end() {
            rng.shuffle(&mut order);
            for (name, test) in &order {
                bar.inc(1);
                let Some(Finished { usage, .. }) = self.attempt(name, *test)? else { continue };
                if let Some(cell) = self.run.boards[0].cell_mut(name, &self.tests[*test].input.name) {
                    cell.times.push(usage.wall);
                    cell.cpu_times.push(usage.cpu);
                    cell.peak = cell.peak.max(Some(usage.peak));
                }
            }
            if ROUNDS.contains(&round) && start.elapsed() > ROUNDS_BUDGET {
                break;
            }
        }
        Ok(())
    }

    fn duel_for_order(&mut self) -> Result<()> {
        tell("timing neighbours in alternating pairs");
        let mut duels = OrderDuels::within(DUEL, ALL_DUELS);
        loop {
            let mut referee = Referee::new(self.board());
            ranking(&mut referee, &self.sound().iter().map(String::as_str).collect::<Vec<_>>());
            let Some((matchup, budget)) = duels.next(&referee) else { return Ok(()) };
            let duel = self.duel(matchup, budget)?;
            self.run.boards[0].duels.extend(duel);
        }
    }

    /// None if either side fails.
    fn duel(&mut self, matchup: Matchup, budget: Duration) -> Result<Option<Duel>> {
        let seed = self.board().duels.len() as u64;
        let series = pairs::alternate_until_clear(matchup.inputs.len(), budget, seed, |side, bout| {
            let finished = self.attempt(&matchup.names[side], self.test_index(&matchup.inputs[bout]))?;
            finished.map(|finished| finished.usage.wall).ok_or_else(|| anyhow::anyhow!("a side failed"))
        });
        if !matchup.names.iter().all(|name| self.run.is_sound(name)) {
            return Ok(None);
        }
        Ok(Some(matchup.into_duel(series?)))
    }

    fn count(&mut self, notes: &mut Vec<String>) -> Result<()> {
        let cells: Vec<(String, String, Nanos)> = self
            .board()
            .cells
            .iter()
            .map(|cell| (cell.contender.clone(), cell.input.clone(), cell.time()))
            .collect();
        let bar =
            stage("counting instructions, which takes about a hundred times as long as a run", cells.len());
        for (index, (name, input, time)) in bar.wrap_iter(cells.iter().enumerate()) {
            let counted = count_process(
                &self.program(name).words,
                &self.tests[self.test_index(input)].file.input,
                time.duration(),
            );
            interrupt::check()?;
            match counted {
                Ok(counts) => self.run.boards[0].cells[index].counts = Some(counts),
                Err(error) => notes.push(format!("Valgrind could not count {name} on {input}: {error:#}")),
            }
        }
        Ok(())
    }
}
