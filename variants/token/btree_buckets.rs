//! Lengths are small integers, so they can index lists instead of ordering a set.

use super::about::{About, Complexity};
use super::calendar::Calendar;
use super::lengths::LengthBuckets;
use super::runs::{PlaceSet, Runs};
use super::solver::Solver;
use super::sweep;
use super::winner::Winner;

pub struct BtreeBuckets;

impl Solver for BtreeBuckets {
    type Case = [u32];
    type Answer = Winner;
    const ABOUT: About = About::new(
        "btree-buckets",
        "A BTreeSet by place, and buckets by length",
        Complexity::N_LOG_SQUARED_N,
    )
    .parent("btree-linked", "buckets for the set by length");

    fn solve(raises: &[u32]) -> Winner {
        sweep::solve::<Runs<PlaceSet, LengthBuckets>, Calendar>(raises)
    }
}
