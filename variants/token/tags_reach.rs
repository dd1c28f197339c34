//! Small early raises keep most strengths out of play, and huge ones end the game.

use super::parts::boundary_tags::BoundaryTags;
use super::parts::plain_sweep;
use super::parts::reach::Reach;
use super::parts::run_finder::Runs;
use super::parts::runs_by_length::LengthBuckets;
use super::parts::winner::Winner;
use crate::variants::common::about::{About, Complexity};
use crate::variants::common::calendar::Calendar;
use crate::variants::common::solver::Solver;

pub struct TagsReach;

impl Solver for TagsReach {
    type Case = [u32];
    type Answer = Winner;
    const ABOUT: About = About::new(
        "tags-reach",
        "Boundary tags, on only the states that the start can reach",
        Complexity::N_LOG_N,
    )
    .parent("tags", "skip what the start cannot reach");

    fn solve(raises: &[u32]) -> Winner {
        let reach = Reach::new(raises);
        plain_sweep::solve_within::<Runs<BoundaryTags, LengthBuckets>, Calendar>(
            reach.raises,
            reach.strongest(),
            reach.limits(),
        )
    }
}
