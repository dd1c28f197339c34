//! Why a line is hot, where the samples or the counts show it. The source text is never consulted.

use super::{FEWEST_SAMPLES, Tally};
use crate::profile::trace::{Frame, Kernel, Sample};
use crate::record::profile::{Cause, Events, Finding};
use crate::record::units::{self, Nanos};

/// A line gets causes from this share of the time.
const HOT_SHARE: f64 = 0.03;
/// The part of a line's time that a cause must account for.
const LEAST_PART: f64 = 0.25;

/// The most nanoseconds that a miss is likely to cost, only to tell whether so many could matter.
const FIRST_LEVEL_MISS: f64 = 10.0;
const LAST_LEVEL_MISS: f64 = 150.0;
const BRANCH_MISS: f64 = 6.0;
/// Callgrind knows no prefetcher and only a simple predictor. So its misses count as evidence only
/// on a line that really stalls, taking this many nanoseconds an instruction: 1.5 cycles or so.
const STALLED: f64 = 0.45;
/// The pace of code that waits for nothing.
const FLOWING: f64 = 0.15;

/// Parts of the names of library functions, or of their files, in libstdc++, libc++, glibc and Rust.
const SIGNS: [(Cause, &[&str]); 6] = [
    (Cause::Flushing, &["::flush", "std::endl", "fflush", "LineWriter", "linewriter"]),
    (Cause::StreamSynchronisation, &["stdio_sync_filebuf", "__stdinbuf", "__stdoutbuf"]),
    (Cause::TreeContainer, &["_Rb_tree", "::__tree", "collections::btree", "collections/btree/"]),
    (Cause::HashContainer, &["_Hashtable", "_Map_base", "::__hash_table", "hashbrown", "collections/hash/"]),
    (
        Cause::Allocation,
        &["operator new", "operator delete", "_int_malloc", "_int_free", "malloc_consolidate"],
    ),
    (Cause::Division, &["__divti3", "__modti3", "__udivti3", "__umodti3", "__udivmodti4", "u128_div_rem"]),
];
const ALLOCATOR: [&str; 5] = ["malloc", "calloc", "realloc", "free", "cfree"];
/// A C++ stream calls these only while it is synchronised with C's.
const C_STREAM_CALLS: [&str; 4] = ["getc", "ungetc", "putc", "fwrite"];

/// `called` are the library's frames under the user's line.
pub fn in_sample(sample: &Sample, called: &[&Frame]) -> Vec<Cause> {
    let mentions = |sign: &str| {
        called.iter().any(|frame| {
            frame.function.contains(sign) || frame.place.as_ref().is_some_and(|(path, _)| path.contains(sign))
        })
    };
    let calls = |names: &[&str]| called.iter().any(|frame| names.contains(&frame.function.as_str()));
    let mut causes: Vec<_> = SIGNS
        .iter()
        .filter(|(_, signs)| signs.iter().copied().any(mentions))
        .map(|&(cause, _)| cause)
        .collect();
    let others = [
        (Cause::StreamSynchronisation, calls(&C_STREAM_CALLS) && mentions("std::") && !mentions("std::io::")),
        (Cause::Allocation, calls(&ALLOCATOR)),
        (Cause::Division, sample.is_dividing),
        (Cause::PageFaults, sample.kernel == Some(Kernel::PageFault)),
    ];
    causes.extend(others.into_iter().filter_map(|(cause, is_seen)| is_seen.then_some(cause)));
    causes.sort();
    causes.dedup();
    // A flush passes through the synchronised buffer, but would cost as much without it.
    if causes.contains(&Cause::Flushing) {
        causes.retain(|&cause| cause != Cause::StreamSynchronisation);
    }
    causes
}

/// `events` are of one run, and `whole` is the time of all `runs`.
pub(super) fn of_line(tally: &Tally, events: Option<Events>, whole: f64, runs: f64) -> Vec<Finding> {
    if tally.time < HOT_SHARE * whole || tally.samples < FEWEST_SAMPLES {
        return Vec::new();
    }
    let mut seen: Vec<_> =
        tally.cause_times.iter().filter(|&(_, &time)| time >= LEAST_PART * tally.time).collect();
    seen.sort_by(|a, b| b.1.total_cmp(a.1));
    let mut findings: Vec<_> = (seen.into_iter())
        .map(|(&cause, time)| Finding {
            cause,
            evidence: format!("{:.0}% of the line's time", 100.0 * time / tally.time),
        })
        .collect();
    let dividing = tally.cause_times.get(&Cause::Division).copied().unwrap_or_default();
    let unexplained = tally.time - tally.kernel_time - dividing;
    if let Some(events) = events.filter(|_| unexplained >= LEAST_PART * tally.time) {
        findings.extend(misses(events, Nanos(unexplained / runs)));
    }
    findings
}

fn misses(events: Events, time: Nanos) -> Vec<Finding> {
    let pace = time.0 / events.instructions();
    let cache_price =
        FIRST_LEVEL_MISS * events.first_level_misses() + LAST_LEVEL_MISS * events.last_level_misses();
    let branch_price = BRANCH_MISS * events.branch_misses();
    // A cache miss can cost next to nothing, so it is blamed only for what branches leave unexplained.
    let suspects = [
        (
            Cause::CacheMisses,
            events.first_level_misses(),
            cache_price.min(time.0 - branch_price - FLOWING * events.instructions()),
        ),
        (Cause::BranchMisses, events.branch_misses(), branch_price),
    ];
    let likely = suspects.into_iter().filter(|&(.., price)| pace >= STALLED && price >= LEAST_PART * time.0);
    likely
        .map(|(cause, count, _)| Finding {
            cause,
            evidence: format!(
                "{} simulated, and {} ns an instruction",
                units::events(count.round() as u64),
                units::three_digits(pace)
            ),
        })
        .collect()
}
