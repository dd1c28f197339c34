//! What the `token` variants are built from. `variants/README.md` has an index.

pub mod boundary_tags;
pub mod fused_sweep;
pub mod plain_sweep;
pub mod reach;
pub mod run_finder;
pub mod runs_by_length;
pub mod weak_strengths;
pub mod winner;
