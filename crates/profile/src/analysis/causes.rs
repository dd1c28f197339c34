//! Why a line is hot, where the samples and the steps show it. The source text is never consulted.

use super::steps::Guesses;
use super::{FEWEST_SAMPLES, Tally};
use crate::record::{Cause, Finding};
use crate::trace::{Address, Frame, Kernel, Sample};
use std::collections::HashMap;

/// A line gets causes from this share of the time.
pub const HOT_SHARE: f64 = 0.03;
/// The part of a line's time that a cause must account for.
const LEAST_PART: f64 = 0.25;
/// A wrong guess at a branch costs as much as about this many instructions.
const WRONG_GUESS: f64 = 30.0;

/// Parts of the names of library functions, or of their files, in libstdc++, libc++, glibc and Rust.
const SIGNS: [(Cause, &[&str]); 8] = [
    (Cause::Flushing, &["::flush", "std::endl", "fflush", "LineWriter", "linewriter"]),
    (Cause::StreamSynchronisation, &["stdio_sync_filebuf", "__stdinbuf", "__stdoutbuf"]),
    (Cause::TreeContainer, &["_Rb_tree", "::__tree", "collections::btree", "collections/btree/"]),
    (Cause::HashContainer, &["_Hashtable", "_Map_base", "::__hash_table", "hashbrown", "collections/hash/"]),
    (Cause::PackedBits, &["stl_bvector.h", "__bit_reference", "vector_bool.h"]),
    (
        Cause::Allocation,
        &["operator new", "operator delete", "_int_malloc", "_int_free", "malloc_consolidate"],
    ),
    (Cause::Copying, &["memcpy", "memmove", "__copy_move", "uninitialized_copy", "copy_nonoverlapping"]),
    (Cause::Division, &["__divti3", "__modti3", "__udivti3", "__umodti3", "__udivmodti4", "u128_div_rem"]),
];
/// Under these functions a cause is the library's own way of working, which its remedy would not change.
const ALIBIS: [(Cause, &[&str]); 2] = [
    (Cause::Copying, &["sort", "stream", "filebuf", "printf", "scanf", "fread", "fwrite", "fgets"]),
    (Cause::PackedBits, &["memset", "fill"]),
];
/// A sample has one cause, the first of these, since that explains those after it. A flush passes
/// through the synchronised buffer and the kernel, a tree allocates and misses the cache, fresh
/// memory costs its first touch whoever makes it, and bits that miss the cache would do worse as bytes.
const PRECEDENCE: [Cause; 11] = [
    Cause::Flushing,
    Cause::StreamSynchronisation,
    Cause::TreeContainer,
    Cause::HashContainer,
    Cause::PageFaults,
    Cause::Allocation,
    Cause::Copying,
    Cause::SystemCalls,
    Cause::Division,
    Cause::CacheMisses,
    Cause::PackedBits,
];
const ALLOCATOR: [&str; 5] = ["malloc", "calloc", "realloc", "free", "cfree"];
/// A C++ stream calls these only while it is synchronised with C's.
const C_STREAM_CALLS: [&str; 4] = ["getc", "ungetc", "putc", "fwrite"];

/// With any detail. `called` are the library's frames under the user's line, and `far` the
/// instructions that miss the cache.
pub fn in_sample(
    sample: &Sample,
    called: &[&Frame],
    far: &HashMap<Address, String>,
) -> Option<(Cause, String)> {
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
        (Cause::SystemCalls, matches!(sample.kernel, Some(Kernel::Call(_)))),
    ];
    causes.extend(others.into_iter().filter_map(|(cause, is_seen)| is_seen.then_some(cause)));
    let far_access = sample.at.iter().find_map(|at| far.get(at)).filter(|_| sample.kernel.is_none());
    causes.extend(far_access.map(|_| Cause::CacheMisses));
    causes
        .retain(|cause| !ALIBIS.iter().any(|(of, signs)| of == cause && signs.iter().copied().any(mentions)));

    let cause = PRECEDENCE.into_iter().find(|cause| causes.contains(cause))?;
    let detail = match (cause, &sample.kernel, far_access) {
        (Cause::SystemCalls, Some(call), _) => format!("in {}", call.name()),
        (Cause::CacheMisses, _, Some(pattern)) => pattern.clone(),
        _ => String::new(),
    };
    Some((cause, detail))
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
