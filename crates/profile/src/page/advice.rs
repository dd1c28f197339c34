//! What each cause is called, and its usual remedy.

use crate::analysis::has_stride;
use crate::record::{Cause, Finding, Line};

pub fn name(cause: Cause) -> &'static str {
    match cause {
        Cause::Flushing => "flushing",
        Cause::StreamSynchronisation => "stream synchronisation",
        Cause::TreeContainer => "tree container",
        Cause::HashContainer => "hash container",
        Cause::PackedBits => "packed bits",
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

/// None where the usual remedy would not suit this line.
pub fn remedy(finding: &Finding, line: &Line) -> Option<&'static str> {
    let is_rust = line.file.ends_with(".rs");
    let called = line.mostly_in.as_deref().unwrap_or_default();
    Some(match finding.cause {
        Cause::Flushing if is_rust => {
            "println! flushes every line. Write to a BufWriter around stdout().lock(), or build one String."
        }
        Cause::Flushing if called.contains("istream") || called.contains("operator>>") => {
            "Reading from cin flushes cout. Call cin.tie(nullptr), unless the problem is interactive."
        }
        Cause::Flushing => "Write '\\n' with no endl and no flush. Only an interactive problem needs one.",
        Cause::StreamSynchronisation => {
            "Call ios::sync_with_stdio(false) and cin.tie(nullptr) first, and then use no scanf or printf."
        }
        Cause::TreeContainer => {
            "Each operation follows pointers down a tree. Sort once and search an array, index an array by \
             compressed keys, or use a heap if only the least is needed."
        }
        Cause::HashContainer if is_rust => {
            "Index a Vec if the keys are small, or sort. Otherwise use with_capacity, and a cheaper hasher \
             than the default."
        }
        Cause::HashContainer => {
            "Index an array if the keys are small, or sort. Otherwise call reserve, and use a hash that \
             mixes the bits, or a table with open addressing."
        }
        Cause::PackedBits => {
            "Each access to a vector<bool> shifts and masks. A vector<char> is faster while it fits the cache, \
             and a bitset where whole rows are combined."
        }
        Cause::Allocation => "Allocate outside the loop and reuse the buffer, or reserve its size.",
        Cause::Copying => "Pass and loop by reference, swap rather than assign, and insert only at the end.",
        Cause::SystemCalls => "Each call costs a trip to the kernel. Make fewer, with more in each.",
        Cause::PageFaults => {
            "The first touch of each page of memory costs a trip to the kernel. Use smaller types, keep only \
             the rows that are needed, and reuse buffers."
        }
        Cause::CacheMisses => for_cache_misses(finding, &line.text),
        // The compiler's own reason is all that is known.
        Cause::NotVectorised => return None,
        // The user cannot change how `sort` branches, or how `gcd` divides.
        Cause::Division | Cause::BranchMisses if line.mostly_in.is_some() => return None,
        Cause::Division => {
            "If the divisor never changes, make it a compile-time constant, and the compiler multiplies instead. \
             Otherwise divide less often, in fewer bits, or by Barrett or Montgomery reduction."
        }
        Cause::BranchMisses => {
            "The processor cannot guess this condition. Replace it with arithmetic, min or max, or order the \
             data so that it comes out the same many times in a row."
        }
    })
}

/// A fixed stride may come from the order of loops, from wide records, or just from the input's values.
/// Only the line's text tells them apart.
fn for_cache_misses(finding: &Finding, text: &str) -> &'static str {
    let mut subscripts = text.split('[').skip(1);
    let is_looked_up = subscripts.any(|after| !after.contains(']'));
    let is_regular = has_stride(finding) && !is_looked_up;
    if is_regular && text.contains("][") {
        "If the innermost loop steps an earlier index of this table, swap the loops or the dimensions."
    } else if is_regular && text.contains("].") {
        "If the loop uses few of each record's fields, give those an array of their own."
    } else {
        "Make the table smaller, with narrower types or compressed keys, or keep together what is used together."
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn advised(cause: Cause, evidence: &str, text: &str, mostly_in: Option<&str>) -> &'static str {
        let line = Line { text: text.to_owned(), mostly_in: mostly_in.map(str::to_owned), ..Line::default() };
        remedy(&Finding { cause, evidence: evidence.to_owned() }, &line).unwrap_or_default()
    }

    #[test]
    fn loop_order_is_advised_only_for_a_table_that_loops_index() {
        for (text, expected) in [
            ("sum += a[k][j];", "swap the loops"),
            ("sum += points[i].x;", "record's fields"),
            ("count[v]++;", "compressed keys"),
            ("count[a[i]][0]++;", "compressed keys"),
            ("for (j = i; j < n; j += i) sieve[j] = 1;", "compressed keys"),
        ] {
            assert!(
                advised(Cause::CacheMisses, "with a stride of 8,192 bytes", text, None).contains(expected),
                "{text}"
            );
        }
        assert!(advised(Cause::CacheMisses, "scattered", "a[k][j]", None).contains("compressed keys"));
    }

    #[test]
    fn nobody_is_told_to_rewrite_a_library() {
        assert_eq!(advised(Cause::BranchMisses, "", "sort(a, a + n);", Some("std::sort")), "");
        assert_eq!(advised(Cause::Division, "", "g = gcd(a, b);", Some("std::gcd")), "");
        assert!(
            advised(Cause::Flushing, "", "cin >> x;", Some("std::basic_istream::operator>>")).contains("tie")
        );
    }
}
