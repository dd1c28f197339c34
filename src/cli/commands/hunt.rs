//! `constlab hunt`.

use super::options::JudgingOptions;
use super::{Status, print, seconds};
use crate::lab::problem::Lab;
use crate::programs::searches::{Named, hunt};
use crate::record::text::{counted, printable};
use crate::record::units::times;
use crate::search::hunt::{Catch, Gain, Hunted, Objective, Plan, Request};
use anyhow::{Context, Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::path::{Path, PathBuf};
use std::time::Duration;

const DEFAULT_TIME: Duration = Duration::from_secs(60);
const NO_TIME_LIMIT: Duration = Duration::from_secs(1 << 30);

#[derive(clap::Args)]
pub struct Options {
    /// A built-in name, a package's folder or a .format file. With --gen, it may be left out
    #[arg(required_unless_present = "named_problem")]
    problem: Option<String>,
    /// The same as PROBLEM
    #[arg(long = "problem", value_name = "PROBLEM")]
    named_problem: Option<String>,
    /// Hunt a built-in variant
    #[arg(long, value_name = "NAME", conflicts_with = "program")]
    variant: Option<String>,
    /// The size of the case [default: the usual size]
    #[arg(long)]
    n: Option<usize>,
    /// How long to take in all [default: 60, or no limit with --steps]
    #[arg(long, value_name = "S", value_parser = seconds)]
    seconds: Option<Duration>,
    /// Stop after this many candidates. With an exact objective, a seed then repeats the search
    #[arg(long)]
    steps: Option<usize>,
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// The cost to raise
    #[arg(long, default_value = "time", value_parser = objective())]
    objective: Objective,
    /// Only draw fresh inputs from the generators, to see what searching adds
    #[arg(long)]
    only_sample: bool,
    /// Always holds the best input so far
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    judging: JudgingOptions,
    program: Option<String>,
}

fn objective() -> impl TypedValueParser<Value = Objective> {
    PossibleValuesParser::new(["time", "instructions", "memory"]).map(|name| match &*name {
        "time" => Objective::Time,
        "instructions" => Objective::Instructions,
        _ => Objective::Memory,
    })
}

pub fn run(lab: &Lab, options: Options) -> Result<Status> {
    let mut setup = options.judging.into_request(options.named_problem);
    // The last word is the program, unless a variant is named.
    let mut words: Vec<_> = options.problem.into_iter().chain(options.program).collect();
    let named = match options.variant {
        Some(name) => Named::Variant(name),
        None if words.len() == 1
            && setup.problem.is_none()
            && setup.generators.is_empty()
            && setup.format.is_none() =>
        {
            bail!("give a PROGRAM, or --variant")
        }
        None => Named::Program(words.pop().context("give a PROGRAM, or --variant")?),
    };
    setup.problem = words.pop().or(setup.problem);
    let time = options.seconds.unwrap_or(if options.steps.is_some() { NO_TIME_LIMIT } else { DEFAULT_TIME });
    let plan = Plan {
        n: options.n,
        seed: options.seed,
        time,
        steps: options.steps,
        only_sample: options.only_sample,
    };
    let request = Request { objective: options.objective, plan, out: options.out };
    let (lines, status) = match hunt(lab, &setup, &named, &request)? {
        Hunted::Caught(catch, input) => (describe(&catch, &input, &request), Status::Fine),
        Hunted::DidNotCompile(failure) => (vec![failure.to_string()], Status::Finding),
        Hunted::Failed { failure, input, best } => {
            let mut lines = vec![failure.to_string(), format!("The input is saved as {}.", input.display())];
            lines.extend(best.map(|best| format!("The costliest input before it is {}.", best.display())));
            (lines, Status::Finding)
        }
    };
    print(lines.iter().map(|line| printable(line) + "\n").collect::<String>()).map(|_| status)
}

fn describe(catch: &Catch, input: &Path, request: &Request) -> Vec<String> {
    let verdict = match catch.gain {
        None => "No gain: nothing beat that generator.".to_owned(),
        Some(Gain::Exact(gain)) => format!("Gain: {} exactly.", times(gain)),
        Some(Gain::Measured(gain)) if gain.is_above_one() => format!("Gain: {gain}, measured afresh."),
        Some(Gain::Measured(gain)) => format!("No gain: {gain}, measured afresh."),
    };
    let show = |cost| request.objective.show(cost);
    let origin = if catch.origin.is_empty() { String::new() } else { format!(" ({})", catch.origin) };
    let (first, first_cost) = &catch.first_generator;
    let mut lines = vec![
        format!("Best generator: {}, {}", catch.generator, show(catch.generator_cost)),
        format!(
            "Best input: {}{origin}, {}, after {}",
            input.display(),
            show(catch.cost),
            counted(catch.steps, "step")
        ),
        verdict,
    ];
    if *first != catch.generator {
        lines.push(format!("The first generator, {first}, cost {}.", show(*first_cost)));
    }
    lines
}
