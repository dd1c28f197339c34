//! Each contender's time on each input, and what the inputs are.

use constlab_measure::record::text::listed;
use constlab_measure::record::units::{grouped, times};
use constlab_measure::record::{Input, Kind};
use constlab_measure::stats::{Findings, Fit};
use constlab_report::document::{Block, Entry, Table};
use constlab_report::noun;

/// The heat map's steps, as multiples of the best time on the same input.
const HEAT_STEPS: [f64; 5] = [1.25, 2.0, 5.0, 20.0, 100.0];
/// With more inputs than this, they are the rows.
const MOST_COLUMNS: usize = 12;

pub fn section(kind: Kind, findings: &Findings<'_>) -> Vec<Block> {
    let Some((fit, heat_map)) = findings.fits.first().and_then(|fit| Some((fit, heat_map(kind, fit)?)))
    else {
        return Vec::new();
    };
    let steps = listed(&HEAT_STEPS.map(|step| format!("{step}×")));
    let key = format!(
        "Each one's worst case is bold. An input that cannot be the worst has only a run or a few. On the page, the shade deepens at {steps} the best time on that input."
    );
    vec![Block::text(key), heat_map, descriptions(fit)]
}

/// None if nobody was ranked.
fn heat_map(kind: Kind, fit: &Fit<'_>) -> Option<Block> {
    let (standings, inputs) = (fit.ranking(), &fit.board.inputs);
    let entry = |place: usize, input: &Input| {
        let time = fit.get(standings[place].name, &input.name)?.time;
        let best = standings
            .iter()
            .filter_map(|other| Some(fit.get(other.name, &input.name)?.time.0))
            .fold(time.0, f64::min);
        let heat = HEAT_STEPS.iter().filter(|&&step| time.0 >= step * best).count();
        Some(Entry {
            heat: Some(heat),
            is_strong: input.name == standings[place].worst.cell.input,
            ..time.into()
        })
    };
    let mut table;
    if inputs.len() <= MOST_COLUMNS {
        table = Table::new().texts([noun(kind)]).figures(inputs.iter().map(|input| &*input.name));
        for (place, standing) in standings.iter().enumerate() {
            table.push(
                [Some(standing.name.into())]
                    .into_iter()
                    .chain(inputs.iter().map(|input| entry(place, input))),
            );
        }
    } else {
        table = Table::new().texts(["Input"]).figures(standings.iter().map(|standing| standing.name));
        for input in inputs {
            table.push(
                [Some((*input.name).into())]
                    .into_iter()
                    .chain((0..standings.len()).map(|place| entry(place, input))),
            );
        }
    }
    (!standings.is_empty()).then(|| table.into_block())
}

fn descriptions(fit: &Fit<'_>) -> Block {
    let standings = fit.ranking();
    let mut table = Table::new().texts(["Input"]).figures(["Cases"]).texts(["Hurts most"]);
    for input in &fit.board.inputs {
        // An input hurts only those whom it is shown to make slower than the first, typical one.
        let typical = &fit.board.inputs[0].name;
        let hurt = standings.iter().filter_map(|standing| {
            let [own, usual] = [&input.name, typical].map(|input| fit.get(standing.name, input));
            let ratio = fit.ratio_among(standings.len(), own?, usual?);
            let is_above_mean = fit.get(standing.name, &input.name)?.time > standing.mean;
            (ratio.is_above_one() && is_above_mean).then_some((ratio.estimate, standing.name))
        });
        let hurt = hurt.max_by(|one, other| one.0.total_cmp(&other.0));
        table.push([
            Entry::from(&*input.name).meaning(&input.description),
            input.cases.map(|cases| Entry::figure(grouped(cases as u64), cases as f64)).into(),
            hurt.map(|(ratio, name)| format!("{name}, {} its time on {typical}", times(ratio))).into(),
        ]);
    }
    table.into_block()
}
