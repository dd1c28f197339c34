//! The ranking with which an ordinary bench ends, from that tool's own figures.

use super::Benchmark;
use anyhow::Result;
use constlab_lab::contender::{VariantContender, WorkerConfig};
use constlab_lab::problem::Lab;
use constlab_lab::rank::CALL_LIMIT;
use constlab_measure::os::machine::on_all_cores;
use constlab_measure::record::average::geometric_mean;
use constlab_measure::record::text::counted;
use constlab_measure::record::units::grouped;
use constlab_measure::stats::Ratio;
use constlab_measure::stats::ranking::ranks;
use constlab_report::{Block, Entry, Table};

pub struct Figure<'a> {
    pub benchmark: Benchmark<'a>,
    pub value: f64,
    pub interval: (f64, f64),
}

#[derive(Default)]
pub struct Ranked {
    pub blocks: Vec<Block>,
    pub has_failure: bool,
}

/// Neither tool looks at an answer, so each variant must pass the lab's checks to be ranked.
pub fn rank(lab: &Lab, figures: &[Figure<'_>], measure: &str, shown: fn(f64) -> String) -> Result<Ranked> {
    let (mut ranked, workers) = (Ranked::default(), WorkerConfig::plain(CALL_LIMIT)?);
    for problem in &lab.problems {
        let (mut rows, mut contenders) = (Vec::new(), Vec::new());
        for variant in &problem.variants {
            let is_its = |figure: &&Figure<'_>| std::ptr::eq(figure.benchmark.variant, variant);
            let row: Vec<_> = figures.iter().filter(is_its).collect();
            if !row.is_empty() {
                rows.push(row);
                contenders.push(VariantContender::new(problem, variant, &workers));
            }
        }
        let (mut sound, mut failures) = (Vec::new(), Vec::new());
        for (row, passed) in rows.into_iter().zip(on_all_cores(&contenders, VariantContender::run_suite)) {
            match passed? {
                Ok(_) => sound.push(row),
                Err(failure) => failures.push(format!("{} failed: {failure}", row[0].benchmark.id())),
            }
        }
        ranked.blocks.extend(blocks(sound, measure, shown));
        ranked.has_failure |= !failures.is_empty();
        ranked.blocks.extend(Block::list(failures));
    }
    Ok(ranked)
}

/// A row is one variant's figures. Only the generators that every row has can be compared.
fn blocks(mut rows: Vec<Vec<&Figure<'_>>>, measure: &str, shown: fn(f64) -> String) -> Vec<Block> {
    let Some(any) = rows.first().map(|row| row[0].benchmark) else { return Vec::new() };
    let input = |figure: &Figure<'_>| figure.benchmark.generator.name;
    let mut shared: Vec<_> = any.problem.generators.iter().map(|generator| generator.name).collect();
    shared.retain(|&name| rows.iter().all(|row| row.iter().any(|figure| input(figure) == name)));
    let name = any.problem.spec.name;
    if shared.is_empty() {
        return vec![Block::text(format!(
            "{name}: no input was run with all these variants, so none is ranked."
        ))];
    }
    for row in &mut rows {
        row.retain(|figure| shared.contains(&input(figure)));
        row.sort_by(|one, other| other.value.total_cmp(&one.value));
    }
    rows.sort_by(|one, other| one[0].value.total_cmp(&other[0].value));

    let mut table = Table::new()
        .figures(["Rank"])
        .names("Variant")
        .figures(["Worst case", "Over the best"])
        .texts(["Worst input"])
        .figures(["Geo. mean"]);
    let ratio = |over: usize, under: usize| {
        let (over, under) = (rows[over][0], rows[under][0]);
        let interval = (over.interval.0 / under.interval.1, over.interval.1 / under.interval.0);
        Ratio::within(over.value / under.value, Some(interval))
    };
    for (row, rank) in rows.iter().zip(ranks(rows.len(), ratio)) {
        let mean = geometric_mean(row.iter().map(|figure| figure.value)).filter(|_| shared.len() > 1);
        table.push([
            rank.to_string().into(),
            row[0].benchmark.variant.name().into(),
            shown(row[0].value).into(),
            Entry::times(row[0].value / rows[0][0].value),
            input(row[0]).into(),
            mean.map(shown).into(),
        ]);
    }
    let (inputs, n) = (counted(shared.len(), "input"), grouped(any.n() as u64));
    vec![Block::heading(2, format!("{name}: {measure}, worst of {inputs} at n = {n}")), table.into_block()]
}
