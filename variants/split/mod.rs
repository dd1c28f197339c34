//! Solvers for `split`. A state `(l, r)` is the subarray `l..=r`; `l` is its row, `r` its column.

mod agenda;
mod band;
mod buckets;
mod by_length;
mod columns;
mod deques;
mod heads;
mod losing;
pub mod outcome;
mod ranks;
mod rows;
mod search;
mod sparse;
mod tables;
#[cfg(test)]
mod tests;
mod tree;

use super::{about, bitset, calendar, cpu, lanes, memory, solver};

crate::problem::registry! {
    answer: outcome::Outcome;
    cubic::Cubic,
    published::Published,
    soa_four::SoaFour,
    aos_fused::AosFused,
    soa_fused::SoaFused,
    row_order::RowOrder,
    no_tables::NoTables,
    narrow_ranks::NarrowRanks,
    sparse_scalar::SparseScalar,
    sparse_vector::SparseVector,
    sparse_buckets::SparseBuckets,
    sparse_band::SparseBand,
    sparse_tree::SparseTree,
    sparse_wide::SparseWide,
    auto::Auto,
}
