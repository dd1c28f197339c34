//! Looks for an input on which a program is wrong, small ones first.

use crate::Rng;
use crate::console::{counted, tell};
use crate::problem::{AnyProblem, Case};
use crate::process::{self, Limits};
use crate::program::{Checker, GeneratorCommand, HELPER_LIMITS, Program, TestFile, TestFolder};
use crate::record::{Failure, digest};
use crate::verify::varied_case;
use anyhow::{Result, anyhow};
use std::collections::HashSet;
use std::time::{Duration, Instant};

/// Making a failing input smaller may take this long, on top of the search.
const SHRINK_TIME: Duration = Duration::from_secs(6);
/// A generator that repeats itself this often in a row has run out of inputs, or ignores its seed.
const MOST_REPEATS: usize = 20;

pub struct Stress<'a> {
    pub program: &'a Program,
    pub checker: &'a Checker,
    pub limits: Limits,
    pub scratch: TestFolder,
    pub deadline: Instant,
    pub seed: u64,
    pub inputs_tried: usize,
}

pub struct Counterexample {
    pub input: Vec<u8>,
    pub expected: String,
    pub given: String,
    pub failure: Failure,
    /// It needs several cases to fail, each of which passes alone.
    pub needs_several_cases: bool,
}

impl Stress<'_> {
    fn attempt(&mut self, test: &TestFile) -> Result<Option<Counterexample>> {
        self.inputs_tried += 1;
        let finished = process::run(&self.program.words, &[], Some(&test.input), self.limits)?;
        let answer = test.answer.as_ref().ok_or_else(|| anyhow!("a stress test has no answer"))?;
        let failure = match finished.failure() {
            Some(failure) => Some(failure),
            None => self.checker.check(&test.input, &finished.output_path(), answer)?.err(),
        };
        let Some(failure) = failure else { return Ok(None) };
        let expected = String::from_utf8_lossy(&std::fs::read(answer)?).into_owned();
        Ok(Some(Counterexample {
            input: std::fs::read(&test.input)?,
            expected,
            given: finished.output()?,
            failure,
            needs_several_cases: false,
        }))
    }

    fn attempt_cases(&mut self, problem: &AnyProblem, cases: &[Case]) -> Result<Option<Counterexample>> {
        self.attempt(&self.scratch.of_cases(problem, cases)?)
    }

    /// Files hold many cases, as the judge's do, so that state left over between them shows.
    pub fn against_oracle(&mut self, problem: &AnyProblem) -> Result<Option<Counterexample>> {
        let mut rng = Rng::new(self.seed);
        let mut fixed = fixed_files(problem).into_iter();
        let mut most_n = 4;
        while Instant::now() < self.deadline {
            let cases = fixed.next().unwrap_or_else(|| {
                // Sizes climb to the judge's bound and start again, so that most files are small.
                most_n = if most_n >= *problem.spec.judge_n.end() { 4 } else { most_n + most_n.div_ceil(3) };
                random_file(problem, most_n, &mut rng)
            });
            if !cases.is_empty()
                && let Some(found) = self.attempt_cases(problem, &cases)?
            {
                tell(format_args!("found a failure ({}); shrinking it", found.failure.verdict));
                return self.shrink(problem, cases, found).map(Some);
            }
        }
        Ok(None)
    }

    fn shrink(
        &mut self,
        problem: &AnyProblem,
        mut cases: Vec<Case>,
        mut found: Counterexample,
    ) -> Result<Counterexample> {
        let deadline = Instant::now() + SHRINK_TIME;
        'smaller: loop {
            let current = cases.clone();
            for candidate in smaller_files(problem, &current) {
                if Instant::now() > deadline {
                    tell("out of time for shrinking; a smaller input may exist");
                    return Ok(found);
                }
                if let Some(smaller) = self
                    .attempt_cases(problem, &candidate)?
                    .filter(|smaller| smaller.failure.verdict == found.failure.verdict)
                {
                    (cases, found) = (candidate, smaller);
                    continue 'smaller;
                }
            }
            let mut needs_several_cases =
                cases.len() > 1 && found.failure.verdict != crate::record::Verdict::TimeLimit;
            for case in cases.chunks(1) {
                needs_several_cases = needs_several_cases && self.attempt_cases(problem, case)?.is_none();
            }
            return Ok(Counterexample { needs_several_cases, ..found });
        }
    }

    /// The format is unknown, so nothing can be shrunk. Instead the search goes on for a while
    /// after a failure, and keeps the shortest.
    pub fn against_reference(
        &mut self,
        generator: &GeneratorCommand,
        reference: &Program,
        save: impl Fn(&[u8]) -> Result<String>,
    ) -> Result<Option<Counterexample>> {
        let (mut seen, mut repeats) = (HashSet::new(), 0);
        let mut shortest: Option<Counterexample> = None;
        let mut size_steps = 0;
        for step in 0.. {
            let seed = self.seed.wrapping_add(step);
            if Instant::now() > self.deadline {
                break;
            }
            let text = generator.generate(seed, 1 + size_steps / 4)?;
            size_steps += usize::from(shortest.is_none());
            repeats = if seen.insert(digest(&text)) { 0 } else { repeats + 1 };
            if repeats == MOST_REPEATS && seen.len() == 1 {
                tell("Warning: the generator keeps printing the same input. Does it get {seed}, and use it?");
                break;
            } else if repeats == MOST_REPEATS && shortest.is_none() {
                tell(format_args!(
                    "Warning: the generator keeps repeating itself, after {}",
                    counted(seen.len(), "different input")
                ));
            }
            if repeats > 0 || shortest.as_ref().is_some_and(|found| found.input.len() <= text.len()) {
                continue;
            }
            let input = self.scratch.file(&text)?;
            let answer = match reference.run(
                &input,
                Limits { wall: self.limits.wall.max(Duration::from_secs(10)), ..HELPER_LIMITS },
            )? {
                Ok(answered) => self.scratch.file(std::fs::read(answered.output_path())?)?,
                Err(_) if shortest.is_some() => break,
                Err(failure) => anyhow::bail!(
                    "the reference itself failed with seed {seed} ({}): {failure}",
                    save(&text)?
                ),
            };
            if let Some(found) = self.attempt(&TestFile { input, answer: Some(answer) })? {
                self.deadline = self.deadline.min(Instant::now() + SHRINK_TIME / 2);
                shortest =
                    Some(Counterexample { failure: found.failure.on(format_args!("seed {seed}")), ..found });
            }
        }
        Ok(shortest)
    }
}

/// The samples and the small cases that the judge allows, in files that it allows.
pub fn fixed_files(problem: &AnyProblem) -> Vec<Vec<Case>> {
    let samples = (problem.samples)().into_iter().map(|(case, _)| case);
    let mut cases = (problem.small_cases)()
        .into_iter()
        .chain(samples)
        .filter(|case| problem.judge_allows(case))
        .peekable();
    std::iter::from_fn(|| Some(fill_file(problem, &mut cases)).filter(|file| !file.is_empty())).collect()
}

fn random_file(problem: &AnyProblem, most_n: usize, rng: &mut Rng) -> Vec<Case> {
    let (least, most) = (*problem.spec.judge_n.start(), *problem.spec.judge_n.end());
    // The oracle is cubic or worse, so larger cases come fewer to a file.
    let count = (2000 / most_n).max(3);
    let cases = (0..count)
        .map(|_| varied_case(problem, (most_n - rng.below(most_n * 3 / 4)).clamp(least, most), rng));
    fill_file(problem, &mut cases.filter(|case| problem.judge_allows(case)).peekable())
}

fn fill_file(problem: &AnyProblem, cases: &mut std::iter::Peekable<impl Iterator<Item = Case>>) -> Vec<Case> {
    let (mut file, mut total) = (Vec::new(), 0);
    while file.len() < problem.spec.most_cases_a_file()
        && let Some(case) = cases.next_if(|case| total + (problem.size)(case) <= problem.spec.judge_total_n)
    {
        total += (problem.size)(&case);
        file.push(case);
    }
    file
}

/// With fewer cases, later ones going first, and then with one case simpler.
fn smaller_files<'a>(problem: &'a AnyProblem, cases: &'a [Case]) -> impl Iterator<Item = Vec<Case>> + 'a {
    let count = cases.len();
    let widths =
        std::iter::successors(Some(count / 2), |width| Some(width / 2)).take_while(|&width| width > 0);
    let fewer = widths.flat_map(move |width| {
        (0..count)
            .step_by(width)
            .rev()
            .map(move |at| [&cases[..at], &cases[count.min(at + width)..]].concat())
    });
    let simpler = (0..count).flat_map(move |at| {
        let allowed = (problem.simpler)(&cases[at]).filter(|case| problem.judge_allows(case));
        allowed.map(move |case| [&cases[..at], &[case], &cases[at + 1..]].concat())
    });
    fewer.chain(simpler)
}
