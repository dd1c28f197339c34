//! What each cause is called, and its usual remedy.

use constlab_measure::record::profile::{Cause, Finding};

pub fn name(cause: Cause) -> &'static str {
    match cause {
        Cause::Flushing => "flushing",
        Cause::StreamSynchronisation => "stream synchronisation",
        Cause::TreeContainer => "tree container",
        Cause::HashContainer => "hash container",
        Cause::Allocation => "allocation",
        Cause::Copying => "copying",
        Cause::Division => "division",
        Cause::SystemCalls => "system calls",
        Cause::PageFaults => "page faults",
        Cause::CacheMisses => "cache misses",
        Cause::BranchMisses => "mispredicted branches",
        Cause::NotVectorised => "not vectorised",
    }
}

/// `file` tells the language.
pub fn remedy(finding: &Finding, file: &str) -> &'static str {
    match (finding.cause, file.ends_with(".rs")) {
        (Cause::Flushing, false) => {
            "Write '\\n' for endl, and call cin.tie(nullptr). Only an interactive problem needs a flush."
        }
        (Cause::Flushing, true) => {
            "println! flushes every line. Write to a BufWriter around stdout().lock(), or build one String."
        }
        (Cause::StreamSynchronisation, _) => {
            "Call ios::sync_with_stdio(false) and cin.tie(nullptr) first, and then use no scanf or printf."
        }
        (Cause::TreeContainer, _) => {
            "Each operation follows pointers down a tree. Sort once and search an array, index an array by \
             compressed keys, or use a heap if only the least is needed."
        }
        (Cause::HashContainer, false) => {
            "Index an array if the keys are small, or sort. Otherwise call reserve, and use a hash that \
             mixes the bits, or a table with open addressing."
        }
        (Cause::HashContainer, true) => {
            "Index a Vec if the keys are small, or sort. Otherwise use with_capacity, and a cheaper hasher \
             than the default."
        }
        (Cause::Allocation, _) => "Allocate outside the loop and reuse the buffer, or reserve its size.",
        (Cause::Copying, _) => {
            "Pass and loop by reference, swap rather than assign, and insert only at the end."
        }
        (Cause::SystemCalls, _) => "Each call costs a trip to the kernel. Make fewer, with more in each.",
        (Cause::NotVectorised, _) => {
            "If its rounds are independent and it has no early exit, the pragmas that `tune` tries may vectorise it."
        }
        (Cause::Division, _) => {
            "Make the divisor a compile-time constant, and the compiler multiplies instead. If it must vary, \
             divide less often, in fewer bits, or by Barrett or Montgomery reduction."
        }
        (Cause::PageFaults, _) => {
            "The first touch of each page of memory costs a trip to the kernel. Use smaller types, keep only \
             the rows that are needed, and reuse buffers."
        }
        (Cause::CacheMisses, _) if finding.evidence.contains("stride") => {
            "Walk memory in order: put the index of the innermost loop last, or give each field its own array."
        }
        (Cause::CacheMisses, _) => {
            "Use smaller types, keep together what is used together, or sort the accesses."
        }
        (Cause::BranchMisses, _) => {
            "The processor cannot guess this condition. Replace it with arithmetic, min or max, or order the \
             data so that it comes out the same many times in a row."
        }
    }
}
