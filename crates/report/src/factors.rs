//! A grid's factors and their interactions, in words and as JSON.

use super::document::{Block, Entry, Table};
use constlab_measure::record::{CollectVec, sort_by};

use constlab_measure::stats::{Findings, Grid, Interaction};
use serde_json::{Value, json};

/// Nothing if no factor has two levels to compare.
pub fn section(findings: &Findings<'_>) -> Vec<Block> {
    let Some(grid) = findings.grid().filter(|grid| !grid.factors().is_empty()) else { return Vec::new() };
    let mut table = Table::new().texts(["Factor"]).names("Level").figures(["Over the best level"]);
    let factors = grid.factors();
    for factor in &factors {
        let mut levels = factor.levels.clone();
        sort_by(&mut levels, |level| level.1.estimate);
        levels
            .into_iter()
            .for_each(|(name, ratio)| table.push([factor.name.into(), name.into(), Entry::from(ratio)]));
    }
    table.is_fixed = true;
    let mut blocks = vec![table.into_block()];
    if factors.len() > 1 {
        let found = grid.interactions().iter().map(sentence).collect_vec();
        let none = found.is_empty().then(|| "No factor is shown to change what another does.".to_owned());
        let means =
            "Each ratio is a geometric mean of worst cases, over the other factors' levels.".to_owned();
        blocks.extend(Block::list([means].into_iter().chain(found).chain(none)));
    }
    blocks
}

fn sentence(found: &Interaction<'_>) -> String {
    let ([one, other], [[first, second], at], effects) = (found.factors, found.levels, found.effects);
    let claim =
        if found.changes_the_best { format!("The best {one}") } else { format!("What the {one} costs") };
    format!(
        "{claim} depends on the {other}: {second} takes {} the time of {first} with {other} {}, but {} with {other} {}.",
        effects[0], at[0], effects[1], at[1]
    )
}

pub fn extend_json(findings: &Findings<'_>, problem: &mut Value) {
    let grid = findings.grid();
    let factors = grid.iter().flat_map(Grid::factors).map(|factor| {
        let levels = factor.levels.iter().map(|(name, ratio)| {
            json!({ "name": name, "ratio": ratio.estimate, "low": ratio.low(), "high": ratio.high() })
        });
        json!({ "name": factor.name, "levels": Vec::from_iter(levels) })
    });
    let interactions = grid.iter().flat_map(Grid::interactions).map(|found| {
        json!({
            "factors": found.factors, "levels": found.levels, "changes_the_best": found.changes_the_best,
            "ratio": found.ratio.estimate, "low": found.ratio.low(), "high": found.ratio.high(),
        })
    });
    (problem["factors"], problem["interactions"]) = (factors.collect(), interactions.collect());
}

#[cfg(test)]
mod tests {
    use super::*;
    use constlab_measure::engine::fake::race;
    use constlab_measure::engine::fake::{Fake, FakeMachine};
    use constlab_measure::record::{Level, ProblemRun};

    const LAYOUTS: [(&str, f64); 3] = [("a", 1.3), ("b", 1.0), ("c", 2.0)];
    const WINDOWS: [(&str, f64); 2] = [("x", 1.0), ("y", 1.5)];

    /// On a machine that drifts. `a-y` takes `extra` times what its levels would make it.
    fn planted(seed: u64, extra: f64) -> ProblemRun {
        let machine = FakeMachine::new(seed, 0.03, |seconds| 1.0 + seconds / 20.0);
        let fakes = LAYOUTS.iter().flat_map(|layout| WINDOWS.map(|window| (*layout, window))).map(
            |(layout, window)| {
                let name = format!("{}-{}", layout.0, window.0);
                let millis = 10.0 * layout.1 * window.1 * if name == "a-y" { extra } else { 1.0 };
                let mut fake =
                    Fake::new(&machine, &name, move |cue| millis * if cue.input == "0" { 0.7 } else { 1.0 });
                let levels = [("layout", layout.0), ("window", window.0)];
                fake.info.levels =
                    levels.map(|(factor, name)| Level { factor: factor.into(), name: name.into() }).into();
                fake
            },
        );
        race(&machine, &Vec::from_iter(fakes), 2, 6)
    }

    fn as_json(run: &ProblemRun) -> Value {
        let mut problem = json!({});
        extend_json(&Findings::of(run), &mut problem);
        problem
    }

    fn holds(entry: &Value, truth: f64) -> bool {
        let [low, high] = ["low", "high"].map(|end| entry[end].as_f64().unwrap());
        (low..=high).contains(&truth) && high / low < 1.4
    }

    #[test]
    fn planted_effects_are_recovered_with_no_interaction_even_if_a_combination_is_missing() {
        for seed in 0..6 {
            let mut run = planted(seed, 1.0);
            run.boards[0].cells.retain(|cell| seed % 2 == 0 || cell.contender != "b-x");
            let json = as_json(&run);
            for (factor, truths) in [&LAYOUTS[..], &WINDOWS].into_iter().enumerate() {
                let levels = json["factors"][factor]["levels"].as_array().unwrap();
                for (name, truth) in truths {
                    assert!(
                        levels.iter().any(|level| level["name"] == *name && holds(level, *truth)),
                        "{json:#}"
                    );
                }
            }
            assert_eq!(json["interactions"], json!([]));
        }
    }

    #[test]
    fn a_planted_interaction_is_recovered() {
        for (extra, claim) in
            [(0.7, "The best layout depends on the window: b takes"), (1.4, "What the layout costs")]
        {
            let run = planted(1, extra);
            let (found, text) = (&as_json(&run)["interactions"][0], section(&Findings::of(&run)));
            assert!(holds(found, 1.0 / extra) && found["levels"][0][0] == "a", "{found}");
            assert!(super::super::markdown::render(&text).contains(claim), "{found}");
        }
    }
}
