//! The jobs that find out what a variant answers.

use super::timed::{Spent, Timer, time_variant, warm_if_short};
use super::{Inputs, Job, PendingJob, Subject, vector_path_used};
use crate::bench::agreement::{self, Agreement};
use crate::heap::{self, HeapUse};
use crate::problem::suite::{self, Passed};
use anyhow::Result;
use constlab_measure::os::scratch::Stored;
use constlab_measure::record::{Failure, Sample, fingerprint};
use serde::{Deserialize, Serialize};
use std::time::{Duration, Instant};

/// A file, since a variant may print to standard output while it is debugged.
const ANSWERS_FILE: &str = "answers";
/// A bench is checked on further inputs of the kind for this long.
const FURTHER_CHECKS: Duration = Duration::from_millis(5);

#[derive(Serialize, Deserialize)]
pub struct Suite;

impl Job for Suite {
    const KIND: &'static str = "suite";
    type Reply = Result<Passed, Failure>;

    fn work(self, subject: &Subject<'_>) -> Result<Self::Reply> {
        Ok(suite::run(subject.problem, subject.variant()?))
    }
}

/// Writes one answer a line, and measures the peak heap.
#[derive(Serialize, Deserialize)]
pub struct Answers(pub Inputs);

impl Job for Answers {
    const KIND: &'static str = "answers";
    type Reply = Result<Sample, Failure>;

    fn work(self, subject: &Subject<'_>) -> Result<Self::Reply> {
        if subject.variant.is_some() && !subject.problem.has_text {
            return agree(subject, &self.0);
        }
        let mut rotation = subject.variant.map(|_| subject.rotation(&self.0)).transpose()?;
        let cases = rotation.as_ref().map_or_else(|| subject.cases(&self.0), |one| Ok(one.cases.clone()))?;
        let (mut answers, mut used, mut spent) = (String::new(), Vec::new(), Spent::default());
        spent.on(|| {
            for case in &cases {
                let answered = subject.variant.map(|variant| variant.answer_and_heap(case));
                used.extend(answered.as_ref().map(|answered| answered.1));
                answers +=
                    &answered.map_or_else(|| (subject.problem.oracle)(case), |answered| answered.0.text());
                answers.push('\n');
            }
        });
        std::fs::write(subject.folder.join(ANSWERS_FILE), answers)?;
        let mut sample = spent.for_one_of(1);
        if let Some(rotation) = &mut rotation {
            sample = warm_if_short(subject, rotation, sample);
        }
        Ok(Ok(Sample { vector_path: vector_path_used(), ..with_heap(sample, &used) }))
    }
}

/// A bench's answers cannot leave the process, so they are checked here, and the file stays empty.
fn agree(subject: &Subject<'_>, inputs: &Inputs) -> Result<Result<Sample, Failure>> {
    let (problem, variant, mut rotation) = (subject.problem, subject.variant()?, subject.rotation(inputs)?);
    let sample = time_variant(subject, &mut rotation, Timer::Direct)?;
    let (start, case) = (Instant::now(), &rotation.cases[0]);
    let (given, used) = variant.answer_and_heap(case);
    std::fs::write(subject.folder.join(ANSWERS_FILE), "")?;
    let mut agreed = agreement::check(problem, variant, case, &*given);
    if let Inputs::Generated(recipe) = inputs {
        let seeds = (1..).map(|step| recipe.seed.wrapping_add(step));
        let (generator, is_in_time) =
            (problem.generator(&recipe.generator)?, |_: &u64| start.elapsed() < FURTHER_CHECKS);
        agreed = agreed.and_then(|()| {
            seeds.take_while(is_in_time).try_for_each(|seed| {
                let case = &generator.cases(&recipe.sizes, seed)[0];
                agreement::check(problem, variant, case, &*variant.answer_and_heap(case).0)
                    .map_err(|failure| failure.and(format_args!("that is with --seed {seed}")))
            })
        });
    }
    // Other answers may differ in their text, and yet agree.
    let answer = matches!(problem.agreement, Agreement::Equal).then(|| fingerprint::of_debug(&given));
    Ok(agreed.map(|()| Sample { answer, ..with_heap(sample, &[used]) }))
}

/// `used` has an entry for each case of an input.
fn with_heap(sample: Sample, used: &[HeapUse]) -> Sample {
    let peak = used.iter().map(|case| case.peak).max().filter(|_| heap::is_counted());
    Sample { peak, allocations: peak.map(|_| used.iter().map(|case| case.allocations).sum()), ..sample }
}

impl PendingJob<Answers> {
    pub fn answers(&self) -> Stored {
        Stored::owned_by(self.folder.clone(), self.folder.path().join(ANSWERS_FILE))
    }
}
