//! `constlab hunt`.

use super::options::JudgingOptions;
use super::{Status, print, seconds};
use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use constlab_format::Format;
use constlab_lab::problem::Lab;
use constlab_measure::record::text::{counted, printable};
use constlab_measure::record::units::times;
use constlab_programs::search::hunt::{Found, Gain, Hunted, Objective, Plan, Request};
use constlab_programs::searches::{Named, hunt};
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
    /// Hunt a built-in variant. With a second, find where the first is slowest relative to it
    #[arg(long = "variant", value_name = "NAME", conflicts_with = "programs")]
    variants: Vec<String>,
    /// Start from this generator or recipe. It may be given several times
    #[arg(long = "generator", value_name = "NAME")]
    generators: Vec<String>,
    /// Start from this file, or the files of this folder. It may be given several times
    #[arg(long = "input", value_name = "PATH")]
    inputs: Vec<PathBuf>,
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
    /// With a second, find where the first is slowest relative to it
    #[arg(value_name = "PROGRAM")]
    programs: Vec<String>,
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
    let mut words: Vec<_> = options.problem.into_iter().chain(options.programs).collect();
    // With --gen or --format, the first word may be a program.
    let is_problem =
        |word: &String| lab.problem(word).is_ok() || Format::is_named_by(word) || Path::new(word).is_dir();
    let has_inputs = !setup.generators.is_empty() || setup.format.is_some();
    let must_be_problem = !options.variants.is_empty() || !has_inputs || words.len() > 2;
    if setup.problem.is_none() && (must_be_problem || words.len() == 2 && is_problem(&words[0])) {
        setup.problem = Some(words.remove(0));
    }
    ensure!(words.is_empty() != options.variants.is_empty(), "give a PROGRAM, or --variant");
    let count = words.len() + options.variants.len();
    ensure!(count <= 2, "give one program or variant, or two to compare, not {count}");
    let named = if words.is_empty() { Named::Variants(options.variants) } else { Named::Programs(words) };
    setup.inputs = options.inputs;
    let time = options.seconds.unwrap_or(if options.steps.is_some() { NO_TIME_LIMIT } else { DEFAULT_TIME });
    let plan = Plan {
        n: options.n,
        seed: options.seed,
        time,
        steps: options.steps,
        only_sample: options.only_sample,
    };
    let request = Request { objective: options.objective, plan, out: options.out };
    let format = setup.problem.clone().or(setup.format.as_ref().map(|path| path.display().to_string()));
    let again = |recipe: Option<String>| {
        let mut words = vec![format.clone()?, recipe?];
        words.extend(options.n.into_iter().flat_map(|n| ["--n".to_owned(), n.to_string()]));
        words.extend(
            (options.seed != 1)
                .then(|| ["--seed".to_owned(), options.seed.to_string()])
                .into_iter()
                .flatten(),
        );
        Some(format!(
            "To make it again: constlab gen {}",
            constlab_measure::os::words::join(words.iter().map(String::as_str)).ok()?
        ))
    };
    let (lines, status) =
        match hunt(&super::Problems::of(lab), (&setup, options.generators), &named, &request)? {
            Hunted::Found { found, input, recipe } => {
                let show = |cost| {
                    if count == 2 {
                        format!("{} the other", times(cost))
                    } else {
                        request.objective.show(cost)
                    }
                };
                (describe(&found, &input, show).into_iter().chain(again(recipe)).collect(), Status::Fine)
            }
            Hunted::DidNotCompile(failure) => (vec![failure.to_string()], Status::Finding),
            Hunted::Failed { failure, input, recipe, best } => {
                let mut lines =
                    vec![failure.to_string(), format!("The input is saved as {}.", input.display())];
                lines.extend(again(recipe));
                lines
                    .extend(best.map(|best| format!("The costliest input before it is {}.", best.display())));
                (lines, Status::Finding)
            }
        };
    print(lines.iter().map(|line| printable(line) + "\n").collect::<String>()).map(|_| status)
}

fn describe(found: &Found, input: &Path, show: impl Fn(f64) -> String) -> Vec<String> {
    let verdict = match found.gain {
        None => "No gain: nothing beat that generator.".to_owned(),
        Some(Gain::Exact(gain)) => format!("Gain: {} exactly.", times(gain)),
        Some(Gain::Measured(gain)) if gain.is_above_one() => format!("Gain: {gain}, measured afresh."),
        Some(Gain::Measured(gain)) => format!("No gain: {gain}, measured afresh."),
    };
    let origin = if found.origin.is_empty() { String::new() } else { format!(" ({})", found.origin) };
    let (first, first_cost) = &found.first_generator;
    let mut lines = vec![
        format!("Best generator: {}, {}", found.generator, show(found.generator_cost)),
        format!(
            "Best input: {}{origin}, {}, after {}",
            input.display(),
            show(found.cost),
            counted(found.steps, "step")
        ),
        verdict,
    ];
    if *first != found.generator {
        lines.push(format!("The first generator, {first}, cost {}.", show(*first_cost)));
    }
    lines
}
