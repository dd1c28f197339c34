//! The lab's own benches. Each compares itself, as under `cargo bench -- --against`, and its record is taken in.

use crate::Request;
use crate::harness::{Process, listed_names};
use anyhow::{Result, ensure};
use constlab_measure::os::console::tell;
use constlab_measure::os::scratch;
use constlab_measure::record::ProblemRun;
use constlab_report::folder;
use constlab_revisions::{Built, Invocation};
use std::time::Duration;

/// The bench targets of one name, in whichever packages.
pub struct LabBench {
    name: String,
    /// Of its variants and inputs that match the filters.
    pub count: usize,
}

/// Those that have anything to time.
pub fn listed(targets: &[&Built], filters: &[String]) -> Result<Vec<LabBench>> {
    let mut benches: Vec<LabBench> = Vec::new();
    for built in targets {
        let words = ["--bench", "--list"].into_iter().chain(filters.iter().map(String::as_str));
        let finished = Process::first(built).launch(words).run()?;
        // With a filter, it also fails if nothing matches.
        let is_sound = finished.failure().is_none() || !filters.is_empty();
        ensure!(is_sound, "the bench {} fails: {}", built.target.name, finished.last_words());
        let count = listed_names(&finished)?.len();
        match benches.iter_mut().find(|bench| bench.name == built.target.name) {
            Some(bench) => bench.count += count,
            None => benches.push(LabBench { name: built.target.name.clone(), count }),
        }
    }
    benches.retain(|bench| bench.count > 0);
    Ok(benches)
}

impl LabBench {
    pub fn compare(
        &self,
        today: &Invocation,
        request: &Request,
        budget: Option<Duration>,
        notes: &mut Vec<String>,
    ) -> Result<Vec<ProblemRun>> {
        tell(format_args!("{}: building {} and timing", self.name, request.revision));
        let out = scratch::folder()?;
        let mut words =
            vec![format!("--against={}", request.revision), format!("--out={}", out.path().display())];
        words.extend(budget.map(|budget| format!("--seconds={}", budget.as_secs_f64().max(0.001))));
        words.extend(request.builds.iter().map(|build| format!("--build={build}")));
        words.extend(request.has_one_layout.then(|| "--one-layout".to_owned()));
        words.extend_from_slice(&request.filters);
        let finished = today.of_bench(&self.name).run(&words)?;

        let mut problems = Vec::new();
        let files = walkdir::WalkDir::new(out.path()).sort_by_file_name().into_iter().flatten();
        for file in files.filter(|file| file.file_name() == folder::RECORD) {
            let record = folder::load(file.path())?;
            notes.extend(Vec::from_iter(record.notes.into_iter().filter(|note| !notes.contains(note))));
            problems.extend(record.problems);
        }
        let said = finished.end_of_messages();
        let error = said.lines().rev().find_map(|line| line.strip_prefix("constlab: "));
        ensure!(!problems.is_empty(), "{}", error.map_or(finished.last_words(), str::to_owned));
        Ok(problems)
    }
}
