//! Solvers for `token`. Cells are numbered from 1, and `raises[i - 1]` belongs to cell `i`.

mod fused;
mod lengths;
mod reach;
mod runs;
mod sweep;
mod weak;
pub mod winner;

use super::{about, bitset, calendar, solver};

crate::problem::registry! {
    answer: winner::Winner;
    table::Table,
    published::Published,
    btree_linked::BtreeLinked,
    segment_tree::SegmentTree,
    btree_buckets::BtreeBuckets,
    fenwick::Fenwick,
    layered_bitset::LayeredBitset,
    tags::Tags,
    tags_reach::TagsReach,
    eager_cut::EagerCut,
    look_ahead::LookAhead,
    weak_word::WeakWord,
    auto::Auto,
}
