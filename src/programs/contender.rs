//! A whole program as a contender. It is ranked by wall time, and limited by CPU time.

use super::toolchain::{Built, Executable};
use crate::engine::{Attempt, Contender, Outcome, Placement, Test};
use crate::os::callgrind;
use crate::os::layouts::PADDING_VARIABLE;
use crate::os::process::{Launch, Limits, own_executable};
use crate::record::units::{Bytes, Nanos};
use crate::record::{ContenderInfo, Counts, Failure, Sample};
use anyhow::Result;
use std::time::Duration;

#[derive(Clone)]
pub struct ProgramContender {
    info: ContenderInfo,
    pub built: Built,
    pub limits: Limits,
    file_io: Option<String>,
}

impl ProgramContender {
    pub fn new(name: String, built: Built, limits: Limits, file_io: Option<String>) -> Self {
        let info = ContenderInfo {
            name,
            idea: built.as_ref().map_or(String::new(), |executable| executable.description.clone()),
            layouts: built.as_ref().map_or(1, |executable| executable.layouts.len()),
            source: built.as_ref().ok().and_then(|executable| executable.source.clone()),
            failure: built.as_ref().err().cloned(),
            ..ContenderInfo::default()
        };
        Self { info, built, limits, file_io }
    }

    /// A variant as a process that reads and prints, as a submission does.
    pub fn solving(problem: &str, variant: &str) -> Result<Executable> {
        let arguments = ["solve", problem, "--variant", variant];
        let description = format!("constlab {}", arguments.join(" "));
        Ok(Executable::ready(own_executable()?.into(), arguments.map(Into::into).to_vec(), description))
    }

    pub fn launch<'a>(&'a self, executable: &Executable, test: &'a Test, placement: Placement) -> Launch<'a> {
        let launch = test.fed_to(executable.launch(placement.layout, self.limits));
        Launch { file_io: self.file_io.as_deref(), ..launch }
            .with_variable(PADDING_VARIABLE, "x".repeat(placement.padding_bytes))
    }
}

impl Contender for ProgramContender {
    fn info(&self) -> &ContenderInfo {
        &self.info
    }

    fn answer(&self, test: &Test, placement: Placement) -> Result<Attempt> {
        let finished = match &self.built {
            Ok(executable) => self.launch(executable, test, placement).run()?,
            Err(failure) => return Ok(Outcome::Failed(failure.clone()).into()),
        };
        let used = finished.usage.resources;
        let sample = Sample {
            time: finished.usage.wall,
            cpu: Some(used.cpu().into()),
            system: Some(Nanos(used.system.as_nanos() as f64)),
            page_faults: Some(used.page_faults),
            peak: Some(Bytes(used.peak_bytes)),
            ..Sample::default()
        };
        let outcome = finished.failure().map(with_hint).map_or(Outcome::Done(sample), Outcome::Failed);
        let took = Some(finished.took());
        Ok(Attempt { outcome, output: Some(finished.output()), last_words: finished.last_words(), took })
    }

    fn time(&self, test: &Test, placement: Placement) -> Result<Attempt> {
        let mut attempt = self.answer(test, placement)?;
        if let Outcome::Done(sample) = &mut attempt.outcome {
            sample.yardstick = Some(crate::os::machine::yardstick());
        }
        Ok(attempt)
    }

    fn count(&self, tests: &[&Test], native: Duration) -> Result<Vec<Counts>> {
        let executable = self.built.as_ref().map_err(Clone::clone)?;
        let count = |test: &&Test| {
            let launch = self.launch(executable, test, Placement::default());
            callgrind::count_process(Launch { limits: callgrind::limits(native), ..launch })
        };
        tests.iter().map(count).collect()
    }
}

fn with_hint(failure: Failure) -> Failure {
    match failure.detail.contains("No such file or directory") {
        true => failure.and("programs run in an empty folder, and --file PATH puts a file there"),
        false => failure,
    }
}
