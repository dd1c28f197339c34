//! Small early raises keep most strengths out of play, and huge ones end the game.

use super::about::{About, Complexity};
use super::calendar::Calendar;
use super::lengths::LengthBuckets;
use super::reach::Reach;
use super::runs::Runs;
use super::solver::Solver;
use super::sweep;
use super::tags::BoundaryTags;
use super::winner::Winner;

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
        sweep::solve_within::<Runs<BoundaryTags, LengthBuckets>, Calendar>(
            reach.raises,
            reach.strongest(),
            reach.limits(),
        )
    }
}
