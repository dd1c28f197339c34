//! Stores and prints profiles.

use super::output::is_standard_output;
use super::run::RunOptions;
use super::{DEFAULT_PROFILE_OUT, Status, print, print_blocks};
use crate::problem::Lab;
use crate::profiles::of_variants;
use crate::rank::Choice;
use anyhow::Result;
use constlab_measure::os::console::warn;
use constlab_profile::{Profiles, page};
use constlab_report::{folder, json};
use std::path::Path;

/// `cargo bench -- --profile`.
pub(super) fn run(lab: &Lab, choice: &Choice, options: &RunOptions, shows_code: bool) -> Result<Status> {
    let profiles = of_variants(&choice.requests(lab)?, &options.settings())?;
    conclude_profiles(profiles, &options.out(DEFAULT_PROFILE_OUT), options.json, shows_code)
}

/// Writes the page and prints the hottest lines. Neither is lost if the other fails.
pub fn conclude_profiles(mut found: Profiles, out: &Path, as_json: bool, shows_code: bool) -> Result<Status> {
    found.profiles.iter_mut().for_each(|profile| profile.loops.retain(|_| shows_code));
    let Profiles { profiles, difference, notes, given } = &found;
    notes.iter().for_each(warn);
    let files = constlab_pages::files_of(&page::page(profiles, difference.as_ref()));
    let written = if is_standard_output(out) { Ok(()) } else { folder::write_files(&files, out, given) };
    let printed = if as_json {
        profiles.iter().flat_map(page::warnings).for_each(warn);
        print(json::text(&serde_json::json!({ "profiles": profiles, "difference": difference }))).map(drop)
    } else {
        print_blocks(&page::brief(profiles, difference.as_ref()))
    };
    written.and(printed)?;
    Ok(Status::finding_if(profiles.iter().any(|profile| profile.failure.is_some())))
}
