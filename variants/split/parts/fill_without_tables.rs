//! The dense algorithm without tables: a score goes straight into the two deques that need it.

use super::deques::{Entry, MinDeque};
use super::fill_by_length::Window;
use super::outcome::Outcome;
use super::prefix_sums::{advance_mid, prefix_sums};

/// The cuts follow `values`; the outcome names one of `elements`, which are in the same order.
pub fn solve<E: Entry>(values: &[u32], elements: &[impl Copy + Into<u32>]) -> Outcome {
    let n = values.len();
    let sums = prefix_sums(values);
    let mut row = MinDeque::<E>::default();
    let mut columns = vec![MinDeque::<E>::default(); n];
    let mut score = 0;
    for l in (0..n).rev() {
        score = Outcome::stuck(elements[l].into()).score();
        row.clear();
        columns[l].push(score, 0);
        let mut mid = l;
        for r in l + 1..n {
            row.push(score, r - 1 - l);
            mid = advance_mid(&sums, l, r, mid);
            score = -row.least_from(mid - l).min(columns[r].least_from(r - mid));
            columns[r].push(score, r - l);
        }
    }
    Outcome::from_score(score)
}
