//! A freed strength can only touch a run at its end, so nothing need be searched.

use super::parts::boundary_tags::BoundaryTags;
use super::parts::plain_sweep;
use super::parts::run_finder::Runs;
use super::parts::runs_by_length::LengthBuckets;
use super::parts::winner::Winner;
use crate::variants::common::about::{About, Complexity};
use crate::variants::common::calendar::Calendar;
use crate::variants::common::solver::Solver;

pub struct Tags;

impl Solver for Tags {
    type Case = [u32];
    type Answer = Winner;
    const ABOUT: About =
        About::new("tags", "Each end of a run holds its length, so every step is O(1)", Complexity::N_LOG_N)
            .parent("btree-buckets", "boundary tags for the set by place");

    fn solve(raises: &[u32]) -> Winner {
        plain_sweep::solve::<Runs<BoundaryTags, LengthBuckets>, Calendar>(raises)
    }
}
