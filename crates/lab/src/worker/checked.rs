//! The jobs that find out what a variant answers.

use super::pace::{WARM_UP_BELOW, has_its_pages};
use super::timed::{RUN_TIME, Ready, alternate};
use super::{Inputs, Job, Pace, PendingJob, Subject, vector_path_used};
use crate::bench::agreement::{self, Agreement};
use crate::heap::{self, HeapUse};
use crate::problem::Rotation;
use crate::problem::answered::Repeats;
use crate::problem::stopwatch::Stopwatch;
use crate::problem::suite::{self, Passed};
use crate::problem::variant::State;
use anyhow::Result;
use constlab_measure::os::scratch::Stored;
use constlab_measure::record::text::debug_excerpt;
use constlab_measure::record::{Failure, Sample, fingerprint};
use serde::{Deserialize, Serialize};
use std::time::{Duration, Instant};

/// A file, since a variant may print to standard output while it is debugged.
const ANSWERS_FILE: &str = "answers";
/// A bench is checked on further inputs of the kind for this long.
const FURTHER_CHECKS: Duration = Duration::from_millis(5);
/// A state that calls may change gets about as many as a run makes, to show that it runs out.
const SCRATCH_REPEATS: Repeats = Repeats { calls: 300_000, time: WARM_UP_BELOW };
const REPEATS: Repeats = Repeats { calls: 1, time: WARM_UP_BELOW };
const EXCERPT_CHARS: usize = 60;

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

/// A first time, and how to take further ones.
#[derive(Serialize, Deserialize)]
pub struct Checked {
    pub sample: Sample,
    pub pace: Pace,
}

impl Job for Answers {
    const KIND: &'static str = "answers";
    type Reply = Result<Checked, Failure>;

    fn work(self, subject: &Subject<'_>) -> Result<Self::Reply> {
        if subject.variant.is_some() && !subject.problem.has_text {
            return agree(subject, &self.0);
        }
        let mut answers = String::new();
        let mut used = Vec::new();
        let mut first = Stopwatch::default();
        for case in &subject.cases(&self.0)? {
            answers += &match subject.variant {
                None => first.time(|| (subject.problem.oracle)(case)),
                Some(variant) => {
                    let answered = variant.answered(case, Repeats::NONE);
                    first.add(&answered.first_call);
                    used.push(answered.heap);
                    answered.first.text()
                }
            };
            answers.push('\n');
        }
        std::fs::write(subject.folder.join(ANSWERS_FILE), answers)?;
        let checked = if subject.variant.is_none() || first.time >= WARM_UP_BELOW {
            cold(&first)
        } else {
            warm(subject.rotation(&self.0)?, false)
        };
        Ok(Ok(Checked { sample: with_heap(checked.sample, &used), ..checked }))
    }
}

fn cold(first: &Stopwatch) -> Checked {
    Checked {
        sample: Sample { vector_path: vector_path_used(), ..first.sample(1) },
        pace: Pace::cold(first.time),
    }
}

fn warm(mut rotation: Rotation<'_>, needs_its_pages: bool) -> Checked {
    let (pace, watch) = Pace::find(&mut rotation, needs_its_pages);
    let sample = if pace.is_short() {
        let ready = Ready::new(rotation, pace, &mut Vec::new(), true, pace.inputs_in(RUN_TIME / 2));
        alternate(vec![ready], false).remove(0)
    } else {
        Sample { set_up: rotation.set_up_time(), ..cold(&watch).sample }
    };
    Checked { sample, pace }
}

/// A bench's answers cannot leave the process, so they are checked here, and the file stays empty.
fn agree(subject: &Subject<'_>, inputs: &Inputs) -> Result<Result<Checked, Failure>> {
    let problem = subject.problem;
    let variant = subject.variant()?;
    let case = &subject.cases(inputs)?[0];
    let given =
        variant.answered(case, if variant.state == State::Scratch { SCRATCH_REPEATS } else { REPEATS });
    let Checked { mut sample, pace } =
        if given.first_call.time >= WARM_UP_BELOW && has_its_pages(&given.first_call) {
            cold(&given.first_call)
        } else {
            let mut rotation = subject.rotation(inputs)?;
            // This is a new state, so what a set-up built has had no call yet.
            rotation.run(u64::from(variant.has_set_up()), &mut Stopwatch::default());
            warm(rotation, true)
        };
    sample.set_up = sample.set_up.or(variant.has_set_up().then(|| given.set_up.into()));
    sample.first_call = Some(given.first_call.time.into());
    sample.drop_time = variant.routine.drop_time(case).map(Into::into);
    sample.answer_excerpt =
        Some(debug_excerpt(&given.first, EXCERPT_CHARS)).filter(|text| !matches!(&**text, "" | "()"));
    // Other answers may differ in their text, and yet agree.
    sample.answer =
        matches!(problem.agreement, Agreement::Equal).then(|| fingerprint::of_debug(&given.first));

    std::fs::write(subject.folder.join(ANSWERS_FILE), "")?;
    let deadline = Instant::now() + FURTHER_CHECKS.saturating_sub(given.first_call.time);
    if let Err(failure) = agreement::check(problem, variant, case, &given) {
        return Ok(Err(failure));
    }
    if let Inputs::Generated(recipe) = inputs {
        let generator = problem.generator(&recipe.generator)?;
        for seed in (1..).map(|step| recipe.seed.wrapping_add(step)).take_while(|_| Instant::now() < deadline)
        {
            let case = &generator.cases(&recipe.sizes, seed)[0];
            if let Err(failure) =
                agreement::check(problem, variant, case, &variant.answered(case, Repeats::NONE))
            {
                return Ok(Err(failure.and(format_args!("that is with --seed {seed}"))));
            }
        }
    }
    Ok(Ok(Checked { sample: with_heap(sample, &[given.heap]), pace }))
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
