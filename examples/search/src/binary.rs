//! Searches of the sorted array itself.

use crate::NONE;
use std::hint::select_unpredictable;

#[inline]
pub fn partition_point(keys: &[i32], query: i32) -> i32 {
    keys.get(keys.partition_point(|&key| key < query)).copied().unwrap_or(NONE)
}

/// The loop of C++'s `std::lower_bound`, whose number of steps depends on the comparisons.
#[inline]
pub fn textbook(keys: &[i32], query: i32) -> i32 {
    let mut rest = keys;
    let mut found = NONE;
    while let Some(&middle) = rest.get(rest.len() / 2) {
        if middle < query {
            rest = &rest[rest.len() / 2 + 1..];
        } else {
            (found, rest) = (middle, &rest[..rest.len() / 2]);
        }
    }
    found
}

/// Both halves are given the same length, so a comparison only chooses where the next one starts.
#[inline]
pub fn branchless(keys: &[i32], query: i32) -> i32 {
    let (mut start, mut length) = (0, keys.len());
    while length > 1 {
        let half = length / 2;
        // SAFETY: `start + length` never grows past the keys, and `half` is from 1 to `length`.
        let is_above = unsafe { *keys.get_unchecked(start + half - 1) } < query;
        start = select_unpredictable(is_above, start + half, start);
        length -= half;
    }
    keys.get(start).copied().filter(|&key| key >= query).unwrap_or(NONE)
}
