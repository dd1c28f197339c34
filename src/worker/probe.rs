//! A variant's first call on an input: its answers, its memory, and roughly its time.

use super::{Job, Source, vector_path_used};
use crate::problem::AnyProblem;
use crate::units::{Bytes, Nanos};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::time::{Duration, Instant};

/// A first call is cold, which matters only when it is shorter than this.
const REPEAT_BELOW: Duration = Duration::from_millis(5);

#[derive(Serialize, Deserialize)]
pub struct Probe {
    pub variant: String,
    pub source: Source,
}

#[derive(Serialize, Deserialize)]
pub struct Probed {
    pub answers: Vec<String>,
    pub time: Nanos,
    pub peak: Bytes,
    pub vector_path: Option<String>,
}

impl Job for Probe {
    const KIND: &'static str = "probe";
    type Reply = Probed;

    fn work(self, problem: &AnyProblem, _folder: &Path) -> Result<Probed> {
        let (variant, cases) = (problem.variant(&self.variant)?, self.source.cases(problem)?);
        let start = Instant::now();
        let (answers, peaks): (_, Vec<_>) = cases.iter().map(|case| variant.answer_and_peak(case)).unzip();
        let mut time = start.elapsed();
        if time < REPEAT_BELOW {
            let start = Instant::now();
            variant.run(&cases);
            time = start.elapsed();
        }
        let peak = peaks.into_iter().max().unwrap_or(Bytes(0));
        Ok(Probed { answers, time: time.into(), peak, vector_path: vector_path_used() })
    }
}
