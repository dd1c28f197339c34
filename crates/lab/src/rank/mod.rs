//! Ranks a lab's variants: the job of `cargo bench` and of `constlab rank`.

mod choice;
mod growth;

pub use choice::{Choice, Request};

use super::bench::agreement::Agreement;
use super::contender::{VariantContender, WorkerConfig};
use super::judges;
use super::layouts::own_workers;
use super::problem::AnyGenerator;
use constlab_revisions::cargo::Cargo;

use super::sides::{Side, SideRequest};
use anyhow::{Context, Result};
use constlab_measure::engine::rounds::Plan;
use constlab_measure::engine::{
    Contender, CountPlan, Engine, Experiment, Measured, Recorder, StoppingRule, Test, borrowed,
    was_interrupted,
};
use constlab_measure::os::console::{stage, tell};
use constlab_measure::os::files;
use constlab_measure::os::machine::on_all_cores;
use constlab_measure::os::users_files::Given;
use constlab_measure::record::profile::Difference;
use constlab_measure::record::text::{UniqueNames, counted};
use constlab_measure::record::{Board, Kind, ProblemRun};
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
const SWEEP_SHARE: f64 = 0.13;
/// With a budget below this, a bench gets neither a sweep nor counts, which would take longer than it.
const GLANCE: Duration = Duration::from_secs(1);
/// Variants that take turns need no more than this for each input, or so many calls.
const BUDGET_IN_TURNS: (Duration, u32) = (Duration::from_secs(1), 20_000);
const SWEEP_SHARE_IN_TURNS: f64 = 0.3;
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
    /// The main size, and perhaps a smaller one.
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
    let mut rankings: Vec<_> = requests.iter().zip(contenders.iter().map(Vec::as_slice)).map(start).collect();
    let is_interrupted = was_interrupted(measure(&mut rankings, mains, settings, counts))?;
    let runs = rankings.into_iter().map(|ranking| ranking.finish(&mut recorder.notes)).collect();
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
    let mut own = Vec::from_iter(
        request.variants.iter().map(|variant| VariantContender::new(problem, variant, &workers)),
    );
    // Two builds cannot share a process, and all must be timed in the same way.
    own.iter_mut().for_each(|one| one.shares_processes = !problem.has_text && sides.is_empty());
    let (names, mut all, mut said) =
        (Vec::from_iter(problem.variants.iter().map(|one| one.name())), own.clone(), Vec::new());
    for side in sides {
        all.extend(side.contenders((&own, &names), tests, &mut said)?);
    }
    if !sides.is_empty() && matches!(problem.agreement, Agreement::SameIf(_)) {
        said.push("Answers are checked within each side, since same_if cannot reach across two.".to_owned());
    }
    notes.extend(said.iter().map(|note| format!("{}: {note}", problem.spec.name)));
    Ok(all)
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
    let variants: usize = rankings.iter().map(|ranking| ranking.request.variants.len()).sum();
    let deadline = Instant::now() + settings.budget.unwrap_or(most.min(each * variants as u32));
    let least = LEAST_SHARE * rankings.iter().map(Ranking::weight).sum::<f64>() / rankings.len() as f64;
    let weights: Vec<_> = rankings.iter().map(|ranking| ranking.weight().max(least)).collect();
    for (index, ranking) in rankings.iter_mut().enumerate() {
        let share = weights[index] / weights[index..].iter().sum::<f64>();
        ranking.time(deadline.saturating_duration_since(Instant::now()).mul_f64(share))?;
    }
    #[cfg(feature = "profile")]
    rankings.iter_mut().try_for_each(Ranking::profile)?;
    for ranking in rankings.iter_mut().filter(|_| counts) {
        if ranking.is_a_glance() && settings.sides.is_empty() && !settings.has_baseline {
            tell(ranking.titled("instructions are counted from --seconds 1 up"));
            continue;
        }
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

    fn is_a_glance(&self) -> bool {
        !self.request.problem.has_text && self.settings.budget.is_some_and(|budget| budget < GLANCE)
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
        let board = &self.experiments[0].board;
        let total = |one: &VariantContender| {
            board.cells_of(one.name()).map(|cell| cell.rough_time().duration()).sum::<Duration>()
        };
        let is_slow = self.contenders.iter().any(|one| total(one) > COUNTING.every_input);
        let is_wanted = self.settings.sides.is_empty()
            && (!board.skips.is_empty() || is_slow && !request.is_chosen() && !self.settings.quick);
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

    /// A round's time, since every problem needs about as many rounds.
    fn weight(&self) -> f64 {
        let runs =
            self.experiments[0].board.cells.iter().map(|cell| cell.rough_time().duration() + PROCESS_TIME);
        (runs.sum::<Duration>() + PROCESS_TIME).as_secs_f64()
    }

    fn rule(&self) -> StoppingRule {
        if !self.settings.sides.is_empty() {
            let infos = self.engine.infos().into_iter();
            let on_every_input =
                infos.filter_map(|info| Some([info.counterpart?.variant, info.name])).collect();
            return StoppingRule {
                places: 0,
                widest_reach: WIDEST_REACH,
                on_every_input,
                ..StoppingRule::default()
            };
        }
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
    fn time(&mut self, mut budget: Duration) -> Result<()> {
        let (start, rule, mut sweep_share) = (Instant::now(), self.rule(), SWEEP_SHARE);
        let is_sweep_chosen = self.request.problem.spec.is_sweep_chosen;
        if self.settings.budget.is_none() && self.contenders[0].shares_processes && !is_sweep_chosen {
            let cells = self.experiments.iter().flat_map(|one| &one.board.cells);
            let enough = cells
                .map(|cell| BUDGET_IN_TURNS.0.max(cell.rough_time().duration() * BUDGET_IN_TURNS.1))
                .sum();
            if enough < budget {
                (budget, sweep_share) = (enough, SWEEP_SHARE_IN_TURNS);
            }
        }
        if self.settings.sides.is_empty() && (is_sweep_chosen || !self.is_a_glance()) {
            self.sweep(budget.mul_f64(sweep_share), &rule.close_looks)?;
        }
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
