//! The recurrence as it stands: every state reads all of its children.

use super::parts::outcome::Outcome;
use super::parts::prefix_sums::{advance_mid, prefix_sums};
use crate::variants::common::about::{About, Complexity};
use crate::variants::common::solver::Solver;

pub struct Cubic;

impl Solver for Cubic {
    type Case = [u32];
    type Answer = Outcome;
    const ABOUT: About =
        About::new("cubic", "Reads every child of every state", Complexity::CUBIC).max_n(3000);

    fn solve(values: &[u32]) -> Outcome {
        let n = values.len();
        let sums = prefix_sums(values);
        // Scores stand at [l][r] and [r][l], so both windows are contiguous.
        let mut scores = vec![0; n * n];
        for l in (0..n).rev() {
            scores[l * n + l] = Outcome::stuck(values[l]).score();
            let mut mid = l;
            for r in l + 1..n {
                mid = advance_mid(&sums, l, r, mid);
                let row = &scores[l * n + mid..l * n + r];
                let column = &scores[r * n + l + 1..r * n + mid + 1];
                let score = -row.iter().chain(column).fold(i64::MAX, |least, &child| least.min(child));
                scores[l * n + r] = score;
                scores[r * n + l] = score;
            }
        }
        Outcome::from_score(scores[n - 1])
    }
}
