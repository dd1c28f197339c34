//! The jobs that find out what a variant answers.

use super::timed::{time_calls, warm_if_short};
use super::{Inputs, Job, Subject, Ticket, vector_path_used};
use crate::model::{Failure, Sample};
use crate::problem::suite::{self, Passed};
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
        Ok(suite::check(subject.problem, subject.variant()?, &suite::suite(subject.problem)))
    }
}

/// Writes one answer a line, and measures the peak heap.
#[derive(Serialize, Deserialize)]
pub struct Answers(pub Inputs);

impl Job for Answers {
    const KIND: &'static str = "answers";
    type Reply = Sample;

    fn work(self, subject: &Subject<'_>) -> Result<Sample> {
        let (cases, mut answers, mut peak) = (subject.cases(&self.0)?, String::new(), None);
        let mut sample = time_calls(1, || {
            for case in &cases {
                let answered = subject.variant.map(|variant| variant.answer_and_peak(case));
                peak = peak.max(answered.as_ref().map(|answered| answered.1));
                answers += &answered.map_or_else(|| (subject.problem.oracle)(case), |answered| answered.0);
                answers.push('\n');
            }
        });
        std::fs::write(subject.folder.join(ANSWERS_FILE), answers)?;
        if let Some(variant) = subject.variant {
            sample = warm_if_short(sample, || variant.run(&cases));
        }
        Ok(Sample { peak, vector_path: vector_path_used(), ..sample })
    }
}

impl Ticket<Answers> {
    pub fn answers(&self) -> Stored {
        Stored::owned_by(self.folder.clone(), self.folder.path().join(ANSWERS_FILE))
    }
}
