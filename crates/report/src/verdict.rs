//! A comparison of two contenders, in words: who wins, why, and where else that holds.

use constlab_measure::record::text::{listed, listed_briefly};
use constlab_measure::record::units::{grouped, times};
use constlab_measure::stats::{Explanation, Findings, HeadToHead, LEVEL, Measure, Place, Reading};

/// It starts in lower case, unless a name does not. `sides` are what the two stand for.
pub fn verdict(findings: &Findings<'_>, pair: &HeadToHead<'_>, sides: [&str; 2]) -> String {
    let ([first, second], place) = (pair.names(), pair.fit.board.place());
    let called = |side: usize| match pair.names()[side] {
        name if name == sides[side] => name.to_owned(),
        name => format!("{} ({name})", sides[side]),
    };
    let claim = match pair.winner() {
        Some(winner) => format!("{} beats {} {place}", called(winner), called(1 - winner)),
        None => format!("{} and {} tie {place}", called(0), called(1)),
    };
    let [first_time, second_time] = pair.sides.map(|side| side.time);
    let figures =
        format!("{claim}: {second} takes {second_time}, {} the {first_time} of {first}.", pair.time);
    let sentences =
        [Some(figures), differences(pair), explanation(findings, pair), elsewhere(findings, pair)];
    Vec::from_iter(sentences.into_iter().flatten()).join(" ")
}

fn noun(measure: Measure) -> &'static str {
    match measure {
        Measure::Instructions => "instructions",
        Measure::FirstLevelMisses => "first-level cache misses",
        Measure::LastLevelMisses => "last-level cache misses",
        Measure::BranchMisses => "mispredicted branches",
        Measure::PageFaults => "page faults",
        Measure::SystemTime => "time in the kernel",
        Measure::Memory => "memory",
        Measure::Allocations => "allocations",
    }
}

fn differences(pair: &HeadToHead<'_>) -> Option<String> {
    let parts = pair.differences().into_iter().map(|(measure, ratio)| match ratio {
        0.0 => format!("none of the {}", noun(measure)),
        _ => format!("{} the {}", times(ratio), noun(measure)),
    });
    let parts: Vec<_> = parts.collect();
    (!parts.is_empty()).then(|| format!("The winner has {}.", listed(&parts)))
}

fn explanation(findings: &Findings<'_>, pair: &HeadToHead<'_>) -> Option<String> {
    // Only a program has a CPU time, and it is counted just as it is timed.
    let warm_caches = findings.run.calling.is_some() || !pair.sides[0].cell.cpu_times.is_empty();
    Some(match pair.explanation(warm_caches)? {
        Explanation::InstructionsAlone => "The instructions are enough to explain the gap.".to_owned(),
        Explanation::PointsTo(causes) if causes.is_empty() => "No count explains the gap.".to_owned(),
        Explanation::PointsTo(causes) => {
            let causes = Vec::from_iter(causes.into_iter().map(|cause| format!("the {}", noun(cause))));
            format!("The figures point to {}.", listed(&causes))
        }
    })
}

/// Accounts for every input and size: what is shown, what is ruled out, and what is too noisy to tell.
fn elsewhere(findings: &Findings<'_>, pair: &HeadToHead<'_>) -> Option<String> {
    let (places, names) = (pair.places(findings), pair.names());
    let with = |reading| Vec::from_iter(places.iter().copied().filter(|place| place.reading() == reading));
    let leader = pair.winner().unwrap_or(0);
    let mut clauses = Vec::new();
    for (side, wins) in [leader, 1 - leader].map(|side| (side, with(Reading::Win(side)))) {
        let list = if pair.winner() == Some(side) { String::new() } else { format!(" ({})", named(&wins)) };
        clauses.extend((!wins.is_empty()).then(|| format!("{} wins {}{list}", names[side], wins.len())));
    }
    let are = |count: usize| format!("{count} {}", if count == 1 { "is" } else { "are" });
    let (level, noisy) = (with(Reading::Level), with(Reading::TooNoisy));
    clauses.extend(
        (!level.is_empty())
            .then(|| format!("{} level within {:.0}%", are(level.len()), 100.0 * (LEVEL - 1.0))),
    );
    if !noisy.is_empty() {
        // How many times as fast a side reads at a place.
        let lead = |side: usize, place: &Place<'_>| place.ratio.estimate.powi(if side == 0 { 1 } else { -1 });
        let sides = (0..2).filter(|&side| pair.winner() != Some(side));
        let leads = sides.flat_map(|side| noisy.iter().map(move |place| (lead(side, place), side, *place)));
        let widest = leads.filter(|one| one.0 > LEVEL).max_by(|one, other| one.0.total_cmp(&other.0));
        let hint = widest.map_or(String::new(), |(lead, side, place)| {
            format!(" ({} reads up to {} as fast, {})", names[side], times(lead), named(&[place]))
        });
        clauses.push(format!("{} too noisy to tell{hint}", are(noisy.len())));
    }
    let what = if places.iter().any(|place| place.n.is_some()) { "inputs and sizes" } else { "inputs" };
    (places.len() > 1).then(|| format!("Of {} {what}, {}.", places.len(), clauses.join("; ")))
}

/// "on equal and rising, and on uniform at n = 10 and 30".
fn named(places: &[Place<'_>]) -> String {
    let inputs = Vec::from_iter(places.iter().filter(|place| place.n.is_none()).map(|place| place.input));
    let sizes = Vec::from_iter(places.iter().filter_map(|place| Some(grouped(place.n? as u64))));
    let on_inputs = (!inputs.is_empty()).then(|| format!("on {}", listed_briefly(&inputs)));
    let swept = places.iter().find(|place| place.n.is_some());
    let at_sizes = swept.map(|place| format!("on {} at n = {}", place.input, listed_briefly(&sizes)));
    Vec::from_iter(on_inputs.into_iter().chain(at_sizes)).join(", and ")
}
