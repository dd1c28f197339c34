//! The original's first runs, which choose the inputs that are timed and show where its time goes.

use super::schedule::PASS_SHARE;
use super::{Bench, Cost, Probe};
use anyhow::Result;
use constlab_measure::engine::Test;
use constlab_measure::record::text::counted;
use constlab_profile::record::{self, Profile};
use constlab_profile::{analysis, observe};
use std::time::Duration;

/// The original stops being run on further inputs when this share of the budget is spent.
const ADMISSION_SHARE: f64 = 0.3;
/// A short original is sampled again and again for this share.
const PROFILE_SHARE: f64 = 0.015;

impl Bench<'_> {
    /// Checks the original. Where nothing else gives the right answer, its own becomes that. Returns
    /// what the user should know of that.
    pub fn admit_original(&mut self, mut tests: Vec<Test>) -> Result<Vec<String>> {
        let original = self.grid.original.clone();
        self.build(&[&original])?;
        self.lone_build_time = self.build_time;
        let judge = self.setup.judge(&[])?;
        tests.iter_mut().try_for_each(|test| judge.ask_references(test))?;
        let (large, small): (Vec<_>, Vec<_>) = tests.into_iter().partition(|test| test.is_timed);
        self.run(&[&original], small.clone(), Duration::MAX, None)?;
        for test in small {
            self.probes.extend(self.probe(test)?);
        }
        self.tests = self.probes.iter().map(|probe| probe.test.clone()).collect();
        let (mut timed, mut left_out) = (Vec::new(), 0);
        for test in large {
            if !timed.is_empty() && self.left() < self.budget.mul_f64(1.0 - ADMISSION_SHARE) {
                left_out += 1;
                continue;
            }
            let experiment = self.run(&[&original], vec![test], Duration::MAX, None)?;
            for cell in &experiment.board.cells {
                let test = experiment.test(&cell.input);
                self.probes.push(Probe { test: test.clone(), cost: Cost::of_cell(cell) });
                timed.push((cell.rough_time().duration(), test.clone()));
            }
        }
        timed.sort_by_key(|&(time, _)| std::cmp::Reverse(time));
        let mut times = Vec::new();
        for (time, test) in timed {
            if times.is_empty() || times.iter().sum::<Duration>() + time <= self.budget.mul_f64(PASS_SHARE) {
                times.push(time);
                self.tests.push(test);
            } else {
                self.spare_time += time;
            }
        }
        self.times.insert(original, times);
        self.given_inputs = self.probes.len();
        let left_out = (left_out > 0).then(|| {
            format!(
                "There was no time to run anything on {}. More --seconds would check them.",
                counted(left_out, "input")
            )
        });
        Ok(judge.disagreements().into_iter().chain(left_out).collect())
    }

    /// Of the original on its slowest input. Empty where the system allows none, since it only orders the search.
    pub fn profile(&self) -> Profile {
        let (source, original) = (self.knobs.source, self.program(&self.grid.original));
        let name = source.path.file_name();
        let find = |path: &str| {
            let text = || String::from_utf8_lossy(&source.text).into_owned();
            (std::path::Path::new(path).file_name() == name)
                .then(|| record::Source { file: path.to_owned(), text: text() })
        };
        let test = self
            .tests
            .iter()
            .find(|test| test.is_timed)
            .filter(|_| self.left() > self.pass(&self.grid.original) * 5);
        let observed =
            test.and_then(|test| observe(&original, test, self.budget.mul_f64(PROFILE_SHARE)).ok());
        observed.map(|(observed, _)| analysis::profile(&observed, &find)).unwrap_or_default()
    }
}
