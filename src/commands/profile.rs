//! `constlab profile`.

use super::options::InputOptions;
use super::{DEFAULT_PROFILE_OUT, Status, conclude_profiles};
use anyhow::Result;
use constlab_lab::problem::Lab;
use constlab_programs::profiles::{Request, profile};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    inputs: InputOptions,
    /// Profile a built-in variant's calls, without reading and printing
    #[arg(long = "variant", value_name = "NAME", requires = "problem")]
    variants: Vec<String>,
    /// Also count each line's instructions, cache misses and branch misses, with Valgrind
    #[arg(long)]
    instructions: bool,
    /// Also show the instructions of the hot loops, with their samples and vector widths
    #[arg(long)]
    asm: bool,
    /// Where to write the page with the annotated source and the flame graph
    #[arg(long, value_name = "DIR", default_value = DEFAULT_PROFILE_OUT)]
    out: PathBuf,
    /// Print the profiles as JSON
    #[arg(long)]
    json: bool,
    /// With two programs or variants, it also shows where the time moved
    #[arg(value_name = "PROGRAM", required_unless_present = "variants")]
    programs: Vec<String>,
}

pub fn run(lab: &Lab, options: Options) -> Result<Status> {
    let Options { inputs, variants, instructions, asm, out, json, programs } = options;
    let (setup, selection) = inputs.into_parts();
    let request = Request { setup, selection, variants, programs, counts_instructions: instructions };
    conclude_profiles(profile(&super::Problems::of(lab), &request)?, &out, json, asm)
}
