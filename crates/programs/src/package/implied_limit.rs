//! The time limit of a package that states none.

use super::builder::CachedBuild;
use super::cache::Key;
use super::expectation::Side;
use super::{Package, Solution};
use crate::toolchain::{Executable, Layouts};
use anyhow::Result;
use constlab_measure::engine::Test;
use constlab_measure::os::console::stage;
use constlab_measure::os::machine::{self, on_all_cores};
use constlab_measure::os::process::Limits;
use constlab_measure::record::text::{counted, listed};
use constlab_measure::record::units::Nanos;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// Where the limit follows from the solutions, one that takes longer than this does not count.
const LONGEST_PASSING: Duration = Duration::from_secs(20);
/// No run starts once those that count have taken this long together. The largest tests go first, so
/// those that are left are the least likely to matter.
const BUDGET: Duration = Duration::from_secs(30);

/// What timing the solutions showed.
#[derive(Default, Serialize, Deserialize)]
pub struct Survey {
    spent: Duration,
    slowest: Option<Duration>,
    runs_left_out: usize,
    /// The solutions that took too long to count.
    stopped: BTreeSet<String>,
}

struct Run<'a> {
    solution: &'a str,
    executable: &'a Executable,
    test: &'a Test,
}

impl Package {
    /// The stated limit, or else one from the solutions' times, with a note that says so.
    pub fn time_limit(&self, notes: &mut Vec<String>) -> Result<Option<Duration>> {
        if self.description.time_limit.is_some() {
            return Ok(self.description.time_limit);
        }
        let survey = self.make_survey()?;
        let Survey { slowest, runs_left_out, stopped, .. } = self.survey.get_or_init(|| survey);
        let limit = slowest.map(|slowest| self.description.margins.limit_above(slowest));
        let mut note = "The package states no time limit".to_owned();
        note += &match limit {
            Some(limit) => format!(
                ". It is {}: {} times the slowest run that must be in time, rounded up.",
                Nanos::from(limit),
                self.description.margins.above_passing
            ),
            None => ", and no solution set one, so the lab's default holds.".to_owned(),
        };
        if *runs_left_out > 0 {
            note +=
                &format!(" There was no time for {} on the smaller tests.", counted(*runs_left_out, "run"));
        }
        if !stopped.is_empty() {
            let stopped = listed(&Vec::from_iter(stopped));
            let longest = Nanos::from(LONGEST_PASSING);
            note += &format!(" Not counted, as it was stopped after {longest}: {stopped}.");
        }
        notes.push(note);
        Ok(limit)
    }

    /// What a solution may take instead, if the limit follows from its own times and so cannot fail it.
    pub fn allowance(&self, solution: &Solution) -> Option<Duration> {
        let was_stopped = self.survey.get()?.stopped.contains(&solution.program.name);
        (solution.expectation.sets_limit() && !was_stopped).then_some(LONGEST_PASSING)
    }

    fn make_survey(&self) -> Result<Survey> {
        let counts = |solution: &Solution, test: &str| solution.expectation.puts_limit(Side::Above, test);
        let mut solutions: Vec<_> = self.description.solutions.iter().collect();
        solutions.retain(|own| self.description.tests.iter().any(|test| counts(own, &test.name)));
        if solutions.is_empty() {
            return Ok(Survey::default());
        }
        let mut tests = self.all_tests()?;
        tests.sort_by_cached_key(|test| Reverse(test.input.bytes()));
        let built = on_all_cores(&solutions, |own| self.builder.build_once(&own.program, Layouts::Balanced));
        let built = built.into_iter().collect::<Result<Vec<_>>>()?;
        let mut runs = Vec::new();
        let mut ingredients = Vec::new();
        let mut seen = HashSet::new();
        for test in &tests {
            for (solution, CachedBuild { key, built }) in solutions.iter().zip(&built) {
                let name = &*solution.program.name;
                if let Ok(executable) = built
                    && counts(solution, &test.about.name)
                    && seen.insert((name, &test.about.digest))
                {
                    runs.push(Run { solution: name, executable, test });
                    ingredients.push((key, &test.about.digest));
                }
            }
        }
        let key = Key::of(&("survey", ingredients, self.description.memory_limit, machine::describe().cpu))?;
        self.builder.cache.entry(&key, |_| self.time(&runs))
    }

    fn time(&self, runs: &[Run<'_>]) -> Result<Survey> {
        let limits =
            Limits { memory: self.description.memory_limit, ..Limits::HELPER }.with_time(LONGEST_PASSING);
        let bar = stage("timing the solutions to set the time limit", runs.len());
        let shared = Mutex::new(Survey::default());
        let lock = || shared.lock().expect("nothing panics while holding this lock");
        let outcomes = on_all_cores(runs, |&Run { solution: name, executable, test }| {
            bar.step();
            let mut survey = lock();
            if survey.spent >= BUDGET || survey.stopped.contains(name) {
                survey.runs_left_out += usize::from(!survey.stopped.contains(name));
                return Ok(());
            }
            drop(survey);
            let start = Instant::now();
            let took = test.fed_to(executable.launch(0, limits)).run()?.took();
            let mut survey = lock();
            if took.time >= Nanos::from(LONGEST_PASSING) {
                survey.stopped.insert(name.to_owned());
            } else {
                survey.slowest = survey.slowest.max(Some(took.time.duration()));
                survey.spent += start.elapsed();
            }
            Ok(())
        });
        outcomes.into_iter().collect::<Result<()>>()?;
        Ok(std::mem::take(&mut lock()))
    }
}
