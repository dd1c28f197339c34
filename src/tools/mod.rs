//! What the commands do.

pub mod export;
