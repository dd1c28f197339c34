//! Problems read from the packages of Library Checker, the ICPC and Polygon.

mod cache;
pub mod description;
pub mod expectation;
mod icpc;
mod library_checker;
mod polygon;
pub mod program;
pub mod time_limit;

use anyhow::{Result, bail, ensure};
use description::Description;
use std::path::Path;

/// `folder` is absolute.
pub fn describe(folder: &Path) -> Result<Description> {
    let has = |name: &str| folder.join(name).exists();
    let description = if has(library_checker::MANIFEST) {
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
    Ok(description)
}

fn unsupported(kind: &str) -> String {
    format!(
        "{kind} problems are not supported: the lab runs a program once on each input, and passes or fails its output"
    )
}
