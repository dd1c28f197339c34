//! `cargo bench --bench criterion` and `cargo bench --bench iai`. The flags are the tools' own.

use crate::ordinary::{Benchmark, Ranked};
use anyhow::{Context, Result};
use constlab_lab::cli::{Status, print, print_blocks};
use constlab_lab::problem::Lab;
use constlab_measure::os::console::tell;
use constlab_report::terminal;

/// Both tools refuse a flag that is not theirs.
const SIZE_VARIABLE: &str = "CONSTLAB_N";

pub fn benchmarks(lab: &Lab) -> Result<Vec<Benchmark<'_>>> {
    let text = std::env::var_os(SIZE_VARIABLE).filter(|text| !text.is_empty());
    let n = text.map(|text| {
        text.to_string_lossy()
            .parse()
            .with_context(|| format!("{SIZE_VARIABLE} is {text:?}, which is no size"))
    });
    Benchmark::all(lab, n.transpose()?)
}

/// Output that is for a program to read is kept clear of the ranking.
pub fn conclude(ranked: &Ranked, is_for_a_program: bool) -> Result<Status> {
    if is_for_a_program {
        terminal::render(&ranked.blocks).lines().for_each(tell);
    } else if !ranked.blocks.is_empty() {
        print("\n").and_then(|_| print_blocks(&ranked.blocks))?;
    }
    Ok(Status::finding_if(ranked.has_failure))
}
