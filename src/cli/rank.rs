//! `constlab rank`, and the job that it shares with `cargo bench`.

use super::{DEFAULT_OUT, Status, print_blocks};
use crate::measure::callgrind::Counter;
use crate::measure::machine::Recorder;
use crate::measure::{self, Request, effort};
use crate::problem::AnyProblem;
use crate::record::Kind;
use crate::{Lab, report};
use anyhow::{Result, ensure};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Options {
    /// [default: all]
    problem: Option<String>,
    /// Rank only these variants
    #[arg(long = "variant", value_name = "NAME")]
    variants: Vec<String>,
    /// Use only these generators
    #[arg(long = "generator", value_name = "NAME")]
    generators: Vec<String>,
    /// Use your own judge-format files, and only the generators that you name
    #[arg(long = "input", value_name = "FILE", requires = "problem")]
    inputs: Vec<PathBuf>,
    /// The size of generated inputs [default: the usual size]
    #[arg(long)]
    n: Option<usize>,
    #[command(flatten)]
    run: RunOptions,
}

#[derive(clap::Args)]
pub struct RunOptions {
    /// Smaller inputs and fewer samples: about a minute
    #[arg(long)]
    quick: bool,
    /// The seed of generated inputs
    #[arg(long, value_name = "S", default_value_t = 1)]
    pub seed: u64,
    /// Where to write the record and the report
    #[arg(long, value_name = "DIR", default_value = DEFAULT_OUT)]
    out: PathBuf,
}

pub fn run(lab: &Lab, options: &Options) -> Result<Status> {
    let problems = lab.problems_or_all(options.problem.as_deref())?;
    let known = |check: &dyn Fn(&AnyProblem) -> Result<()>| {
        problems.iter().map(|problem| check(problem)).reduce(Result::or).unwrap_or(Ok(()))
    };
    options.variants.iter().try_for_each(|name| known(&|problem| problem.variant(name).map(drop)))?;
    options.generators.iter().try_for_each(|name| known(&|problem| problem.generator(name).map(drop)))?;

    let is_named = |names: &[String], name: &str| names.iter().any(|named| named == name);
    let all_generators = options.generators.is_empty() && options.inputs.is_empty();
    let mut requests = Vec::new();
    for problem in problems {
        let variants: Vec<_> = problem
            .variants
            .iter()
            .filter(|variant| options.variants.is_empty() || is_named(&options.variants, variant.name()))
            .collect();
        let generators: Vec<_> = problem
            .generators
            .iter()
            .filter(|generator| all_generators || is_named(&options.generators, generator.name))
            .collect();
        if !variants.is_empty() && generators.len() + options.inputs.len() > 0 {
            options.n.map_or(Ok(()), |n| problem.check_size(n, None))?;
            requests.push(Request {
                problem,
                variants,
                generators,
                files: options.inputs.clone(),
                n: options.n,
                seed: options.run.seed,
            });
        }
    }
    ensure!(!requests.is_empty(), "no problem has both those variants and those generators");
    rank(&requests, &options.run, Counter::Valgrind, Recorder::start())
}

pub fn rank(
    requests: &[Request<'_>],
    options: &RunOptions,
    counter: Counter,
    mut recorder: Recorder,
) -> Result<Status> {
    report::prepare(&options.out)?;
    if cfg!(debug_assertions) {
        recorder
            .notes
            .push("This is a debug build, so its times say nothing about optimised code.".to_owned());
    }
    let counter = counter.if_installed(&mut recorder);
    let effort = if options.quick { &effort::QUICK } else { &effort::FULL };
    let runs = requests
        .iter()
        .map(|request| measure::measure(request, effort, counter, &mut recorder.notes))
        .collect::<Result<_>>()?;
    let record = recorder.finish(Kind::Variants, options.quick, runs);
    report::write(&record, &options.out)?;
    print_blocks(&report::brief(&record))?;
    Ok(Status::finding_if(record.has_failure()))
}
