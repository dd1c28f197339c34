//! `constlab hunt`.

use super::{Status, print};
use crate::Lab;
use crate::console::{counted, printable, tell};
use crate::files::write_atomically;
use crate::hunt::target::{Finding, Objective, Subject, Target};
use crate::hunt::{Catch, Gain, Plan, hunt};
use crate::measure::machine::first_line;
use crate::program::{self, LimitOptions, Toolchain};
use crate::units::{grouped, times};
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};
use std::time::Duration;

const DEFAULT_TIME: Duration = Duration::from_secs(60);
const NO_TIME_LIMIT: Duration = Duration::from_secs(1 << 30);

#[derive(clap::Args)]
pub struct Options {
    problem: String,
    /// Hunt a built-in variant
    #[arg(long, value_name = "NAME", required_unless_present = "program", conflicts_with = "program")]
    variant: Option<String>,
    /// The size of the case [default: the usual size]
    #[arg(long)]
    n: Option<usize>,
    /// How long to take in all [default: 60, or no limit with --steps]
    #[arg(long, value_name = "S", value_parser = program::seconds)]
    seconds: Option<Duration>,
    /// Stop after this many candidates. With an exact objective, a seed then repeats the search
    #[arg(long)]
    steps: Option<usize>,
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// The cost to raise
    #[arg(long, value_enum, default_value = "time")]
    objective: Objective,
    /// Only draw fresh inputs from the generators, to see what searching adds
    #[arg(long)]
    only_sample: bool,
    /// Always holds the best input so far
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    limits: LimitOptions,
    #[command(flatten)]
    toolchain: Toolchain,
    program: Option<String>,
}

pub fn run(lab: &Lab, options: &Options) -> Result<Status> {
    let problem = lab.problem(&options.problem)?;
    let n = options.n.unwrap_or(problem.spec.usual_n);
    let variant = problem.variant_or_default(options.variant.as_deref())?;
    problem.check_size(n, Some(variant))?;
    if !problem.spec.judge_n.contains(&n) {
        tell(format_args!(
            "Warning: the judge allows n from {} to {}",
            problem.spec.judge_n.start(),
            problem.spec.judge_n.end()
        ));
    }
    ensure!(
        options.objective != Objective::Instructions || first_line("valgrind", &["--version"]).is_some(),
        "counting instructions needs Valgrind; install it, for instance with: sudo apt-get install valgrind"
    );
    let subject = match options.program.as_ref().map(|typed| options.toolchain.build(typed)).transpose()? {
        Some(Err(failure)) => return print(format!("{failure}\n")).map(|_| Status::Finding),
        Some(Ok(program)) => Subject::Program(program),
        None => Subject::Variant(variant),
    };
    let time = options.seconds.unwrap_or(if options.steps.is_some() { NO_TIME_LIMIT } else { DEFAULT_TIME });
    let plan = Plan { n, seed: options.seed, time, steps: options.steps, only_sample: options.only_sample };
    let mut target =
        Target::new(problem, subject, options.objective, options.limits.limits(Some(problem)), &options.out)?;
    tell(format_args!(
        "hunting at n = {}; the best input so far is always in {}",
        grouped(n as u64),
        options.out.display()
    ));
    match hunt(problem, &mut target, &plan).map_err(|error| error.downcast::<Finding>()) {
        Ok(catch) => print(describe(&catch, options)).map(|_| Status::Fine),
        Err(Ok(finding)) => save_finding(&finding, &options.out).map(|()| Status::Finding),
        Err(Err(error)) => Err(error),
    }
}

fn describe(catch: &Catch, options: &Options) -> String {
    let verdict = match catch.gain {
        None => "No gain: nothing beat that generator".to_owned(),
        Some(Gain::Exact(gain)) => format!("Gain: {} exactly", times(gain)),
        Some(Gain::Paired(gain)) if gain.is_above_one() => format!("Gain: {gain}, measured afresh in pairs"),
        Some(Gain::Paired(gain)) => format!("No gain: {gain}, measured afresh in pairs"),
        Some(Gain::Rough(gain)) => {
            format!("Gain not confirmed: about {}, with no time for an interval", times(gain))
        }
    };
    format!(
        "Best generator: {}, {}\nBest input: {}, {}, after {}\n{verdict}.\n",
        catch.generator,
        options.objective.show(catch.generator_cost),
        options.out.display(),
        options.objective.show(catch.cost),
        counted(catch.steps, "step"),
    )
}

/// The failing input takes the place of the best one, which moves aside.
fn save_finding(finding: &Finding, out: &Path) -> Result<()> {
    let mut text = format!("{}\nThe input is saved as {}.\n", printable(&finding.to_string()), out.display());
    if out.is_file()
        && let Ok(best) = std::fs::read_to_string(out)
        && best != finding.input
    {
        let aside = out.with_added_extension("best");
        write_atomically(&aside, best)?;
        text += &format!("The costliest input before it is {}.\n", aside.display());
    }
    write_atomically(out, &finding.input)?;
    print(text).map(drop)
}
