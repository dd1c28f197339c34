//! The trait behind which every variant sits.

use super::about::About;

/// One implementation of a problem's core.
pub trait Solver {
    /// One test case, such as `[u32]`.
    type Case: ?Sized;
    /// The answer to one case.
    type Answer;
    /// What the lab lists and reports about this variant.
    const ABOUT: About;

    /// Solves a valid case whose size is at most the declared `max_n`.
    fn solve(case: &Self::Case) -> Self::Answer;
}
