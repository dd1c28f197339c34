//! A comparison of two contenders, in words: who wins, why, and on which inputs.

use super::ranking::layout_range;
use constlab_measure::record::text::{counted, listed, listed_briefly};
use constlab_measure::record::units::{Nanos, events, grouped, percent, three_digits};
use constlab_measure::record::{CollectVec, sort_by};
use constlab_measure::stats::{Estimate, Explanation, Findings, HeadToHead, Measure, Ratio, Reading, TIE};

/// "6% slower" or "2.01× as fast", for the time of one thing over another's.
pub fn gap(ratio: f64) -> String {
    let share = |share: f64| format!("{:.*}%", usize::from(share < 0.0995), 100.0 * share);
    match ratio {
        1.5.. => format!("{}× as slow", three_digits(ratio)),
        1.0.. => format!("{} slower", share(ratio - 1.0)),
        _ if ratio > 1.0 / 1.5 => format!("{} faster", share(1.0 / ratio - 1.0)),
        _ => format!("{}× as fast", three_digits(1.0 / ratio)),
    }
}

/// What the second's time over the first's shows, with the second as its subject.
pub fn claim(ratio: Ratio, [first, second]: [&str; 2]) -> String {
    match ratio.reading() {
        Reading::Win(_) => {
            let gap = gap(ratio.estimate);
            format!("{second} is {gap} {} {first}", if gap.contains('×') { "as" } else { "than" })
        }
        Reading::Tie => {
            format!("{first} and {second} tie, to within {}", percent(TIE - 1.0).replace(".0", ""))
        }
        Reading::TooClose => format!("{first} and {second} are too close to call"),
        Reading::TooFewRuns => format!("{first} and {second} have too few runs to tell them apart"),
    }
}

/// It starts with a name, or with what `sides` call one.
pub fn verdict(findings: &Findings<'_>, pair: &HeadToHead<'_>, sides: [&str; 2]) -> String {
    let [first, second] = pair.names();
    let [first_time, second_time] = pair.sides.map(|side| side.time);
    let figures = format!(
        "{} {}: {second} takes {second_time}, {} the {first_time} of {first}.",
        claim(pair.time, sides),
        pair.fit.board.place(),
        pair.time
    );
    let sentences = [Some(figures), by_layout(pair), why(findings, pair), on_each_input(pair)];
    sentences.into_iter().flatten().collect_vec().join(" ")
}

/// Nothing unless a side's layouts differ by so much that either side may be the faster in one build.
pub fn by_layout(pair: &HeadToHead<'_>) -> Option<String> {
    let [first, second] = pair.sides.map(|side| layout_range(side).unwrap_or((side.time, side.time)));
    let may_win =
        |(least, _): (Nanos, Nanos), (_, others_most): (Nanos, Nanos)| least.0 < others_most.0 * TIE;
    let range = |side: &&Estimate<'_>| {
        let (least, most) = layout_range(side)?;
        Some(format!("{} takes {least} to {most}", side.cell.contender))
    };
    let ranges = pair.sides.iter().filter_map(range).collect_vec();
    (!ranges.is_empty() && may_win(first, second) && may_win(second, first)).then(|| {
        format!(
            "That is a mean over code layouts, in which {}, so one build may show otherwise.",
            listed(&ranges)
        )
    })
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

/// "15% fewer" or "10,000× fewer", for a count that is the smaller of two.
pub fn fewer(own: f64, other: f64) -> String {
    match other / own {
        2.0.. => format!("{}× fewer", three_digits(other / own)),
        _ => format!("{:.0}% fewer", 100.0 * (1.0 - own / other)),
    }
}

/// What the winner has less of, and how far that explains its lead.
pub fn why(findings: &Findings<'_>, pair: &HeadToHead<'_>) -> Option<String> {
    let winner = pair.names()[pair.winner()?];
    let saving = |(measure, own, other): (Measure, f64, f64)| match own {
        0.0 => format!("no {}, against {}", noun(measure), events(other as u64)),
        _ => format!("{} {}", fewer(own, other), noun(measure)),
    };
    let savings = pair.savings().into_iter().map(saving).collect_vec();
    let mut sentences = Vec::new();
    if let Some(counted) = pair.counted.filter(|_| !savings.is_empty()) {
        let size = counted.n.filter(|_| !pair.is_counted_at_its_size());
        let size = size.map_or(String::new(), |n| format!(" at n = {}", grouped(n as u64)));
        sentences.push(format!(
            "On {}{size}, {winner} has {}.",
            counted.sides[0].cell.input,
            listed(&savings)
        ));
    }
    // Only a program has a CPU time, and it is counted just as it is timed.
    let warm_caches = findings.run.calling.is_some() || !pair.sides[0].cell.cpu_times.is_empty();
    sentences.extend(pair.explanation(warm_caches).map(|explanation| match explanation {
        Explanation::InstructionsAlone => "The instructions are enough to explain the gap.".to_owned(),
        Explanation::PointsTo(causes) if causes.is_empty() => "No count explains the gap.".to_owned(),
        Explanation::PointsTo(causes) => {
            let causes = causes.into_iter().map(|cause| format!("the {}", noun(cause))).collect_vec();
            format!("The figures point to {}.", listed(&causes))
        }
    }));
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

/// The mean over the inputs, and on how many each side has the lower time. Nothing for a single input.
pub fn on_each_input(pair: &HeadToHead<'_>) -> Option<String> {
    let inputs = Some(pair.on_each_input().len()).filter(|&inputs| inputs > 1)?;
    let names = pair.names();
    let mut won = [0, 1].map(|side| (names[side], pair.inputs_won_by(side)));
    sort_by(&mut won, |(_, inputs)| -(inputs.len() as f64));
    let [(leader, most), (other, rest)] = won;
    let which = if rest.is_empty() {
        "none".to_owned()
    } else {
        format!("{} ({})", rest.len(), listed_briefly(&rest))
    };
    Some(format!(
        "Over all {}, {} takes {} the time on average; {leader} has the lower time on {}, and {other} on {which}.",
        counted(inputs, "input"),
        names[1],
        pair.mean_over_inputs(),
        most.len()
    ))
}
