//! From a request to a run record: verify, time, count, duel. Nothing here renders.

pub mod calibrate;
pub mod callgrind;
mod cells;
mod counts;
pub mod duels;
pub mod effort;
pub mod iai;
pub mod machine;
pub mod pairs;
pub mod scale;
mod sweep;

use crate::console::{counted, stage, tell};
use crate::problem::{AnyGenerator, AnyProblem, AnyVariant};
use crate::record::{Board, Contender, Failure, Input, Parent, ProblemRun, digest};
use crate::verify;
use crate::worker::Source;
use anyhow::{Result, ensure};
use callgrind::Counter;
use effort::{CALL_LIMIT, CHOSEN_CALL_LIMIT, Effort};
use std::path::{Path, PathBuf};

/// What to measure of one problem.
pub struct Request<'a> {
    pub problem: &'a AnyProblem,
    pub variants: Vec<&'a AnyVariant>,
    pub generators: Vec<&'a AnyGenerator>,
    pub files: Vec<PathBuf>,
    pub n: Option<usize>,
    pub seed: u64,
}

/// A board in the making, and where workers get each of its inputs.
#[derive(Default)]
struct Bench {
    board: Board,
    sources: Vec<Source>,
    largest_n: usize,
}

struct Session<'a> {
    request: &'a Request<'a>,
    effort: &'a Effort,
    failures: Vec<(String, Failure)>,
    notes: &'a mut Vec<String>,
}

pub fn measure(
    request: &Request<'_>,
    effort: &Effort,
    counter: Option<Counter>,
    notes: &mut Vec<String>,
) -> Result<ProblemRun> {
    let (problem, spec) = (request.problem, &request.problem.spec);
    let scratch = crate::process::scratch_folder()?;
    let is_chosen = request.n.is_some() || !request.files.is_empty();
    let main_n = request.n.unwrap_or(if effort.quick { spec.quick_n } else { spec.usual_n });
    let mut main = Bench::generated(request, &request.generators, main_n);
    for path in &request.files {
        main.add_file(problem, path, scratch.path())?;
    }

    let mut session = Session { request, effort, failures: Vec::new(), notes };
    session.verify()?;
    let mut benches = Vec::new();
    let mut smaller_sizes =
        [spec.usual_n, spec.usual_n.saturating_mul(spec.quick_n).isqrt(), spec.quick_n].into_iter();
    let mut next = Some((main, if is_chosen { CHOSEN_CALL_LIMIT } else { CALL_LIMIT }));
    while let Some((mut bench, call_limit)) = next.take() {
        session.fill(&mut bench, call_limit)?;
        // A full run goes on down to sizes at which even the slow variants can be counted.
        let goes_on = !bench.board.skips.is_empty() || !is_chosen && !effort.quick;
        if let Some(n) =
            smaller_sizes.find(|&n| goes_on && n < bench.largest_n && spec.accepted_n.contains(&n))
        {
            let generators = if request.generators.is_empty() {
                problem.generators.iter().collect()
            } else {
                request.generators.clone()
            };
            next = Some((Bench::generated(request, &generators, n), CALL_LIMIT));
        }
        benches.push(bench);
    }

    session.duel_for_order(&mut benches)?;
    session.duel_for_effects(&mut benches)?;
    let noise_floor = session.noise_floor(&benches[0])?;
    let sweep = session.sweep()?;
    if let Some(counter) = counter {
        session.count(&mut benches, counter)?;
    }

    let is_usual = benches[0].board.n == Some(spec.usual_n);
    let mut run = ProblemRun {
        name: spec.name.to_owned(),
        title: spec.title.to_owned(),
        judge: spec.judge_limits,
        inputs_per_judge_file: is_usual
            .then(|| spec.judge_file_sizes().iter().sum::<usize>() as f64 / spec.usual_n as f64),
        contenders: request.variants.iter().map(|variant| contender(variant)).collect(),
        questions: spec.questions.clone(),
        boards: benches.into_iter().map(|bench| bench.board).collect(),
        sweep,
        noise_floor,
    };
    for (name, failure) in session.failures {
        run.fail(&name, failure);
    }
    Ok(run)
}

fn contender(variant: &AnyVariant) -> Contender {
    let about = variant.about;
    Contender {
        name: about.name.to_owned(),
        idea: about.idea.to_owned(),
        complexity: Some(about.complexity.text.to_owned()),
        parent: about
            .parent
            .map(|(name, change)| Parent { name: name.to_owned(), change: change.to_owned() }),
        is_auto: variant.is_auto(),
        failure: None,
    }
}

impl<'a> Session<'a> {
    fn problem(&self) -> &'a AnyProblem {
        self.request.problem
    }

    fn stage(&self, title: impl std::fmt::Display, steps: usize) -> indicatif::ProgressBar {
        stage(format_args!("{}: {title}", self.problem().spec.name), steps)
    }

    fn sound(&self) -> Vec<&'a AnyVariant> {
        self.request.variants.iter().copied().filter(|variant| self.is_sound(variant.name())).collect()
    }

    fn is_sound(&self, name: &str) -> bool {
        self.failures.iter().all(|(failed, _)| failed != name)
    }

    /// The sound variants that were measured on a board.
    fn names_on(&self, board: &Board) -> Vec<&'static str> {
        self.sound().into_iter().map(AnyVariant::name).filter(|name| board.has(name)).collect()
    }

    fn fail(&mut self, name: &str, failure: Failure) {
        tell(format_args!("  {name} failed: {failure}"));
        self.failures.push((name.to_owned(), failure));
    }

    fn verify(&mut self) -> Result<()> {
        let variants = self.sound();
        let bar = self.stage(
            format_args!("checking {} against the oracle", counted(variants.len(), "variant")),
            variants.len(),
        );
        for variant in bar.wrap_iter(variants.into_iter()) {
            if let Err(failure) = verify::run_suite(self.problem(), variant)? {
                self.fail(variant.name(), failure);
            }
        }
        Ok(())
    }
}

impl Bench {
    fn generated(request: &Request<'_>, generators: &[&AnyGenerator], n: usize) -> Self {
        let mut bench = Self { board: Board { n: Some(n), ..Board::default() }, ..Self::default() };
        for generator in generators {
            bench.add_generated(request, generator, generator.sizes(&request.problem.spec, n));
        }
        bench
    }

    fn add_generated(&mut self, request: &Request<'_>, generator: &AnyGenerator, sizes: Vec<usize>) {
        let cases = generator.cases(&sizes, request.seed);
        self.largest_n = self.largest_n.max(request.problem.largest_size(&cases));
        self.board.inputs.push(Input {
            name: generator.name.to_owned(),
            description: generator.description.to_owned(),
            cases: Some(cases.len()),
            seed: Some(request.seed),
            digest: digest(request.problem.file_text(&cases)),
        });
        self.sources.push(Source::Generated {
            generator: generator.name.to_owned(),
            sizes,
            seed: request.seed,
        });
    }

    /// Workers read a copy, since the original may be a pipe, or change during the run.
    fn add_file(&mut self, problem: &AnyProblem, path: &Path, scratch: &Path) -> Result<()> {
        let cases = problem.read_file(path, None)?;
        ensure!(!cases.is_empty(), "{} has no cases", path.display());
        let (text, copy) = (problem.file_text(&cases), scratch.join(self.sources.len().to_string()));
        std::fs::write(&copy, &text)?;
        let largest = problem.largest_size(&cases);
        self.largest_n = self.largest_n.max(largest);
        self.board.n = None;
        self.board.inputs.push(Input {
            name: unique_name(path.display().to_string(), |name| {
                self.board.inputs.iter().any(|input| input.name == name)
            }),
            description: format!("Your file; its largest n is {}", crate::units::grouped(largest as u64)),
            cases: Some(cases.len()),
            seed: None,
            digest: digest(text),
        });
        self.sources.push(Source::File(copy));
        Ok(())
    }

    fn source(&self, input: &str) -> Source {
        let index = self.board.inputs.iter().position(|known| known.name == input);
        self.sources[index.expect("cells and bouts are made from the board's own inputs")].clone()
    }
}

/// `name`, or "`name` (2)" and so on where that is taken.
pub fn unique_name(name: String, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{name} ({number})"));
    std::iter::once(name.clone()).chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}
