//! `constlab stress`.

use super::options::JudgingOptions;
use super::{Status, print, seconds};
use anyhow::{Result, ensure};
use constlab_lab::problem::Lab;
use constlab_measure::os::files::start_of;
use constlab_measure::os::process::interrupt::Interrupted;
use constlab_measure::record::text::{counted, excerpt, printable};
use constlab_programs::search::stress::{Counterexample, Request, Stressed};
use constlab_programs::searches::stress;
use std::path::PathBuf;
use std::time::Duration;

const MOST_LINES_SHOWN: usize = 20;
const MOST_BYTES_READ: u64 = 1 << 20;

#[derive(clap::Args)]
pub struct Options {
    /// Take inputs, answers and limits from this problem: a built-in name, a package's folder or a .format file
    #[arg(long, required_unless_present_any = ["commands", "format"])]
    problem: Option<String>,
    #[command(flatten)]
    judging: JudgingOptions,
    /// Build the tested program, and no other, with checks for overflow and bad memory use
    #[arg(long)]
    sanitize: bool,
    /// Where to save a failing input. What is there already is kept as FILE.1, FILE.2 and so on
    #[arg(long, value_name = "FILE", default_value = "stress-failure.in")]
    out: PathBuf,
    /// How long to search
    #[arg(long, value_name = "S", default_value = "20", value_parser = seconds)]
    seconds: Duration,
    /// The first seed
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    program: String,
}

pub fn run(lab: &Lab, options: Options) -> Result<Status> {
    let Options { problem, judging, sanitize: sanitizes, out, seconds: time, seed, program } = options;
    match stress(
        &super::Problems::of(lab),
        &judging.into_request(problem),
        (&program, sanitizes),
        &Request { out, time, seed },
    )? {
        Stressed::Passed { inputs, is_own_reference: true, .. } => {
            let inputs = counted(inputs, "input file");
            print(format!(
                "It ran to the end on {inputs}. Its answers are unchecked: it is its own reference.\n"
            ))
            .map(|_| Status::Fine)
        }
        Stressed::Passed { inputs, slowest, .. } => {
            let named = slowest.filter(|(name, _)| !name.is_empty());
            let slowest =
                named.map_or(String::new(), |(name, time)| format!(" The slowest was {name}, at {time}."));
            print(format!("No failure on {}.{}\n", counted(inputs, "input file"), printable(&slowest)))
                .map(|_| Status::Fine)
        }
        Stressed::DidNotCompile(failure) => print(format!("{failure}\n")).map(|_| Status::Finding),
        Stressed::Failed(found) => {
            print(describe(&found))?;
            print(printable(&format!("The input is saved as {}.", found.saved?.display())) + "\n")?;
            ensure!(!found.is_interrupted, Interrupted);
            Ok(Status::Finding)
        }
    }
}

fn describe(found: &Counterexample) -> String {
    let mut text = printable(&found.failure.to_string()) + "\n";
    if found.needs_several_cases {
        text += "Each of these cases passes alone, so some state is left over between cases.\n";
    }
    for (title, file) in [
        ("Input", Some(&found.test.input)),
        ("Expected", found.test.answer.as_ref()),
        ("Got", found.output.as_ref()),
    ] {
        let Some(file) = file else { continue };
        let body = start_of(file.path(), MOST_BYTES_READ);
        text += &format!("\n{title}:\n");
        text.extend(body.lines().take(MOST_LINES_SHOWN).map(|line| excerpt(line, 200) + "\n"));
        text.extend(
            (body.lines().nth(MOST_LINES_SHOWN).is_some() || file.bytes() > MOST_BYTES_READ).then_some("…\n"),
        );
    }
    text + "\n"
}
