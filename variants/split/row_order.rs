//! Filling by length walks the tables diagonally, a page a step. Filling by row walks them in order.

use super::parts::deques::FusedDeque;
use super::parts::fill_by_length::fill;
use super::parts::outcome::Outcome;
use super::parts::tables::{MAX_N, StructOfArrays, Tables};
use crate::variants::common::about::{About, Complexity};
use crate::variants::common::solver::Solver;

pub struct RowOrder;

impl Solver for RowOrder {
    type Case = [u32];
    type Answer = Outcome;
    const ABOUT: About = About::new(
        "row-order",
        "Fills the tables row by row, with one row deque in all",
        Complexity::QUADRATIC,
    )
    .max_n(MAX_N)
    .parent("soa-fused", "fill by row, not by length");

    fn solve(values: &[u32]) -> Outcome {
        let n = values.len();
        let mut tables = Tables::<StructOfArrays>::new(values);
        let mut row = FusedDeque::default();
        let mut columns = vec![FusedDeque::default(); n];
        for l in (0..n).rev() {
            row.clear();
            for r in l + 1..n {
                fill(&mut tables, l, r, &mut row, &mut columns[r]);
            }
        }
        tables.get(0, n - 1)
    }
}
