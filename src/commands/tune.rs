//! `constlab tune`.

use super::options::InputOptions;
use super::{Status, print, print_blocks, seconds};
use anyhow::Result;
use constlab_lab::problem::Lab;
use constlab_measure::record::Verdict;
use constlab_measure::record::text::{capitalised, counted, listed, printable};
use constlab_measure::stats::Ratio;
use constlab_programs::parameters::Parameter;
use constlab_programs::tune::{ConditionalEdit, FailedCandidate, Request, Tuned, tune};
use constlab_report::{Block, Entry, Table, json};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::time::Duration;

const UNDEFINED_BEHAVIOUR: &str = "Unless the program forbids such a value, a crash or another answer points to \
    undefined behaviour, which the original and the tuned file then have too. `constlab stress --sanitize` may find it.";

const EDIT_AT_FAULT: &str = "Where a candidate failed with one of tune's own edits, that edit was left out. \
    This is no finding against your program.";

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    inputs: InputOptions,
    /// Try these values of a #define, a constant or a variable that is set once. It may be given several times
    #[arg(long = "param", value_name = "NAME=V,V...")]
    parameters: Vec<Parameter>,
    /// Also try fast-math and fused multiply-add, which change floating-point results
    #[arg(long)]
    fast_math: bool,
    /// The time for everything, builds included
    #[arg(long, value_name = "S", default_value = "60", value_parser = seconds)]
    seconds: Duration,
    /// Where to write the tuned source. What is there already is kept as FILE.1, FILE.2 and so on
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// A C, C++ or Rust source
    program: String,
}

pub fn run(lab: &Lab, options: Options) -> Result<Status> {
    let Options { inputs, parameters, fast_math: may_change_floats, seconds: budget, out, json, program } =
        options;
    let (setup, selection) = inputs.into_parts();
    let request = Request { setup, selection, program, parameters, may_change_floats, budget, out };
    let tuned = match tune(&super::Problems::of(lab), &request)? {
        Ok(tuned) => tuned,
        Err(failure) => {
            let said = format!("{} itself failed, so nothing was written: {failure}", request.program);
            let failures =
                [json!({ "name": request.program, "verdict": failure.verdict, "detail": failure.detail })];
            let data =
                json!({ "gain": null, "low": null, "high": null, "changes": [], "failures": failures });
            print(if json { json::text(&data) } else { printable(&said) + "\n" })?;
            return Ok(Status::Finding);
        }
    };
    if json {
        print(json::text(&as_json(&tuned)))?;
    } else {
        if !tuned.diff.is_empty() {
            print_diff(&format!("{}\n", tuned.diff))?;
        }
        print_blocks(&describe(&tuned, &request.out))?;
        for (index, edit) in tuned.conditional_edits.iter().enumerate() {
            let heading = format!(
                "These edits are not in {}. Each gains this much more, on its condition.",
                request.out.display()
            );
            print("\n")?;
            print_blocks(&Vec::from_iter(
                (index == 0).then_some(heading).into_iter().chain([offer(edit)]).map(Block::text),
            ))?;
            print_diff(&format!("\n{}", edit.diff))?;
        }
    }
    let status = Status::finding_if(has_misbehaved(&tuned));
    tuned.write_error.map_or(Ok(status), Err)
}

fn print_diff(diff: &str) -> Result<()> {
    // Tabs stay, so that the lines look as they do in the file.
    let line = |line: &str| line.split('\t').map(printable).collect::<Vec<_>>().join("\t") + "\n";
    print(diff.lines().map(line).collect::<String>())?;
    Ok(())
}

fn offer(edit: &ConditionalEdit) -> String {
    format!("{}, if {}: {}.", capitalised(&edit.title), edit.condition, edit.gain)
}

fn has_misbehaved(tuned: &Tuned) -> bool {
    tuned.failures.iter().any(|one| !one.is_edits_fault && one.failure.verdict != Verdict::CompileError)
}

fn describe(tuned: &Tuned, out: &Path) -> Vec<Block> {
    let mut blocks = Vec::new();
    let tried = counted(tuned.candidates_tried, "candidate");
    let file = if let Some(last) = &tuned.winner {
        let mut table = Table::new().texts(["Change"]).figures(["Time without it"]);
        tuned
            .changes
            .iter()
            .for_each(|(change, worth)| table.push([Entry::from(&**change), (*worth).into()]));
        let [old, new] = last.times;
        blocks.push(table.into_block());
        blocks.push(Block::text(format!(
            "Gain: {}, from {old} to {new} on the slowest input. Tried {tried}.",
            last.gain
        )));
        let memory = last.peaks.map(|[old, new]| format!("Peak memory: from {old} to {new}."));
        let fresh = (tuned.fresh_inputs > 0).then(|| {
            format!("It agrees with the original on {} too.", counted(tuned.fresh_inputs, "fresh input"))
        });
        let checks: Vec<_> = memory.into_iter().chain(fresh).collect();
        blocks.extend((!checks.is_empty()).then(|| Block::text(checks.join(" "))));
        "the tuned source"
    } else if let Some(obstacle) = &tuned.obstacle {
        blocks.push(Block::text(format!("Nothing was tried: {obstacle}.")));
        "the original"
    } else {
        let best = tuned.rejected.as_ref().map_or(String::new(), |(name, gain)| {
            format!(" The most promising, {name}, ran at {gain} the original's speed when measured afresh.")
        });
        blocks.push(Block::text(format!("No gain. Tried {tried}.{best}")));
        "the original"
    };
    if tuned.write_error.is_none() {
        let needs = match &tuned.cpu_features[..] {
            [] => "It needs no special CPU feature.".to_owned(),
            features => format!("It needs a CPU with {}, and may crash on any other.", listed(features)),
        };
        blocks.push(Block::text(format!("{} holds {file}. {needs}", out.display())));
    }
    if let Some(list) = Block::list(tuned.suggestions.iter().cloned()) {
        blocks.extend([
            Block::text("These edits were neither made nor measured, and might change an answer:"),
            list,
        ]);
    }
    if let Some(list) = Block::list(tuned.failures.iter().map(|one| format!("{}: {}", one.name, one.failure)))
    {
        blocks.extend([
            Block::warning(format!("{} failed.", counted(tuned.failures.len(), "candidate"))),
            list,
        ]);
    }
    blocks.extend(has_misbehaved(tuned).then(|| Block::text(UNDEFINED_BEHAVIOUR)));
    blocks.extend(tuned.failures.iter().any(|one| one.is_edits_fault).then(|| Block::text(EDIT_AT_FAULT)));
    blocks.extend(tuned.notes.iter().map(Block::warning));
    blocks
}

fn as_json(tuned: &Tuned) -> Value {
    let gain = tuned.winner.as_ref().map_or(Ratio::ONE, |last| last.gain);
    let time = |side: usize| tuned.winner.as_ref().map(|last| last.times[side]);
    let failures = tuned
        .failures
        .iter()
        .map(|FailedCandidate { name, failure, .. }| json!({ "name": name, "verdict": failure.verdict, "detail": failure.detail }));
    let conditional = |ConditionalEdit { title, condition, gain, diff }: &ConditionalEdit| {
        json!({
            "change": title, "condition": condition, "diff": diff,
            "gain": gain.estimate, "low": gain.low(), "high": gain.high(),
        })
    };
    let suggestions = tuned.conditional_edits.iter().map(offer).chain(tuned.suggestions.iter().cloned());
    let peak = |side: usize| tuned.winner.as_ref().and_then(|last| Some(last.peaks?[side].0));
    json!({
        "gain": gain.estimate, "low": gain.low(), "high": gain.high(),
        "changes": tuned.changes.iter().map(|(change, _)| change).collect::<Vec<_>>(),
        "change_gains": tuned.changes.iter().map(|(_, worth)| worth.map(|worth| worth.estimate)).collect::<Vec<_>>(),
        "conditional_edits": tuned.conditional_edits.iter().map(conditional).collect::<Vec<_>>(),
        "suggestions": suggestions.collect::<Vec<_>>(), "obstacle": tuned.obstacle,
        "old_peak_bytes": peak(0), "new_peak_bytes": peak(1), "fresh_inputs": tuned.fresh_inputs,
        "old_time_ns": time(0), "new_time_ns": time(1), "cpu_features": tuned.cpu_features, "diff": tuned.diff,
        "candidates": tuned.candidates_tried, "failures": failures.collect::<Vec<_>>(), "notes": tuned.notes,
    })
}
