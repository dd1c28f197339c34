//! Why a line is hot, where the samples and the steps show it. The source text is never consulted.

use super::steps::Guesses;
use super::{FEWEST_SAMPLES, Tally};
use crate::trace::{Address, Frame, Kernel, Sample};
use constlab_measure::record::profile::{Cause, Finding};
use std::collections::HashMap;

/// A line gets causes from this share of the time.
pub const HOT_SHARE: f64 = 0.03;
/// The part of a line's time that a cause must account for.
const LEAST_PART: f64 = 0.25;
/// A wrong guess at a branch costs as much as about this many instructions.
const WRONG_GUESS: f64 = 30.0;

/// Parts of the names of library functions, or of their files, in libstdc++, libc++, glibc and Rust.
const SIGNS: [(Cause, &[&str]); 7] = [
    (Cause::Flushing, &["::flush", "std::endl", "fflush", "LineWriter", "linewriter"]),
    (Cause::StreamSynchronisation, &["stdio_sync_filebuf", "__stdinbuf", "__stdoutbuf"]),
    (Cause::TreeContainer, &["_Rb_tree", "::__tree", "collections::btree", "collections/btree/"]),
    (Cause::HashContainer, &["_Hashtable", "_Map_base", "::__hash_table", "hashbrown", "collections/hash/"]),
    (
        Cause::Allocation,
        &["operator new", "operator delete", "_int_malloc", "_int_free", "malloc_consolidate"],
    ),
    (Cause::Copying, &["memcpy", "memmove", "__copy_move", "uninitialized_copy", "copy_nonoverlapping"]),
    (Cause::Division, &["__divti3", "__modti3", "__udivti3", "__umodti3", "__udivmodti4", "u128_div_rem"]),
];
const ALLOCATOR: [&str; 5] = ["malloc", "calloc", "realloc", "free", "cfree"];
/// A C++ stream calls these only while it is synchronised with C's.
const C_STREAM_CALLS: [&str; 4] = ["getc", "ungetc", "putc", "fwrite"];

/// Each with any detail. `called` are the library's frames under the user's line, and `far` the
/// instructions that miss the cache.
pub fn in_sample(sample: &Sample, called: &[&Frame], far: &HashMap<Address, String>) -> Vec<(Cause, String)> {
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
    // Fresh memory costs its first touch, whoever makes that.
    if causes.contains(&Cause::PageFaults) {
        causes.retain(|cause| ![Cause::Allocation, Cause::Copying].contains(cause));
    }
    let detail = match &sample.kernel {
        // Those of a flush or of the allocator have their cause already.
        Some(Kernel::Call(name)) if causes.is_empty() => Some((Cause::SystemCalls, format!("in {name}"))),
        None => sample.at.iter().find_map(|at| Some((Cause::CacheMisses, far.get(at)?.clone()))),
        _ => None,
    };
    causes.into_iter().map(|cause| (cause, String::new())).chain(detail).collect()
}

/// `whole` is the time of all lines.
pub(super) fn of_line(tally: &Tally, guesses: Option<&Guesses>, whole: f64) -> Vec<Finding> {
    if tally.time < HOT_SHARE * whole || tally.samples < FEWEST_SAMPLES {
        return Vec::new();
    }
    let parts = tally
        .cause_times
        .iter()
        .map(|(&cause, times)| (cause, times.values().sum::<f64>() / tally.time, times));
    let mut seen: Vec<_> = parts.filter(|&(_, part, _)| part >= LEAST_PART).collect();
    seen.sort_by(|a, b| b.1.total_cmp(&a.1));
    let unexplained = 1.0 - seen.first().map_or(0.0, |largest| largest.1);
    let findings = seen.into_iter().map(|(cause, part, times)| {
        let usual = times.iter().filter(|(detail, _)| !detail.is_empty()).max_by(|a, b| a.1.total_cmp(b.1));
        let detail = usual.map_or(String::new(), |(detail, _)| format!(", {detail}"));
        Finding { cause, evidence: format!("{:.0}% of the line's time{detail}", 100.0 * part) }
    });
    let is_costly = |seen: &&Guesses| {
        let price = WRONG_GUESS * seen.wrong;
        unexplained.min(price / (price + seen.steps as f64)) >= LEAST_PART
    };
    let branches = guesses.filter(is_costly).map(|Guesses { wrong, branchings, .. }| Finding {
        cause: Cause::BranchMisses,
        evidence: format!("{wrong} of {branchings} outcomes did not follow from those before"),
    });
    findings.chain(branches).collect()
}
