//! How variants are related: as combinations of a grid, and as parts of others.

use serde::{Deserialize, Serialize};

/// A variant's choice for one factor of its grid.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Level {
    pub factor: String,
    pub name: String,
}

/// The variant of another problem in whose time a core's time is a part, on inputs of the same name.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Whole {
    pub problem: String,
    pub variant: String,
}
