//! `constlab race`.

use super::{DEFAULT_OUT, Status, print, print_blocks};
use crate::analysis::standings;
use crate::console::{printable, tell};
use crate::measure::callgrind::Counter;
use crate::measure::machine::Recorder;
use crate::measure::unique_name;
use crate::problem::AnyProblem;
use crate::program::{
    CheckOptions, GeneratorCommand, LimitOptions, Program, TestFile, TestFolder, Toolchain,
};
use crate::race::{Entrant, Race, Test};
use crate::record::{Input, JudgeLimits, Kind, ProblemRun, digest};
use crate::units::Nanos;
use crate::{Lab, report, stress};
use anyhow::{Result, ensure};
use serde_json::{Value, json};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Options {
    /// Take inputs, answers and limits from this problem
    #[arg(long)]
    problem: Option<String>,
    /// Enter a built-in variant, as a process
    #[arg(long = "variant", value_name = "NAME", requires = "problem")]
    variants: Vec<String>,
    /// Use only these of the problem's generators
    #[arg(long = "generator", value_name = "NAME", requires = "problem")]
    generators: Vec<String>,
    /// A file, or a folder of .in files. A .out or .ans file beside one is its answer
    #[arg(long = "input", value_name = "PATH")]
    inputs: Vec<PathBuf>,
    /// A command that prints an input; {seed} and {n} are filled in
    #[arg(long = "gen", value_name = "COMMAND")]
    generator_command: Option<String>,
    /// How many inputs to take from --gen
    #[arg(long, value_name = "COUNT", default_value_t = 5, value_parser = clap::value_parser!(u64).range(1..=10_000))]
    seeds: u64,
    /// The first seed
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// One case of this size to a generated input [default: the largest file that the judge allows]
    #[arg(long)]
    n: Option<usize>,
    #[command(flatten)]
    limits: LimitOptions,
    #[command(flatten)]
    check: CheckOptions,
    /// Also count instructions, with Valgrind
    #[arg(long)]
    instructions: bool,
    /// Where to write the record, the report and failing inputs
    #[arg(long, value_name = "DIR", default_value = DEFAULT_OUT)]
    out: PathBuf,
    /// Print the ranking as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    toolchain: Toolchain,
    #[arg(value_name = "PROGRAM", required_unless_present = "variants")]
    programs: Vec<String>,
}

pub fn run(lab: &Lab, options: &Options) -> Result<Status> {
    let problem = options.problem.as_deref().map(|name| lab.problem(name)).transpose()?;
    let (mut recorder, scratch) = (Recorder::start(), TestFolder::new()?);
    let tests = tests(problem, options, &scratch)?;
    let (entrants, checker) = (entrants(problem, options)?, options.check.checker(&options.toolchain)?);
    report::prepare(&options.out)?;
    let count = options.instructions && Counter::Valgrind.if_installed(&mut recorder).is_some();
    let limits = options.limits.limits(problem);
    let run = ProblemRun {
        name: problem.map_or("race", |problem| problem.spec.name).to_owned(),
        title: problem.map_or("Your programs, on your inputs", |problem| problem.spec.title).to_owned(),
        judge: limits.memory.map(|memory| JudgeLimits { time: limits.wall.into(), memory }),
        inputs_per_judge_file: Some(1.0),
        ..ProblemRun::default()
    };
    let run = Race { entrants, tests, checker, limits, scratch: &scratch, out: &options.out, run }
        .run(count, &mut recorder.notes)?;
    let record = recorder.finish(Kind::Programs, false, vec![run]);
    report::write(&record, &options.out)?;
    if options.json {
        record.notes.iter().for_each(|note| tell(printable(note)));
        print(format!("{:#}\n", as_json(&record.problems[0], options)))?;
    } else {
        print_blocks(&report::brief(&record))?;
    }
    Ok(Status::finding_if(record.has_failure()))
}

/// In the order of `Options::typed_names`.
fn entrants(problem: Option<&AnyProblem>, options: &Options) -> Result<Vec<Entrant>> {
    let mut programs = Vec::new();
    for (problem, name) in
        problem.iter().flat_map(|problem| options.variants.iter().map(move |name| (problem, name)))
    {
        programs.push(Ok(Program::of_variant(problem, problem.variant(name)?)?));
    }
    for typed in &options.programs {
        tell(printable(&format!("preparing {typed}")));
        programs.push(options.toolchain.build(typed)?);
    }
    let mut entrants: Vec<Entrant> = Vec::new();
    for (typed, program) in options.typed_names().zip(programs) {
        let name = unique_name(typed.clone(), |name| entrants.iter().any(|entrant| entrant.name == name));
        entrants.push(Entrant { name, program });
    }
    Ok(entrants)
}

impl Options {
    fn typed_names(&self) -> impl Iterator<Item = &String> {
        self.variants.iter().chain(&self.programs)
    }
}

fn tests(problem: Option<&AnyProblem>, options: &Options, scratch: &TestFolder) -> Result<Vec<Test>> {
    let mut tests: Vec<Test> = Vec::new();
    let mut add = |name: String, description: &str, seed: Option<u64>, file: TestFile, is_timed: bool| {
        let name = unique_name(name, |name| tests.iter().any(|test| test.input.name == name));
        let input = Input {
            name,
            description: description.to_owned(),
            cases: None,
            seed,
            digest: digest(std::fs::read(&file.input)?),
        };
        tests.push(Test { input, file, is_timed });
        anyhow::Ok(())
    };
    let has_own_inputs = !options.inputs.is_empty() || options.generator_command.is_some();
    ensure!(
        has_own_inputs || problem.is_some(),
        "there is nothing to run on; give --problem, --input or --gen"
    );

    if let Some(problem) = problem {
        options.n.map_or(Ok(()), |n| problem.check_size(n, None))?;
        let named =
            options.generators.iter().map(|name| problem.generator(name)).collect::<Result<Vec<_>>>()?;
        let generators =
            if named.is_empty() && !has_own_inputs { problem.generators.iter().collect() } else { named };
        for cases in stress::fixed_files(problem).iter().take(if generators.is_empty() { 0 } else { 8 }) {
            add("small cases".to_owned(), "", None, scratch.of_cases(problem, cases)?, false)?;
        }
        for generator in generators {
            let sizes = match options.n {
                None if !generator.many_small => problem.spec.judge_file_sizes(),
                n => generator.sizes(&problem.spec, n.unwrap_or(problem.spec.judge_total_n)),
            };
            let file = scratch.of_cases(problem, &generator.cases(&sizes, options.seed))?;
            add(generator.name.to_owned(), generator.description, Some(options.seed), file, true)?;
        }
    }
    for path in &options.inputs {
        for path in TestFolder::inputs_at(path)? {
            add(path.display().to_string(), "Your file", None, scratch.of_file(&path, problem)?, true)?;
        }
    }
    if let Some(typed) = &options.generator_command {
        let generator = GeneratorCommand::new(typed, &options.toolchain)?;
        ensure!(
            options.n.is_some() || !generator.takes_size(),
            "the generator takes {{n}}; give its value with --n"
        );
        let mut seen = std::collections::HashSet::new();
        for seed in (0..options.seeds).map(|step| options.seed.wrapping_add(step)) {
            let text = generator.generate(seed, options.n.unwrap_or(0))?;
            if !seen.insert(digest(&text)) {
                tell(format_args!(
                    "Warning: the generator printed the same input again with seed {seed}; it is used once"
                ));
                continue;
            }
            let input = scratch.file(text)?;
            let file = if problem.is_some() {
                scratch.of_file(&input, problem)?
            } else {
                TestFile { input, answer: None }
            };
            add(format!("seed {seed}"), typed, Some(seed), file, true)?;
        }
    }
    Ok(tests)
}

fn as_json(run: &ProblemRun, options: &Options) -> Value {
    let typed = |name: &str| {
        run.contenders
            .iter()
            .zip(options.typed_names())
            .find(|(contender, _)| contender.name == name)
            .map(|(_, typed)| typed)
    };
    let ranked = standings(run, &run.boards[0]).into_iter().map(|standing| {
        json!({
            "name": typed(standing.name), "rank": standing.rank, "verdict": "ok", "ratio": standing.ratio,
            "peak_bytes": standing.peak, "wall_ns": standing.worst.time(), "cpu_ns": Nanos::median(&standing.worst.cpu_times),
            "instructions": standing.worst.counts.as_ref().map(|counts| counts.instructions), "worst_input": standing.worst.input,
        })
    });
    let failed = run.failed().map(|(name, failure)| {
        json!({ "name": typed(name), "rank": null, "verdict": failure.verdict, "ratio": null, "peak_bytes": null, "detail": failure.detail })
    });
    json!({ "ranking": ranked.chain(failed).collect::<Vec<_>>() })
}
