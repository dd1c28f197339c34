//! For a ranking: the files in which the two sides of each question differ most.

use crate::contender::VariantContender;
use anyhow::Result;
use constlab_measure::engine::{Contender, Experiment, Test};
use constlab_measure::os::machine::on_all_cores;
use constlab_measure::record::units::Nanos;
use constlab_measure::record::{Board, Difference, Moved, Question};
use constlab_measure::stats::Fit;
use constlab_profile::record::Profile;
use constlab_profile::{analysis, observe, sources};
use std::collections::BTreeMap;
use std::time::Duration;

/// How long each variant is sampled.
const FULL_BUDGET: Duration = Duration::from_millis(500);
const QUICK_BUDGET: Duration = Duration::from_millis(250);

/// One for each contrast whose sides were both measured, at the largest size that has both.
pub fn differences(
    questions: &[Question],
    contenders: &[VariantContender],
    experiments: &[Experiment],
    is_quick: bool,
) -> Result<Vec<Difference>> {
    let contrasts = questions.iter().flat_map(|question| &question.contrasts);
    let mut pairs: Vec<_> = contrasts.map(|contrast| [&*contrast.first, &*contrast.second]).collect();
    let mut differences = Vec::new();
    for experiment in experiments {
        let here: Vec<_> =
            pairs.extract_if(.., |pair| pair.iter().all(|name| experiment.board.has(name))).collect();
        let names = here.concat();
        // All are profiled on one input, or the lines would differ for that reason too.
        let hardest = Fit::of(&experiment.board).hardest_input(&names);
        let Some(input) = hardest.filter(|_| !names.is_empty()) else { continue };
        let sides = Vec::from_iter(contenders.iter().filter(|contender| names.contains(&contender.name())));
        let budget = if is_quick { QUICK_BUDGET } else { FULL_BUDGET };
        // Only the shares of its time come from a profile, so the load does not matter.
        let profiles =
            on_all_cores(&sides, |side| profile(side, &experiment.board, experiment.test(input), budget));
        let profiles =
            Vec::from_iter(profiles.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten());
        let of = |name: &str| profiles.iter().find(|profile| profile.name == name);
        differences
            .extend(here.iter().filter_map(|[first, second]| Some(by_file([of(first)?, of(second)?]))));
    }
    Ok(differences)
}

/// Each file has one job, and an edit moves work among its lines. The largest change is first.
fn by_file(profiles: [&Profile; 2]) -> Difference {
    let mut files = BTreeMap::<_, [Nanos; 2]>::new();
    for (side, profile) in profiles.iter().enumerate() {
        for line in &profile.lines {
            files.entry(&line.file).or_default()[side].0 += (line.share * profile.time.0).round();
        }
    }
    let mut lines = Vec::from_iter(files.into_iter().map(|(file, times)| Moved {
        text: file.clone(),
        places: [None, None],
        times,
    }));
    lines.sort_by(|one, other| other.change().abs().total_cmp(&one.change().abs()));
    Difference {
        names: profiles.map(|profile| profile.name.clone()),
        input: profiles[0].input.clone(),
        times: profiles.map(|profile| profile.time),
        lines,
        functions: Vec::new(),
    }
}

/// Its time is the one that was measured over many runs, with no sampler in the way.
fn profile(
    contender: &VariantContender,
    board: &Board,
    test: &Test,
    budget: Duration,
) -> Result<Option<Profile>> {
    let (observed, failure) = observe(contender, test, budget)?;
    let time = Fit::of(board).get(contender.name(), &test.about.name).map(|one| one.time);
    let input = format!("{} {}", test.about.name, board.n.map(|_| board.place()).unwrap_or_default());
    Ok(time.filter(|_| failure.is_none()).map(|time| Profile {
        time,
        input: input.trim_end().to_owned(),
        ..analysis::profile(&observed, &sources::find)
    }))
}
