//! Whether two runs did the same job. If not, a change in their figures is no verdict on the code.

use crate::record::{Cell, Input, Kind, ProblemRun, Record};

pub const UNSEEN_INPUTS: &str =
    "the lab cannot see whether the inputs are the same; derive Debug for them, or see Bench::fingerprinted";

/// Each holds why no verdict can be given.
#[derive(Clone, PartialEq)]
pub enum Unlike {
    /// The figures are not even set side by side.
    Differs(String),
    /// Figures that agree are taken as they are, but a change has no known cause.
    Unknown(String),
}

/// What holds for all the cells of a contender. Each array is old, then new.
pub fn of_builds(records: [&Record; 2], runs: [&ProblemRun; 2], name: &str) -> Option<Unlike> {
    let [was, is] = records.map(|record| &record.machine);
    let differs = |what: &str, was: &str, is: &str| {
        (was != is).then(|| Unlike::Differs(format!("{what} differ: {was}, then {is}")))
    };
    if records[1].kind == Kind::Programs {
        let [was, is] = runs.map(|run| run.contender(name).map(|one| &*one.idea));
        return differs("the commands that built it", was?, is?);
    }
    let options = was.bench_options.as_deref().zip(is.bench_options.as_deref());
    let callings = runs[0].calling.zip(runs[1].calling);
    differs("the compiler's flags", &was.flags, &is.flags)
        .or(options.and_then(|(was, is)| differs("the profile or features", was, is)))
        .or(callings.filter(|(was, is)| was != is).map(|_| {
            Unlike::Differs(
                "one run times the dropping of answers, or fresh pages, and the other does not".into(),
            )
        }))
        .or_else(|| {
            let why = "a run does not record its inputs, profile and features; save the baseline again";
            (runs[1].is_bench()
                && (callings.is_none() || was.bench_options.is_some() != is.bench_options.is_some()))
            .then(|| Unlike::Unknown(why.into()))
        })
}

/// For two inputs with the same digest.
pub fn of_cells(is_bench: bool, inputs: [&Input; 2], cells: [&Cell; 2]) -> Option<Unlike> {
    let fingerprints = inputs[0].fingerprint.as_ref().zip(inputs[1].fingerprint.as_ref());
    let answers = cells[0].answer.as_ref().zip(cells[1].answer.as_ref());
    let name = &inputs[1].name;
    if fingerprints.is_some_and(|(was, is)| was != is) {
        Some(Unlike::Differs(format!("the input {name} has changed")))
    } else if answers.is_some_and(|(was, is)| was != is) {
        Some(Unlike::Differs(format!("the answer on {name} has changed")))
    } else {
        (is_bench && fingerprints.is_none()).then(|| Unlike::Unknown(UNSEEN_INPUTS.into()))
    }
}
