//! Recognises a package's layout, and hands it to that layout's reader.

use super::description::Description;
use super::{icpc, library_checker, polygon};
use anyhow::{Result, bail, ensure};
use constlab_measure::record::text::listed;
use std::path::Path;

/// Each of thousands of tests may have a key that is not used.
const MOST_UNUSED: usize = 20;

/// `folder` is absolute. The solutions are only those that can be run here.
pub fn describe(folder: &Path) -> Result<Description> {
    let has = |name: &str| folder.join(name).exists();
    let mut description = if has(library_checker::MANIFEST) {
        library_checker::read(folder)?
    } else if has(polygon::MANIFEST) {
        polygon::read(folder)?
    } else if has(icpc::MANIFEST) || has("data") && has("submissions") {
        icpc::read(folder)?
    } else {
        bail!(
            "{} is no package: it has no info.toml, problem.xml or problem.yaml, and no data beside submissions. \
             For a plain folder of tests, use --input",
            folder.display()
        )
    };
    ensure!(!description.tests.is_empty(), "{} has no tests", folder.display());
    skip_other_languages(&mut description);
    let unused = &mut description.unused;
    if unused.len() > MOST_UNUSED {
        let rest = unused.split_off(MOST_UNUSED).len();
        unused.push(format!("and {rest} more"));
    }
    if !unused.is_empty() {
        description.notes.push(format!("Not used: {}.", unused.join("; ")));
    }
    Ok(description)
}

/// The refusal of a kind of problem.
pub fn unsupported(kind: &str) -> String {
    format!(
        "{kind} problems are not supported: the lab runs a program once on each input, and passes or fails its output"
    )
}

fn skip_other_languages(description: &mut Description) {
    let mut skipped: Vec<_> = description
        .validators
        .iter()
        .filter(|own| !own.build.is_possible())
        .map(|own| own.name.clone())
        .collect();
    let solutions = description.solutions.extract_if(.., |solution| !solution.program.build.is_possible());
    skipped.extend(solutions.map(|solution| solution.program.name));
    // Another accepted solution stands in for a main one that is skipped.
    description.make_main(|_| Some(0));
    if !skipped.is_empty() {
        let names = listed(&skipped);
        description
            .notes
            .push(format!("Skipped, as the language is not supported or not installed: {names}."));
    }
}
