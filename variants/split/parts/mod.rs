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
/// An *octave* is the sums with the same number of bits. A losing state covers the rest of its
/// octave in its row and its column. So within one, each row just takes its first free column,
/// and no search of the sums has to wait for another.
pub mod octave_rounds;
pub mod outcome;
pub mod prefix_sums;
pub mod ranks;
pub mod row_agenda;
pub mod tables;
#[cfg(test)]
mod tests;
pub mod tree_columns;
pub mod two_stacks;
pub mod unevenness;
pub mod vector_columns;
/// Most of a losing state's row window lies under the row's *own* last cover. No state there has a
/// lower element than that cover, so a scan from the near end stops at the first that equals it.
/// Columns are alike, in *heights*, which count rows from the last.
pub mod window_scan;
