//! Lengths are small integers, so they can index lists instead of ordering a set.

use super::parts::plain_sweep;
use super::parts::run_finder::{PlaceSet, Runs};
use super::parts::runs_by_length::LengthBuckets;
use super::parts::winner::Winner;
use crate::variants::common::about::{About, Complexity};
use crate::variants::common::calendar::Calendar;
use crate::variants::common::solver::Solver;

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
        plain_sweep::solve::<Runs<PlaceSet, LengthBuckets>, Calendar>(raises)
    }
}
