//! Five ways to find the first key that is at least a query, in a sorted array that never changes.
//!
//! The two tree layouts follow Khuong and Morin, "Array Layouts for Comparison-Based Searching"
//! (2017), and the designs in Sergey Slotin's "Algorithms for Modern Hardware" (Algorithmica).

mod b_tree;
mod binary;
mod eytzinger;
mod inputs;

pub use b_tree::BTree;
pub use binary::{branchless, partition_point, textbook};
pub use eytzinger::Eytzinger;
pub use inputs::{Case, clustered, uniform};

/// The answer when every key is below the query.
pub const NONE: i32 = i32::MAX;

const KEYS_A_LINE: usize = 16;

/// The keys of one cache line.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Line([i32; KEYS_A_LINE]);

impl Line {
    const EMPTY: Self = Self([NONE; KEYS_A_LINE]);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_search_agrees_with_a_scan() {
        let mut rng = constlab::Rng::new(1);
        let mut value = || match rng.below(20) {
            0 => i32::MIN,
            1 => i32::MAX,
            _ => rng.below(400) as i32 - 200,
        };
        // Past 288 keys, the B-tree has a third level.
        for n in 0..320 {
            let mut keys: Vec<_> = (0..n).map(|_| value()).collect();
            keys.sort_unstable();
            let (eytzinger, b_tree) = (Eytzinger::new(&keys), BTree::new(&keys));
            for query in (0..100).map(|_| value()) {
                let right = keys.iter().copied().find(|&key| key >= query).unwrap_or(NONE);
                let in_place = [partition_point, textbook, branchless].map(|search| search(&keys, query));
                assert_eq!(in_place, [right; 3], "{query} in {keys:?}");
                assert_eq!([eytzinger.lower_bound(query), b_tree.lower_bound(query)], [right; 2]);
            }
        }
    }
}
