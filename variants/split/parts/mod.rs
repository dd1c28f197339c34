//! What the `split` variants are built from. `variants/README.md` has an index.

pub mod band_heads;
pub mod bucket_search;
pub mod dense_band;
pub mod deques;
pub mod fill_by_length;
pub mod fill_without_tables;
pub mod free_columns;
pub mod losing_elements;
pub mod losing_states;
pub mod octave_rounds;
pub mod outcome;
pub mod prefix_sums;
pub mod ranks;
pub mod row_agenda;
pub mod tables;
#[cfg(test)]
mod tests;
pub mod tree_columns;
pub mod vector_columns;
pub mod window_scan;
