//! `constlab stress`.

use super::{Status, print};
use crate::Lab;
use crate::console::{counted, excerpt, printable, tell};
use crate::files::write_atomically;
use crate::program::{self, CheckOptions, GeneratorCommand, LimitOptions, TestFolder, Toolchain};
use crate::stress::{Counterexample, Stress};
use anyhow::Result;
use std::path::PathBuf;
use std::time::{Duration, Instant};

const MOST_LINES_SHOWN: usize = 20;

#[derive(clap::Args)]
pub struct Options {
    /// Test against this problem's oracle
    #[arg(long, required_unless_present = "generator", conflicts_with_all = ["generator", "reference"])]
    problem: Option<String>,
    /// A command that prints an input; {seed} is filled in, and {n} with a size that grows from 1
    #[arg(long = "gen", value_name = "COMMAND", requires = "reference")]
    generator: Option<String>,
    /// The program whose answers are right
    #[arg(long, value_name = "PROGRAM", requires = "generator")]
    reference: Option<String>,
    /// Where to save a failing input
    #[arg(long, value_name = "FILE", default_value = "stress-failure.in")]
    out: PathBuf,
    /// How long to search
    #[arg(long, value_name = "S", default_value = "20", value_parser = program::seconds)]
    seconds: Duration,
    /// The first seed
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    limits: LimitOptions,
    #[command(flatten)]
    check: CheckOptions,
    #[command(flatten)]
    toolchain: Toolchain,
    program: String,
}

pub fn run(lab: &Lab, options: &Options) -> Result<Status> {
    let problem = options.problem.as_deref().map(|name| lab.problem(name)).transpose()?;
    let toolchain = &options.toolchain;
    let program = match toolchain.build(&options.program)? {
        Ok(program) => program,
        Err(failure) => return print(format!("{failure}\n")).map(|_| Status::Finding),
    };
    let checker = options.check.checker(toolchain)?;
    let helpers = options.generator.as_ref().zip(options.reference.as_ref()).map(|(generator, reference)| {
        anyhow::Ok((
            GeneratorCommand::new(generator, toolchain)?,
            toolchain.build_helper(reference, "reference")?,
        ))
    });
    let helpers = helpers.transpose()?;
    let save = |input: &[u8]| {
        write_atomically(&options.out, input).map(|()| format!("saved as {}", options.out.display()))
    };

    tell(format_args!("searching for up to {:?}, small cases first", options.seconds));
    let mut stress = Stress {
        program: &program,
        checker: &checker,
        limits: options.limits.limits(problem),
        scratch: TestFolder::new()?,
        deadline: Instant::now() + options.seconds,
        seed: options.seed,
        inputs_tried: 0,
    };
    let found = match (problem, helpers) {
        (_, Some((generator, reference))) => stress.against_reference(&generator, &reference, save)?,
        (Some(problem), None) => stress.against_oracle(problem)?,
        (None, None) => anyhow::bail!("give --problem, or --gen and --reference"),
    };
    let Some(found) = found else {
        print(format!("No failure on {}.\n", counted(stress.inputs_tried, "input file")))?;
        return Ok(Status::Fine);
    };
    // Shown first, so that it is not lost if it cannot be saved.
    print(describe(&found))?;
    print(format!("The input is {}.\n", save(&found.input)?))?;
    Ok(Status::Finding)
}

fn describe(found: &Counterexample) -> String {
    let mut text = printable(&found.failure.to_string()) + "\n";
    if found.needs_several_cases {
        text += "Each of these cases passes alone, so some state is left over between cases.\n";
    }
    for (title, body) in [
        ("Input", &*String::from_utf8_lossy(&found.input)),
        ("Expected", &found.expected),
        ("Got", &found.given),
    ] {
        text += &format!("\n{title}:\n");
        text.extend(body.lines().take(MOST_LINES_SHOWN).map(|line| excerpt(line, 200) + "\n"));
        text.extend(body.lines().nth(MOST_LINES_SHOWN).map(|_| "…\n"));
    }
    text + "\n"
}
