//! Where the time moved between two profiles.

use crate::record::{Line, Profile};
use constlab_measure::record::units::Nanos;
use constlab_measure::record::{Difference, Moved};
use std::collections::{BTreeMap, HashMap};

const STANDARD_ERRORS: f64 = 3.0;

/// An edit renumbers the lines below it, so two lines are the same if they read the same and as
/// many like them come before.
pub fn difference(profiles: [&Profile; 2]) -> Difference {
    let (mut lines, mut functions) = (BTreeMap::new(), BTreeMap::new());
    for (side, profile) in profiles.into_iter().enumerate() {
        let identities = Identities::new(profile, profiles[1 - side]);
        for line in profile.lines.iter().filter(|line| line.share > 0.0) {
            let moved = lines.entry(identities.of(line)).or_insert_with(|| unmoved(&line.text));
            moved.times[side].0 += line.share * profile.time.0;
            moved.places[side].get_or_insert((line.file.clone(), line.line));
        }
        for function in &profile.functions {
            let moved = functions.entry(&function.name).or_insert_with(|| unmoved(&function.name));
            moved.times[side].0 += function.share * profile.time.0;
        }
    }
    Difference {
        names: profiles.map(|profile| profile.name.clone()),
        input: profiles[0].input.clone(),
        times: profiles.map(|profile| profile.time),
        lines: largest_first(lines.into_values(), profiles),
        functions: largest_first(functions.into_values(), profiles),
    }
}

struct Identities<'a> {
    /// For each line of each file, how many before it read the same.
    repeats: HashMap<&'a str, Vec<usize>>,
    other: &'a Profile,
}

impl<'a> Identities<'a> {
    fn new(profile: &'a Profile, other: &'a Profile) -> Self {
        let repeats = profile.sources.iter().map(|source| {
            let mut seen = HashMap::new();
            let count = |text| *seen.entry(text).and_modify(|before| *before += 1).or_insert(0);
            (source.file.as_str(), source.text.lines().map(str::trim).map(count).collect())
        });
        Self { repeats: repeats.collect(), other }
    }

    /// A file that both sides use is matched only with itself.
    fn of(&self, line: &'a Line) -> (Option<&'a str>, &'a str, usize) {
        let is_shared = self.other.sources.iter().any(|source| source.file == line.file);
        let repeat =
            self.repeats.get(line.file.as_str()).and_then(|repeats| repeats.get(line.line as usize - 1));
        (is_shared.then_some(&line.file), &line.text, repeat.copied().unwrap_or_default())
    }
}

fn unmoved(text: &str) -> Moved {
    Moved { text: text.to_owned(), places: [None, None], times: [Nanos(0.0); 2] }
}

fn largest_first(all: impl Iterator<Item = Moved>, profiles: [&Profile; 2]) -> Vec<Moved> {
    let rounded = |moved: Moved| Moved { times: moved.times.map(|time| Nanos(time.0.round())), ..moved };
    let mut all: Vec<_> = all.map(rounded).filter(|moved| is_beyond_chance(moved, profiles)).collect();
    all.sort_by(|a, b| b.change().abs().total_cmp(&a.change().abs()));
    all
}

/// A count of samples has a variance of about itself.
fn is_beyond_chance(moved: &Moved, profiles: [&Profile; 2]) -> bool {
    let variance =
        |side: usize| moved.times[side].0 * profiles[side].time.0 / profiles[side].samples.max(1) as f64;
    moved.change().abs() > STANDARD_ERRORS * (variance(0) + variance(1)).sqrt()
}
