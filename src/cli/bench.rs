//! `cargo bench`.

use super::Status;
use super::rank::{RunOptions, rank};
use crate::Lab;
use crate::console::tell;
use crate::measure::Request;
use crate::measure::callgrind::Counter;
use crate::measure::machine::{Recorder, checkout_commit};
use anyhow::{Result, ensure};
use clap::Parser;

/// Check, time, count and rank every variant, and write a report.
#[derive(Parser)]
#[command(bin_name = "cargo bench --")]
struct Options {
    /// Keep what has any of these in its PROBLEM/VARIANT/GENERATOR
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    #[command(flatten)]
    run: RunOptions,
}

pub fn run(lab: &Lab) -> Result<Status> {
    // Cargo passes this under `cargo bench`, and not under `cargo test --all-targets`.
    let (marks, arguments): (Vec<_>, Vec<_>) =
        std::env::args_os().partition(|argument| argument == "--bench");
    if marks.is_empty() {
        tell("the lab measures only under `cargo bench`");
        return Ok(Status::Fine);
    }
    let options = Options::parse_from(arguments);
    let mut requests = Vec::new();
    for problem in &lab.problems {
        problem.check_registry()?;
        let matches = |variant: &str, generator: &str| {
            let id = format!("{}/{variant}/{generator}", problem.spec.name);
            options.filters.is_empty() || options.filters.iter().any(|filter| id.contains(filter))
        };
        let (variants, generators) = (problem.variants.iter(), problem.generators.iter());
        requests.push(Request {
            problem,
            variants: variants
                .clone()
                .filter(|variant| generators.clone().any(|generator| matches(variant.name(), generator.name)))
                .collect(),
            generators: generators
                .clone()
                .filter(|generator| variants.clone().any(|variant| matches(variant.name(), generator.name)))
                .collect(),
            files: Vec::new(),
            n: None,
            seed: options.run.seed,
        });
    }
    requests.retain(|request| !request.variants.is_empty());
    ensure!(!requests.is_empty(), "no PROBLEM/VARIANT/GENERATOR contains {}", options.filters.join(" or "));
    let mut recorder = Recorder::start();
    recorder.commit = checkout_commit();
    rank(&requests, &options.run, Counter::IaiCallgrind, recorder)
}
