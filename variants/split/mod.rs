//! Solvers for `split`. A state `(l, r)` is the subarray `l..=r`; `l` is its row, `r` its column.

pub mod parts;

pub use parts::outcome::Outcome;

crate::variants::common::registry::registry! {
    answer: Outcome;
    cubic::Cubic,
    row_order::RowOrder,
    no_tables::NoTables,
    narrow_ranks::NarrowRanks,
    sparse_scalar::SparseScalar,
    sparse_vector::SparseVector,
    sparse_buckets::SparseBuckets,
    sparse_band::SparseBand,
    sparse_scan::SparseScan,
    sparse_tree::SparseTree,
    sparse_wide::SparseWide,
    wide_band::WideBand,
    sparse_rounds::SparseRounds,
    auto::Auto,
}
