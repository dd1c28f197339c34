//! What the `token` variants are built from. `variants/README.md` has an index.

mod avx2_words;
pub mod bit_cut;
pub mod bit_sweep;
pub mod blocked_bits;
pub mod boundary_tags;
pub mod fenwick;
pub mod front;
pub mod front_plan;
pub mod fused_sweep;
pub mod plain_sweep;
pub mod reach;
pub mod run_finder;
pub mod runs_by_length;
pub mod segment_tree;
#[cfg(test)]
mod tests;
pub mod wake_times;
pub mod weak_strengths;
pub mod winner;
pub mod words;
