//! `constlab against`.

use super::{DEFAULT_OUT, Status, command_line, conclude, is_standard_output, seconds};
use anyhow::{Context, Result, ensure};
use constlab_against::{Request, measure};
use constlab_lab::cli::thresholds::{MEMORY_HELP, share};
use constlab_measure::stats::compare::{Thresholds, compare_sides};
use constlab_report::{Report, folder};
use constlab_revisions::Build;
use std::path::PathBuf;
use std::time::Duration;

#[derive(clap::Args)]
#[command(override_usage = "constlab against [OPTIONS] <REV> [CARGO_ARGUMENTS]... [-- <FILTER>...]")]
pub struct Options {
    /// A commit, a tag, or a branch, which stands for its merge base with HEAD
    #[arg(value_name = "REV")]
    revision: String,
    /// Time only the benchmarks that match any of these, as their harness reads a filter
    #[arg(value_name = "FILTER", last = true)]
    filters: Vec<String>,
    /// The most time to spend on timing [default: 2.4 for each benchmark, and at least 30]
    #[arg(long, value_name = "S", value_parser = seconds)]
    seconds: Option<Duration>,
    /// A benchmark that is shown to be slower by more than this is a regression [default: 1]
    #[arg(long, value_name = "PERCENT", value_parser = share)]
    time_threshold: Option<f64>,
    #[arg(long, value_name = "PERCENT", value_parser = share, help = MEMORY_HELP)]
    memory_threshold: Option<f64>,
    /// Time another build of the working tree too, such as native=target-cpu=native,lto=fat
    #[arg(long, value_name = "NAME=SETTINGS")]
    build: Vec<Build>,
    /// Link nothing again. A gap may then be luck in where the code landed
    #[arg(long)]
    one_layout: bool,
    /// Print the comparison as JSON
    #[arg(long)]
    json: bool,
    /// Where to write the record and the report, or - for Markdown on standard output
    #[arg(long, value_name = "DIR", default_value = DEFAULT_OUT)]
    out: PathBuf,
}

/// Cargo's flags of `cargo bench` that take a value.
const CARGO_VALUE_FLAGS: [&str; 19] = [
    "-p",
    "--package",
    "--exclude",
    "--bench",
    "--bin",
    "--example",
    "--test",
    "-F",
    "--features",
    "--profile",
    "--target",
    "--target-dir",
    "--manifest-path",
    "--config",
    "-j",
    "--jobs",
    "-Z",
    "--color",
    "--lockfile-path",
];

/// Takes every flag that is not this command's out of the command line. Those are Cargo's.
pub fn take_cargo_arguments(words: &mut Vec<std::ffi::OsString>) -> Result<Vec<String>> {
    let own = <Options as clap::Args>::augment_args(clap::Command::new("against"));
    let is_own = |flag: &str| {
        let long = flag.strip_prefix("--").and_then(|flag| flag.split('=').next());
        ["-h", "--help"].contains(&flag)
            || own.get_arguments().any(|one| long.is_some() && one.get_long() == long)
    };
    let (mut taken, mut at) = (Vec::new(), 0);
    while let Some(word) =
        words.get(at).map(|word| word.to_string_lossy().into_owned()).filter(|word| word != "--")
    {
        let is_flag = word.starts_with('-') && word.contains(char::is_alphabetic);
        if !word.starts_with('+') && (!is_flag || is_own(&word)) {
            at += 1;
            continue;
        }
        let count = if CARGO_VALUE_FLAGS.contains(&&*word) { 2 } else { 1 };
        ensure!(words.get(at + count - 1).is_some_and(|last| last != "--"), "{word} needs a value");
        for word in words.drain(at..at + count) {
            taken.push(word.into_string().ok().context("Cargo's arguments must be UTF-8")?);
        }
    }
    Ok(taken)
}

pub fn run(options: Options, cargo_arguments: Vec<String>) -> Result<Status> {
    if let Some(flag) = options.filters.iter().find(|filter| filter.starts_with('-')) {
        anyhow::bail!("only filters may follow `--`, and not {flag}: the lab gives each harness its flags");
    }
    let thresholds =
        Thresholds { instructions: None, time: options.time_threshold, memory: options.memory_threshold };
    let request = Request {
        revision: options.revision,
        cargo_arguments,
        filters: options.filters,
        builds: options.build,
        has_one_layout: options.one_layout,
        budget: options.seconds,
        thresholds,
        command: command_line("constlab"),
    };
    if !is_standard_output(&options.out) {
        folder::prepare(&options.out)?;
    }
    let measured = measure(&request)?;
    let report = Report::of(&measured.record);
    let found = compare_sides(&report.findings, thresholds).unwrap_or_default();
    conclude(&report, &measured, Some(&found), options.json.then(|| report.json()), &options.out)
}

#[cfg(test)]
mod tests {
    #[test]
    fn cargo_gets_the_flags_that_are_not_the_labs() {
        let line = "-p a main --seconds 3 +nightly --bench b --out - --features=c --json --workspace -- -d";
        let mut words = Vec::from_iter(line.split(' ').map(std::ffi::OsString::from));
        let taken = super::take_cargo_arguments(&mut words).unwrap();
        assert_eq!(taken.join(" "), "-p a +nightly --bench b --features=c --workspace");
        assert_eq!(words.join(std::ffi::OsStr::new(" ")), "main --seconds 3 --out - --json -- -d");
        assert!(super::take_cargo_arguments(&mut vec!["main".into(), "-p".into()]).is_err());
    }
}
