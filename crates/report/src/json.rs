//! Rankings and answers for scripts.

use super::Report;
use constlab_measure::record::text::is_unprintable;
use constlab_measure::record::units::Nanos;
use constlab_measure::record::{CollectVec, ProblemRun};
use constlab_measure::stats::{Findings, Measure, Standing};
use serde_json::{Value, json};

/// Pretty, and safe to print: JSON itself escapes only some of what can steer a terminal.
pub fn text(value: &Value) -> String {
    let escaped = |character: char| match character {
        '\n' => character.to_string(),
        _ if is_unprintable(character) => format!("\\u{:04x}", u32::from(character)),
        _ => character.to_string(),
    };
    format!("{value:#}\n").chars().map(escaped).collect()
}

impl Report<'_> {
    pub fn json(&self) -> Value {
        let problem = |findings: &Findings<'_>| {
            let n = findings.run.boards.first().and_then(|board| board.n);
            let mut problem = json!({ "name": findings.run.name, "n": n, "ranking": ranking(findings), "questions": questions(findings) });
            super::factors::extend_json(findings, &mut problem);
            problem
        };
        json!({
            "problems": self.findings.iter().map(problem).collect_vec(),
            "measured_the_older_way": self.record.is_measured_the_older_way(),
            "notes": self.record.notes,
        })
    }
}

/// The ranked, then the skipped, then the failed.
pub fn ranking(findings: &Findings<'_>) -> Vec<Value> {
    let unranked = |name: &str, verdict: Value, detail: &str| {
        json!({
            "name": name, "rank": null, "verdict": verdict, "ratio": null, "low": null, "high": null, "time_ns": null,
            "peak_bytes": null, "allocations": null, "instructions": null, "detail": detail,
        })
    };
    let main = findings.fits.first();
    let ranked = main.iter().flat_map(|fit| fit.ranking()).map(|standing| row(findings, &standing));
    let skips = main.iter().flat_map(|fit| &fit.board.skips);
    let skipped = skips.map(|skip| unranked(&skip.contender, json!("skipped"), &skip.reason.to_string()));
    let failed =
        findings.run.failed().map(|(name, failure)| unranked(name, json!(failure.verdict), &failure.detail));
    ranked.chain(skipped).chain(failed).collect_vec()
}

fn row(findings: &Findings<'_>, standing: &Standing<'_>) -> Value {
    let Standing { worst, ratio, .. } = standing;
    let board = &findings.run.boards[0];
    let item = board.per_item(&worst.cell.input, worst.time);
    let counted = findings.counted(worst);
    json!({
        "name": standing.name, "rank": standing.rank, "verdict": "ok",
        "ratio": ratio.estimate, "low": ratio.low(), "high": ratio.high(),
        "time_ns": worst.time, "cpu_ns": worst.part(&worst.cell.cpu_times),
        "peak_bytes": standing.peak, "allocations": worst.cell.allocations,
        "instructions": counted.and_then(|(_, one)| one.cell.counts.as_ref()).map(|counts| counts.instructions),
    "counted_input": counted.map(|(_, one)| &one.cell.input), "counted_n": counted.and_then(|(n, _)| n.or(board.n)),
    "bytes_per_second": item.filter(|_| findings.run.item.as_deref() == Some(ProblemRun::BYTE)).map(|time| 1e9 / time.0),
    "doubt": findings.doubt(standing.name).map(|doubt| super::notes::doubt(standing.name, doubt)),
    "crate": findings.run.contender(standing.name).and_then(|contender| contender.from_crate.as_ref()),
        "item_ns": item,
        "set_up_ns": Nanos::median(&worst.cell.set_up_times),
        "worst_input": worst.cell.input, "runs": worst.cell.timed_runs(),
        "layouts": findings.run.contender(standing.name).map(|contender| contender.layouts),
        "layout_range_ns": worst.layout_range,
    })
}

fn questions(findings: &Findings<'_>) -> Vec<Value> {
    let questions = findings.run.questions.iter();
    let answers = questions
        .flat_map(|question| findings.answers(question).into_iter().map(move |answer| (question, answer)));
    let entries = answers.map(|(question, (contrast, pair))| {
        json!({
            "title": question.title, "setting": contrast.setting, "first": contrast.first, "second": contrast.second,
            "n": pair.fit.board.n, "time_ratio": pair.time.estimate, "low": pair.time.low(), "high": pair.time.high(),
            "instruction_ratio": pair.ratio(Measure::Instructions),
"mean_ratio": pair.mean_over_inputs().estimate,
"inputs_won": [pair.inputs_won_by(0).len(), pair.inputs_won_by(1).len()],
        })
    });
    entries.collect_vec()
}
