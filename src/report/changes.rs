//! What each change bought, and the answers to the problem's design questions.

use super::charts;
use super::document::{Block, Table, listed, shown};
use super::ranking::OTHER_PATH;
use crate::analysis::effects::Effect;
use crate::record::{Counts, ProblemRun};
use crate::stats::Ratio;
use crate::units::{grouped, times};
use anyhow::Result;

type Figure = (&'static str, fn(&Counts) -> u64);

const COUNTED: [Figure; 3] = [
    ("instructions", |counts| counts.instructions),
    ("cache misses", |counts| counts.first_level_misses),
    ("branch misses", |counts| counts.branch_misses),
];

pub fn section(run: &ProblemRun) -> Result<Vec<Block>> {
    let effects: Vec<_> = run
        .sound()
        .filter_map(|contender| {
            let parent = contender.parent.as_ref()?;
            Some((&parent.change, Effect::between(run, &parent.name, &contender.name)?))
        })
        .collect();
    if effects.is_empty() {
        return Ok(Vec::new());
    }
    let mut blocks = vec![
        Block::heading(3, "What each change bought"),
        Block::text(
            "Each figure is the variant's over its parent's, so below 1 is a gain. It is the geometric mean over the same \
             inputs, at the largest size where the two could be timed in pairs. Misses are simulated, and cache misses \
             are first-level ones.",
        ),
    ];
    let steps: Vec<_> =
        effects.iter().filter_map(|(_, effect)| Some((effect.second, effect.time()?))).collect();
    if !steps.is_empty() {
        blocks.push(charts::ladder(&run.name, &steps)?);
    }
    let mut table = Table::new().texts(["Variant", "Parent", "Change"]).figures([
        "n",
        "Time",
        "Instructions",
        "Cache misses",
        "Branch misses",
        "Memory",
    ]);
    for (change, effect) in &effects {
        let time = effect
            .time()
            .map(|ratio| ratio.to_string())
            .or(effect.unpaired_time().map(|ratio| times(ratio) + " unpaired"));
        let mark = if effect.mixes_paths() { OTHER_PATH } else { "" };
        let start = [
            effect.second.to_owned(),
            effect.first.to_owned(),
            change.to_string(),
            shown(effect.board.n.map(|n| grouped(n as u64))),
            shown(time),
        ];
        let counted =
            COUNTED.map(|(_, figure)| shown(effect.counted(figure).map(|ratio| times(ratio) + mark)));
        table.push(start.into_iter().chain(counted).chain([shown(effect.memory().map(times))]));
    }
    blocks.push(table.into_block());

    let mut notes = Vec::new();
    let gains = effects.iter().filter_map(|(change, effect)| {
        Some((effect.time().filter(|ratio| ratio.is_below_one())?, change, effect))
    });
    if let Some((_, change, effect)) = gains.min_by(|one, other| one.0.estimate.total_cmp(&other.0.estimate))
    {
        notes.push(format!("The largest gain is “{change}”: {}", finding(effect)));
    }
    for (change, effect) in
        effects.iter().filter(|(_, effect)| effect.time().is_some_and(Ratio::is_above_one))
    {
        notes.push(format!("“{change}” is a loss here: {}", finding(effect)));
    }
    if effects.iter().any(|(_, effect)| effect.mixes_paths()) {
        notes.push(format!("{} Counted on another vector path than it was timed on.", OTHER_PATH.trim()));
    }
    blocks.extend(Block::list(notes));
    Ok(blocks)
}

pub fn questions(run: &ProblemRun) -> Vec<Block> {
    let mut blocks = Vec::new();
    for question in &run.questions {
        let Some(effects) = Effect::of_question(run, question) else { continue };
        let mut answers: Vec<_> = question
            .contrasts
            .iter()
            .zip(&effects)
            .map(|(contrast, effect)| {
                format!("{}: {} {}", capitalised(&contrast.setting), finding(effect), flips(effect))
            })
            .collect();
        if let ([here, there], [one, other]) = (&effects[..], &question.contrasts[..])
            && let Some(ratio) = there.interaction(here)
        {
            let verdict = if ratio.is_tie() { "No interaction is shown" } else { "The choices interact" };
            answers.push(format!(
                "{verdict}: the time ratio {} is {ratio} that {}.",
                other.setting, one.setting
            ));
        }
        blocks.push(Block::heading(3, &question.title));
        blocks.extend(Block::list(answers));
    }
    blocks
}

fn finding(effect: &Effect<'_>) -> String {
    let (first, second, place) = (effect.first, effect.second, effect.board.place());
    let verdict = match effect.time() {
        Some(ratio) if ratio.is_tie() => format!("{first} and {second} tie {place}. {second} takes {ratio}"),
        Some(ratio) => format!(
            "{} wins {place}. {second} takes {ratio}",
            if ratio.is_below_one() { second } else { first }
        ),
        None => format!(
            "the two were too slow to time in pairs {place}. Timed apart, {second} takes {}",
            shown(effect.unpaired_time().map(times))
        ),
    };
    let counted = COUNTED.iter().map(|&(name, figure)| (name, effect.counted(figure)));
    let causes: Vec<_> = counted
        .chain([("memory", effect.memory())])
        .filter_map(|(name, ratio)| Some(format!("{} the {name}", times(ratio?))))
        .collect();
    format!(
        "{verdict} the time of {first}{}{}.",
        if causes.is_empty() { "" } else { ", with " },
        listed(&causes)
    )
}

fn flips(effect: &Effect<'_>) -> String {
    let flips = effect.flips();
    let wins = |name: &str, wins: fn(Ratio) -> bool| {
        let inputs: Vec<_> = flips
            .iter()
            .filter(|(_, ratio)| wins(*ratio))
            .map(|(input, ratio)| format!("{input} ({})", times(ratio.estimate)))
            .collect();
        (!inputs.is_empty()).then(|| format!("{name} wins on {}", listed(&inputs)))
    };
    let clauses: Vec<_> = wins(effect.first, Ratio::is_above_one)
        .into_iter()
        .chain(wins(effect.second, Ratio::is_below_one))
        .collect();
    match effect.time() {
        None => String::new(),
        Some(_) if clauses.is_empty() => "No input is shown to change that.".to_owned(),
        Some(_) => format!("But {}.", clauses.join("; ")),
    }
}

fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().map_or(String::new(), |first| first.to_uppercase().chain(characters).collect())
}
