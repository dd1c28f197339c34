//! How each variant's time grows, and who leads at which size.

use super::charts;
use constlab_measure::record::text::listed;
use constlab_measure::record::units::{Nanos, grouped};
use constlab_measure::stats::{Exponent, Findings, Lead};
use constlab_report::document::{Block, Entry, Table};

pub fn section(findings: &Findings<'_>) -> Vec<Block> {
    let run = findings.run;
    let ranking = findings.fits.first().map(|fit| fit.ranking()).unwrap_or_default();
    let series = run.sound().map(|contender| (&*contender.name, findings.growth(&contender.name)));
    let mut series: Vec<_> = series.filter(|(_, points)| points.len() > 1).collect();
    series.sort_by_key(|(name, _)| {
        ranking.iter().position(|standing| standing.name == *name).unwrap_or(usize::MAX)
    });
    let Some(input) = run.sweep.first().and_then(|board| board.inputs.first()).filter(|_| !series.is_empty())
    else {
        return Vec::new();
    };
    let unit = run.item.as_deref().unwrap_or("case");
    let mut blocks = vec![charts::growth(&run.name, &input.name, unit, &series)];
    let undrawn = format!("The chart has the first {} lines.", charts::MOST_LINES);
    blocks.extend((series.len() > charts::MOST_LINES).then(|| Block::text(undrawn)));
    let (pickers, others): (Vec<_>, Vec<_>) = run.sound().partition(|contender| contender.is_auto);
    blocks.extend(leads(findings, &Vec::from_iter(others.iter().map(|contender| &*contender.name))));
    blocks.extend(
        pickers
            .first()
            .map(|auto| Block::text(format!("That leaves out {}, which picks among the others.", auto.name))),
    );

    let sizes: Vec<_> = run.sweep.iter().filter_map(|board| board.n).collect();
    let titles: Vec<_> = sizes.iter().map(|&n| format!("n = {}", grouped(n as u64))).collect();
    let mut table =
        Table::new().texts(["Variant"]).figures(["Exponent"]).figures(titles.iter().map(String::as_str));
    for (name, points) in &series {
        let declared =
            run.contender(name).and_then(|contender| contender.complexity.as_deref()).unwrap_or_default();
        let exponent = Exponent::fit(points)
            .map(|fit| Entry::figure(format!("{:.2} ± {:.2}", fit.estimate, fit.margin), fit.estimate));
        let times = sizes
            .iter()
            .map(|&n| points.iter().find(|point| point.0 == n as f64).map(|point| Nanos(point.1)).into());
        table.push([Entry::from(*name).meaning(declared), exponent.into()].into_iter().chain(times));
    }
    blocks.push(table.into_block());
    blocks.push(Block::text(format!(
        "Times are for one {unit}. The exponent is fitted to the five largest sizes, with a 95% interval. Logarithms and \
         cache misses raise it, and a large linear term lowers it.",
    )));
    blocks
}

/// Which of these has the lowest time at which sizes.
pub fn leads(findings: &Findings<'_>, names: &[&str]) -> Option<Block> {
    let told = |lead: &Lead<'_>| {
        let [from, to] = [lead.from, lead.to].map(|n| grouped(n as u64));
        let sizes =
            if lead.from == lead.to { format!("at n = {from}") } else { format!("from n = {from} to {to}") };
        format!("{} {sizes}{}", lead.name, if lead.is_shown { "" } else { " (too close to call)" })
    };
    let leads = Vec::from_iter(findings.leads(names).iter().map(told));
    let input = &findings.run.sweep.first()?.inputs.first()?.name;
    (!leads.is_empty())
        .then(|| Block::text(format!("By size, on {input}, the lowest time is that of {}.", listed(&leads))))
}
