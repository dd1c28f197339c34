//! What the commands do: each a function from a request to a result.

pub mod calibrate;
pub mod export;
pub mod generate;
pub mod hunt;
mod juries;
mod matrix;
pub mod ordinary;
pub mod profile;
pub mod race;
pub mod rank;
pub mod scale;
pub mod stored;
pub mod stress;
pub mod sweep;
pub mod tune;
pub mod verify;

use crate::model::Record;
use crate::sys::process::interrupt::Interrupted;
use crate::sys::users_files::Given;
use anyhow::Result;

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
