//! What the commands do: each a function from a request to a result.

#[cfg(feature = "cli")]
pub mod calibrate;
#[cfg(feature = "cli")]
pub mod export;
#[cfg(feature = "cli")]
pub mod generate;
#[cfg(feature = "cli")]
pub mod hunt;
mod juries;
#[cfg(feature = "cli")]
mod matrix;
pub mod ordinary;
pub mod profile;
#[cfg(feature = "cli")]
pub mod race;
pub mod rank;
#[cfg(feature = "cli")]
pub mod scale;
pub mod stored;
#[cfg(feature = "cli")]
pub mod stress;
#[cfg(feature = "cli")]
pub mod sweep;
#[cfg(feature = "cli")]
pub mod tune;
#[cfg(feature = "cli")]
pub mod verify;

use crate::model::Record;
use crate::sys::process::interrupt::Interrupted;
use crate::sys::users_files::Given;
use anyhow::Result;

#[cfg(feature = "games")]
static VARIANT_SOURCES: include_dir::Dir<'_> = include_dir::include_dir!("$CARGO_MANIFEST_DIR/variants");

/// A run that has ended, or that Ctrl-C has cut short.
pub struct Measured {
    pub record: Record,
    pub is_interrupted: bool,
    /// Writing the run must spare these.
    pub given: Given,
}

/// Turns an interrupt into `true`, so that what was measured until then can be shown.
fn was_interrupted(result: Result<()>) -> Result<bool> {
    match result {
        Err(error) if error.is::<Interrupted>() => Ok(true),
        result => result.map(|()| false),
    }
}
