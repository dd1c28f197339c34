//! The dense algorithm in the textbook order: all states of one length, then of the next.

use super::deques::Window;
use super::outcome::Outcome;
use super::tables::{Layout, Tables};

pub fn solve<L: Layout, W: Window>(values: &[u32]) -> Outcome {
    let n = values.len();
    let mut tables = Tables::<L>::new(values);
    let mut rows = vec![W::default(); n];
    let mut columns = vec![W::default(); n];
    for span in 1..n {
        for l in 0..n - span {
            W::fill(&mut tables, l, l + span, &mut rows[l], &mut columns[l + span]);
        }
    }
    tables.get(0, n - 1)
}
