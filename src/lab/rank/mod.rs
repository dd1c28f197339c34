//! Ranks a lab's variants: the job of `cargo bench` and of `constlab rank`.

mod choice;
mod growth;

pub use choice::{Choice, Request};

use super::cargo::Cargo;
use super::contender::{VariantContender, WorkerConfig};
use super::judges;
use super::problem::AnyGenerator;
use super::profiles;
use crate::engine::rounds::Plan;
use crate::engine::{
    Contender, CountPlan, Engine, Experiment, Measured, Recorder, StoppingRule, Test, borrowed,
    was_interrupted,
};
use crate::os::console::{stage, tell};
use crate::os::files;
use crate::os::machine::{checkout_commit, on_all_cores};
use crate::os::process::interrupt;
use crate::os::users_files::Given;
use crate::record::profile::Difference;
use crate::record::text::{UniqueNames, counted};
use crate::record::{Board, Kind, ProblemRun};
use anyhow::{Context, Result};
use std::time::{Duration, Instant};

/// A variant with a slower call is skipped at that size.
pub const CALL_LIMIT: Duration = Duration::from_secs(2);
/// The same, for a size or a file that the user chose.
pub const CHOSEN_CALL_LIMIT: Duration = Duration::from_secs(10);
/// The default budget is so much a variant, up to a bound.
const FULL_BUDGET: (Duration, Duration) = (Duration::from_secs(20), Duration::from_secs(360));
const QUICK_BUDGET: (Duration, Duration) = (Duration::from_millis(1500), Duration::from_secs(24));
/// The shares of a problem's budget that go to the smaller size and to the sweep.
const SMALLER_SHARE: f64 = 0.03;
const SWEEP_SHARE: f64 = 0.16;
const PROCESS_TIME: Duration = Duration::from_millis(5);
/// Half of the widest interval that a run settles for.
const WIDEST_REACH: f64 = 0.03;
const FAR_BEHIND: f64 = 20.0;
/// A problem gets at least this part of an even share, however quick its calls are.
const LEAST_SHARE: f64 = 0.4;
const COUNTING: CountPlan =
    CountPlan { every_input: Duration::from_millis(100), worst_input: Duration::from_secs(3) };

pub struct Settings {
    pub quick: bool,
    pub seed: u64,
    /// For all the timing.
    pub budget: Option<Duration>,
    /// Under `cargo bench`, which can link other layouts.
    pub bench: Option<Cargo>,
    pub command: Option<String>,
}

/// One problem's part of a run.
struct Ranking<'a> {
    request: &'a Request<'a>,
    settings: &'a Settings,
    contenders: &'a [VariantContender],
    engine: Engine<'a>,
    /// The main size, and perhaps a smaller one.
    experiments: Vec<Experiment>,
    sweep: Vec<Board>,
    differences: Vec<Difference>,
}

pub fn rank(requests: &[Request<'_>], settings: &Settings) -> Result<Measured> {
    let mut given = Given::default();
    requests.iter().flat_map(|request| &request.files).for_each(|path| given.add(path));
    let mains = requests.iter().map(|request| main_tests(request, settings)).collect::<Result<Vec<_>>>()?;
    let (workers, mut notes) = workers(settings)?;
    let mut recorder = Recorder::start(settings.command.clone());
    recorder.notes.append(&mut notes);
    if let Some(bench) = &settings.bench {
        recorder.machine.commit = checkout_commit();
        recorder.machine.bench_options = bench.compiler_options().ok();
    }
    let counts = recorder.can_count();

    let contenders: Vec<Vec<_>> = requests.iter().map(|request| contenders(request, &workers)).collect();
    let start = |(request, contenders)| Ranking::new(request, settings, contenders, &workers);
    let mut rankings: Vec<_> = requests.iter().zip(contenders.iter().map(Vec::as_slice)).map(start).collect();
    let is_interrupted = was_interrupted(measure(&mut rankings, mains, settings, counts))?;
    let runs = rankings.into_iter().map(|ranking| ranking.finish(&mut recorder.notes)).collect();
    Ok(Measured { record: recorder.finish(Kind::Variants, settings.quick, runs), is_interrupted, given })
}

/// With what the record should say of it.
fn workers(settings: &Settings) -> Result<(WorkerConfig, Vec<String>)> {
    let (mut workers, mut notes) = (WorkerConfig::plain(CALL_LIMIT)?, Vec::new());
    if cfg!(debug_assertions) {
        notes.push("This is a debug build, so its times say nothing about optimised code.".to_owned());
    }
    if let Some(bench) = &settings.bench {
        tell("linking the bench in each code layout");
        match bench.link_layouts() {
            Ok(layouts) => workers.layouts = layouts,
            Err(error) => notes.push(format!("The bench could not be linked in other layouts: {error:#}")),
        }
        interrupt::check()?;
    }
    Ok((workers, notes))
}

fn contenders(request: &Request<'_>, workers: &WorkerConfig) -> Vec<VariantContender> {
    let call_limit = if request.is_chosen() { CHOSEN_CALL_LIMIT } else { CALL_LIMIT };
    let workers = WorkerConfig { call_limit, ..workers.clone() };
    request.variants.iter().map(|variant| VariantContender::new(request.problem, variant, &workers)).collect()
}

fn generated(request: &Request<'_>, generators: &[&AnyGenerator], n: usize, seed: u64) -> Result<Vec<Test>> {
    let problem = request.problem;
    generators
        .iter()
        .map(|generator| {
            let mut test = problem.generated_test(generator, generator.sizes(&problem.spec, n), seed)?;
            problem.fingerprint(&mut test).map(|()| test)
        })
        .collect()
}

/// With their size, if they all have the same.
pub fn main_tests(request: &Request<'_>, settings: &Settings) -> Result<(Option<usize>, Vec<Test>)> {
    let spec = &request.problem.spec;
    let n = request.n.unwrap_or(if settings.quick { spec.quick_n } else { spec.usual_n });
    let mut tests = generated(request, &request.generators, n, settings.seed)?;
    for path in &request.files {
        let name = path.display().to_string();
        tests.push(request.problem.test_of_text(&name, files::open(path)?).context(name.clone())?);
    }
    let mut names = UniqueNames::default();
    tests.iter_mut().for_each(|test| test.about.name = names.take(&test.about.name));
    Ok((request.files.is_empty().then_some(n), tests))
}

/// Everything is checked first, which shows how to share the budget. What one problem leaves of
/// its share goes to the next.
fn measure(
    rankings: &mut [Ranking<'_>],
    mains: Vec<(Option<usize>, Vec<Test>)>,
    settings: &Settings,
    counts: bool,
) -> Result<()> {
    rankings.iter_mut().zip(mains).try_for_each(|(ranking, (n, tests))| ranking.check(n, tests))?;
    let (each, most) = if settings.quick { QUICK_BUDGET } else { FULL_BUDGET };
    let variants: usize = rankings.iter().map(|ranking| ranking.contenders.len()).sum();
    let deadline = Instant::now() + settings.budget.unwrap_or(most.min(each * variants as u32));
    let least = LEAST_SHARE * rankings.iter().map(Ranking::weight).sum::<f64>() / rankings.len() as f64;
    let weights: Vec<_> = rankings.iter().map(|ranking| ranking.weight().max(least)).collect();
    for (index, ranking) in rankings.iter_mut().enumerate() {
        let share = weights[index] / weights[index..].iter().sum::<f64>();
        ranking.time(deadline.saturating_duration_since(Instant::now()).mul_f64(share))?;
    }
    rankings.iter_mut().try_for_each(Ranking::profile)?;
    for ranking in rankings.iter_mut().filter(|_| counts) {
        let title = ranking.titled("counting instructions and simulated misses");
        ranking.engine.count(&mut ranking.experiments, COUNTING, &title)?;
    }
    Ok(())
}

impl<'a> Ranking<'a> {
    fn new(
        request: &'a Request<'a>,
        settings: &'a Settings,
        contenders: &'a [VariantContender],
        workers: &WorkerConfig,
    ) -> Self {
        let names: Vec<_> = contenders.iter().map(Contender::name).collect();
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

    fn check(&mut self, n: Option<usize>, tests: Vec<Test>) -> Result<()> {
        tell(self.titled(&format!("checking {} on small cases", counted(self.contenders.len(), "variant"))));
        for (contender, passed) in
            self.contenders.iter().zip(on_all_cores(self.contenders, VariantContender::run_suite))
        {
            passed?.err().into_iter().for_each(|failure| self.engine.fail(contender.name(), failure));
        }
        let (request, largest) = (self.request, tests.iter().filter_map(|test| test.largest_n).max());
        self.check_experiment(n, tests)?;

        // At the smaller size, skipped variants have their turn, and every input can be counted.
        let small_n = request.problem.spec.quick_n;
        let is_wanted =
            !self.experiments[0].board.skips.is_empty() || !request.is_chosen() && !self.settings.quick;
        if is_wanted && Some(small_n) < largest && request.problem.spec.accepted_n.contains(&small_n) {
            let all: Vec<_> = request.problem.generators.iter().collect();
            let generators = if request.generators.is_empty() { &all } else { &request.generators };
            self.check_experiment(
                Some(small_n),
                generated(request, generators, small_n, self.settings.seed)?,
            )?;
        }
        Ok(())
    }

    fn check_experiment(&mut self, n: Option<usize>, tests: Vec<Test>) -> Result<()> {
        let experiment = Experiment::at(n);
        let bar =
            stage(self.titled(&format!("checking the answers {}", experiment.board.place())), tests.len());
        self.experiments.push(experiment);
        let (entered, last) = (self.engine.sound(), self.experiments.len() - 1);
        self.engine.check(&mut self.experiments[last], tests, &entered, &bar)
    }

    /// Slow variants need more time for the same precision, though not in proportion. The sides of
    /// a question need that precision, however slow they are.
    fn weight(&self) -> f64 {
        let round = |is_in: &dyn Fn(&str) -> bool| {
            let cells = self.experiments[0].board.cells.iter().filter(|cell| is_in(&cell.contender));
            (cells.map(|cell| cell.rough_time().duration() + PROCESS_TIME).sum::<Duration>() + PROCESS_TIME)
                .as_secs_f64()
        };
        let sides = self.rule().close_looks.concat();
        round(&|_| true).powf(0.7) + round(&|name| sides.iter().any(|side| side == name))
    }

    fn rule(&self) -> StoppingRule {
        let contrasts = self.request.problem.spec.questions.iter().flat_map(|question| &question.contrasts);
        let mut close_looks: Vec<_> =
            contrasts.map(|contrast| [contrast.first.clone(), contrast.second.clone()]).collect();
        if let [first, second] = self.contenders {
            close_looks.push([first.name().to_owned(), second.name().to_owned()]);
        }
        let infos = self.engine.infos().into_iter();
        let pairs = infos.filter_map(|info| Some([info.parent?.name, info.name])).collect();
        StoppingRule {
            widest_reach: WIDEST_REACH,
            far_behind: FAR_BEHIND,
            pairs,
            close_looks,
            ..StoppingRule::default()
        }
    }

    /// The main size goes last, and gets all that the others leave.
    fn time(&mut self, budget: Duration) -> Result<()> {
        let (start, rule) = (Instant::now(), self.rule());
        self.sweep(budget.mul_f64(SWEEP_SHARE), &rule.close_looks)?;
        for index in (0..self.experiments.len()).rev() {
            let allowed = if index == 0 {
                budget.saturating_sub(start.elapsed())
            } else {
                budget.mul_f64(SMALLER_SHARE)
            };
            let plan = Plan::shown(
                &self.titled(&format!("timing {}", self.experiments[index].board.place())),
                allowed,
                self.settings.seed,
            );
            self.engine.time(&mut self.experiments[index], &rule, &plan)?;
        }
        Ok(())
    }

    /// A ranking is worth having where nothing can be sampled.
    fn profile(&mut self) -> Result<()> {
        let questions = &self.request.problem.spec.questions;
        match profiles::differences(questions, self.contenders, &self.experiments, self.settings.quick) {
            Ok(differences) => self.differences = differences,
            Err(error) => self.engine.notes.push(format!("The questions' lines are left out: {error:#}")),
        }
        Ok(interrupt::check()?)
    }

    fn finish(mut self, notes: &mut Vec<String>) -> ProblemRun {
        let spec = &self.request.problem.spec;
        notes.extend(self.engine.notes.iter().map(|note| format!("{}: {note}", spec.name)));
        let mut boards: Vec<_> = self.experiments.into_iter().map(|experiment| experiment.board).collect();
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
