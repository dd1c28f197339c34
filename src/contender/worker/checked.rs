//! The jobs that find out what a variant answers.

use super::timed::{Timer, time_calls, time_variant, warm_if_short};
use super::{Inputs, Job, Subject, Ticket, vector_path_used};
use crate::model::{Failure, Sample};
use crate::problem::bench::agreement;
use crate::problem::suite::{self, Passed};
use crate::problem::{AnyVariant, Case};
use crate::sys::scratch::Stored;
use anyhow::Result;
use serde::{Deserialize, Serialize};

/// A file, since a variant may print to standard output while it is debugged.
const ANSWERS_FILE: &str = "answers";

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
        let (cases, mut answers, mut peak) = (subject.cases(&self.0)?, String::new(), None);
        if let Some(variant) = subject.variant.filter(|_| !subject.problem.has_text) {
            return agree(subject, variant, &cases);
        }
        let mut sample = time_calls(1, || {
            for case in &cases {
                let answered = subject.variant.map(|variant| variant.answer_and_peak(case));
                peak = peak.max(answered.as_ref().map(|answered| answered.1));
                answers +=
                    &answered.map_or_else(|| (subject.problem.oracle)(case), |answered| answered.0.text());
                answers.push('\n');
            }
        });
        std::fs::write(subject.folder.join(ANSWERS_FILE), answers)?;
        if let Some(variant) = subject.variant {
            sample = warm_if_short(sample, &mut *variant.prepare(&cases));
        }
        Ok(Ok(Sample { peak, vector_path: vector_path_used(), ..sample }))
    }
}

/// A bench's answers cannot leave the process, so they are checked here, and the file stays empty.
fn agree(subject: &Subject<'_>, variant: &AnyVariant, cases: &[Case]) -> Result<Result<Sample, Failure>> {
    let sample = time_variant(variant, cases, Timer::Direct, subject.folder)?;
    let answers: Vec<_> = cases.iter().map(|case| variant.answer_and_peak(case)).collect();
    std::fs::write(subject.folder.join(ANSWERS_FILE), "")?;
    let mut pairs = cases.iter().zip(&answers);
    let agreed =
        pairs.try_for_each(|(case, (given, _))| agreement::check(subject.problem, variant, case, &**given));
    Ok(agreed.map(|()| Sample { peak: answers.iter().map(|answer| answer.1).max(), ..sample }))
}

impl Ticket<Answers> {
    pub fn answers(&self) -> Stored {
        Stored::owned_by(self.folder.clone(), self.folder.path().join(ANSWERS_FILE))
    }
}
