//! Ranks a lab's variants: the job of `cargo bench` and of `constlab rank`.

mod budget;
mod checking;
mod choice;
mod counting;
mod growth;
mod inputs;
mod timing;

pub use choice::{Choice, Request};
pub use inputs::main_tests;

use super::bench::agreement::Agreement;
use super::contender::{VariantContender, WorkerConfig};
use super::judges;
use super::layouts::own_workers;
use super::sides::{Side, SideRequest};
use anyhow::Result;
use constlab_measure::engine::{
    Contender, Engine, Experiment, Measured, Recorder, Test, borrowed, was_interrupted,
};
use constlab_measure::os::users_files::Given;
use constlab_measure::record::{Board, CollectVec, Difference, Kind, ProblemRun};
use constlab_revisions::cargo::Cargo;
use std::time::{Duration, Instant};

/// A variant with a slower call is skipped at that size.
pub const CALL_LIMIT: Duration = Duration::from_secs(2);
/// The same, for a size or a file that the user chose.
pub const CHOSEN_CALL_LIMIT: Duration = Duration::from_secs(10);

pub struct Settings {
    pub quick: bool,
    pub seed: u64,
    /// For all the timing.
    pub budget: Option<Duration>,
    /// Under `cargo bench`, which can link other layouts.
    pub bench: Option<Cargo>,
    pub sides: SideRequest,
    /// The run is saved as a baseline, or compared with one.
    pub has_baseline: bool,
    pub command: Option<String>,
}

/// One problem's part of a run.
struct Ranking<'a> {
    request: &'a Request<'a>,
    settings: &'a Settings,
    contenders: &'a [VariantContender],
    engine: Engine<'a>,
    /// The main size, and then any others.
    experiments: Vec<Experiment>,
    sweep: Vec<Board>,
    differences: Vec<Difference>,
}

pub fn rank(requests: &[Request<'_>], settings: &Settings) -> Result<Measured> {
    let mut given = Given::default();
    requests.iter().flat_map(|request| &request.files).for_each(|path| given.add(path));
    let mut mains =
        requests.iter().map(|request| main_tests(request, settings)).collect::<Result<Vec<_>>>()?;
    let sides = match &settings.bench {
        Some(cargo) => settings.sides.build(cargo)?,
        None => Vec::new(),
    };
    let mut recorder = Recorder::start(settings.command.clone());
    let workers = own_workers(settings, &mut recorder)?;
    let counts = recorder.can_count();

    let entered = requests
        .iter()
        .zip(&mut mains)
        .map(|(request, (_, tests))| contenders(request, &workers, &sides, tests, &mut recorder.notes));
    let contenders = entered.collect::<Result<Vec<_>>>()?;
    let start = |(request, contenders)| Ranking::new(request, settings, contenders, &workers);
    let mut rankings = requests.iter().zip(contenders.iter().map(Vec::as_slice)).map(start).collect_vec();
    let is_interrupted = was_interrupted(measure(&mut rankings, mains, &sides, counts))?;
    let runs = rankings.into_iter().map(|ranking| ranking.finish(&mut recorder.notes)).collect_vec();
    Ok(Measured { record: recorder.finish(Kind::Variants, settings.quick, runs), is_interrupted, given })
}

/// The chosen variants, and then those of each side. Takes out the tests that a side makes otherwise.
fn contenders(
    request: &Request<'_>,
    workers: &WorkerConfig,
    sides: &[Side],
    tests: &mut Vec<Test>,
    notes: &mut Vec<String>,
) -> Result<Vec<VariantContender>> {
    let (problem, call_limit) =
        (request.problem, if request.is_chosen() { CHOSEN_CALL_LIMIT } else { CALL_LIMIT });
    let workers = WorkerConfig { call_limit, ..workers.clone() };
    let mut own = request
        .variants
        .iter()
        .map(|variant| VariantContender::new(problem, variant, &workers))
        .collect_vec();
    // Two builds cannot share a process, and all must be timed in the same way.
    if sides.is_empty() {
        own = VariantContender::sharing_processes(own);
    }
    let (names, mut all, mut said) =
        (problem.variants.iter().map(|one| one.name()).collect_vec(), own.clone(), Vec::new());
    for side in sides {
        all.extend(side.contenders((&own, &names), tests, &mut said)?);
    }
    if !sides.is_empty() && matches!(problem.agreement, Agreement::SameIf(_)) {
        said.push("Answers are checked within each side, since same_if cannot reach across two.".to_owned());
    }
    notes.extend(said.iter().map(|note| format!("{}: {note}", problem.spec.name)));
    Ok(all)
}

/// Everything is checked first, which shows how to share the budget.
fn measure(
    rankings: &mut [Ranking<'_>],
    mains: Vec<(Option<usize>, Vec<Test>)>,
    sides: &[Side],
    counts: bool,
) -> Result<()> {
    let start = Instant::now();
    for (ranking, (n, tests)) in rankings.iter_mut().zip(mains) {
        ranking.check(n, tests, sides)?;
    }
    timing::time(rankings, start.elapsed())?;
    #[cfg(feature = "profile")]
    rankings.iter_mut().try_for_each(Ranking::profile)?;
    if counts { counting::count(rankings) } else { Ok(()) }
}

impl<'a> Ranking<'a> {
    fn new(
        request: &'a Request<'a>,
        settings: &'a Settings,
        contenders: &'a [VariantContender],
        workers: &WorkerConfig,
    ) -> Self {
        let names = contenders.iter().map(Contender::name).collect_vec();
        let engine = Engine::new(borrowed(contenders), judges::of_variants(request.problem, &names, workers));
        Self {
            request,
            settings,
            contenders,
            engine,
            experiments: Vec::new(),
            sweep: Vec::new(),
            differences: Vec::new(),
        }
    }

    fn titled(&self, stage: &str) -> String {
        format!("{}: {stage}", self.request.problem.spec.name)
    }

    /// A ranking is worth having where nothing can be sampled.
    #[cfg(feature = "profile")]
    fn profile(&mut self) -> Result<()> {
        let questions = &self.request.problem.spec.questions;
        match crate::profiles::differences(questions, self.contenders, &self.experiments, self.settings.quick)
        {
            Ok(differences) => self.differences = differences,
            Err(error) => self.engine.notes.push(format!("The questions' lines are left out: {error:#}")),
        }
        Ok(constlab_measure::os::process::interrupt::check()?)
    }

    fn finish(mut self, notes: &mut Vec<String>) -> ProblemRun {
        let spec = &self.request.problem.spec;
        notes.extend(self.engine.notes.iter().map(|note| format!("{}: {note}", spec.name)));
        let mut boards = self.experiments.into_iter().map(|experiment| experiment.board).collect_vec();
        boards.iter_mut().chain(&mut self.sweep).for_each(|board| self.engine.tidy(board));
        let is_usual = boards.first().is_some_and(|board| board.n == Some(spec.usual_n));
        ProblemRun {
            name: spec.name.to_owned(),
            title: spec.title.to_owned(),
            judge: spec.judge_limits,
            inputs_per_judge_file: is_usual
                .then(|| spec.judge_file_sizes().iter().sum::<usize>() as f64 / spec.usual_n as f64),
            item: self.request.problem.items.as_ref().map(|items| items.noun.to_owned()),
            calling: Some(self.request.problem.calling()),
            is_unchecked: matches!(self.request.problem.agreement, Agreement::Unchecked),
            contenders: self.engine.infos(),
            questions: spec.questions.clone(),
            published: spec.published.map(str::to_owned),
            boards,
            sweep: self.sweep,
            differences: self.differences,
            ..ProblemRun::default()
        }
    }
}
