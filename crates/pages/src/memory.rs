//! Time against memory, and both against the judge's limits.

use super::charts;
use constlab_measure::record::Kind;
use constlab_measure::record::units::{percent, times};
use constlab_measure::stats::Findings;
use constlab_report::document::{Block, Entry, Table};
use constlab_report::{memory_title, noun};

pub fn section(kind: Kind, findings: &Findings<'_>) -> Vec<Block> {
    let (run, standings) = (findings.run, findings.fits.first().map(|fit| fit.ranking()).unwrap_or_default());
    // A logarithmic axis has no place for a variant that allocates nothing.
    let points = standings.iter().filter_map(|standing| {
        Some((standing.name, (standing.peak.filter(|peak| peak.0 > 0)?.0 as f64, standing.worst.time.0)))
    });
    let (points, mut blocks): (Vec<_>, _) = (points.collect(), Vec::new());
    if points.len() > 1 {
        blocks.push(charts::time_against_memory(&run.name, memory_title(kind), points));
    }
    if let Some((judge, inputs)) = run.judge.zip(run.inputs_per_judge_file).filter(|_| !standings.is_empty())
    {
        let mut text = format!(
            "Shares of the limits, {} and {}, on this machine.",
            judge.time,
            judge.memory.as_judge_limit()
        );
        text.extend(
            (inputs != 1.0)
                .then(|| format!(" The judge's largest file is taken as {} the worst case.", times(inputs))),
        );
        text.extend((kind == Kind::Variants).then_some(" Reading the input is not included."));
        let share = |share: f64| Entry::figure(percent(share), share);
        let mut table = Table::new().texts([noun(kind)]).figures(["Time limit", "Memory limit"]);
        for standing in &standings {
            let memory = standing.peak.map(|peak| share(peak.0 as f64 / judge.memory.0 as f64));
            // A program's limit counts its CPU time.
            let cpu = standing.worst.part(&standing.worst.cell.cpu_times).filter(|_| kind == Kind::Programs);
            let time = cpu.unwrap_or(standing.worst.time);
            table.push([standing.name.into(), share(time.0 * inputs / judge.time.0), memory.into()]);
        }
        blocks.extend([Block::text(text), table.into_block()]);
    }
    blocks
}
