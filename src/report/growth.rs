//! How each variant's time grows, and who leads at which size.

use super::charts;
use super::document::{Block, Table, listed, shown};
use crate::analysis::{exponent, lead_changes, sweep_points};
use crate::record::ProblemRun;
use crate::units::{Nanos, grouped};
use anyhow::Result;

pub fn section(run: &ProblemRun) -> Result<Vec<Block>> {
    let series = run.sound().map(|contender| (&*contender.name, sweep_points(run, &contender.name)));
    let series: Vec<_> = series.filter(|(_, points)| points.len() > 1).collect();
    let Some(input) = run.sweep.first().and_then(|board| board.inputs.first()).filter(|_| !series.is_empty())
    else {
        return Ok(Vec::new());
    };
    let mut blocks = vec![Block::heading(3, "Growth"), charts::growth(&run.name, &input.name, &series)?];
    let leads: Vec<_> =
        lead_changes(run).iter().map(|&(n, name)| format!("{name} from n = {}", grouped(n as u64))).collect();
    if !leads.is_empty() && series.len() > 1 {
        let auto = run.sound().find(|contender| contender.is_auto).map_or(String::new(), |auto| {
            format!("Apart from {}, which picks among the others, ", auto.name)
        });
        blocks.push(Block::text(format!(
            "{auto}{} lead goes to {}.",
            if auto.is_empty() { "The" } else { "the" },
            listed(&leads)
        )));
    }
    let mut table =
        Table::new().texts(["Variant", "Declared"]).figures(["Fitted exponent", "Largest n", "Time there"]);
    for (name, points) in &series {
        let declared = run.contender(name).and_then(|contender| contender.complexity.as_ref());
        let fit = exponent(run, name).map(|fit| format!("{:.2} ± {:.2}", fit.estimate, fit.margin));
        let (n, time) = points[points.len() - 1];
        table.push([
            name.to_string(),
            shown(declared),
            shown(fit),
            grouped(n as u64),
            Nanos(time).to_string(),
        ]);
    }
    blocks.push(table.into_block());
    blocks.push(Block::text(
        "The exponent is fitted to the five largest sizes, with a 95% interval. Logarithms and cache misses raise it, \
         and a large linear term lowers it.",
    ));
    Ok(blocks)
}
