//! Once the sweep is cheap, pass 1's three binary searches a state are a large part of the time.
//!
//! Evenly spread sums land a few to a bucket, and are then compared without a branch. One huge
//! value crowds all the others into a bucket or two, so a crowded bucket has a table of its own.

use super::parts::bucket_search::BucketSearch;
use super::parts::outcome::Outcome;
use super::parts::vector_columns;
use crate::variants::common::about::{About, Complexity};
use crate::variants::common::solver::Solver;

pub struct SparseBuckets;

impl Solver for SparseBuckets {
    type Case = [u32];
    type Answer = Outcome;
    const ABOUT: About = About::new(
        "sparse-buckets",
        "Vector sweep, with a bucket table over the prefix sums",
        Complexity::QUADRATIC,
    )
    .max_n(200_000)
    .parent("sparse-vector", "bucket table for binary search");

    fn solve(values: &[u32]) -> Outcome {
        vector_columns::solve::<BucketSearch>(values)
    }
}
