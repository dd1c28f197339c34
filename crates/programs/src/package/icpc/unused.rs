//! Finds the files and folders that look as if they bore on a verdict, but that nothing reads.

use super::walk;
use crate::package::description::Description;
use crate::package::program::name_within;
use crate::toolchain::LANGUAGES;
use anyhow::Result;
use constlab_measure::record::text::listed_briefly;
use std::path::Path;

/// Folders that are always read, or bear on no verdict.
const ACCOUNTED_FOR: &str = "data submissions include input_validators input_format_validators statement \
    problem_statement attachments solution problem_slide generators input_visualizer output_visualizer constlab-out";

/// Adds them to what is unused. The checkers must be there already.
pub fn add(package: &Path, description: &mut Description) -> Result<()> {
    let mut unused = Vec::new();
    let mut misnamed = Vec::new();
    let depths = [("", 1), ("data", usize::MAX), ("submissions", 2), ("include", 1)];
    for (folder, depth) in depths {
        for entry in walk(&package.join(folder), depth)? {
            let path = entry.path();
            let name = name_within(package, entry.path());
            let is_folder = entry.file_type().is_dir();
            let has = |extension: &str| path.extension().is_some_and(|own| own == extension);
            let is_unused = match name.split('/').collect::<Vec<_>>()[..] {
                [top] if is_folder => {
                    let holds_checker =
                        description.checkers.iter().any(|own| Path::new(&own.name).starts_with(top));
                    !holds_checker && !ACCOUNTED_FOR.split(' ').any(|known| known == top)
                }
                ["data", "sample" | "secret", ..] if name.contains(".files/") => false,
                ["data", "sample" | "secret", .., file] => {
                    let is_of_test = ["ans", "yaml", "files"].into_iter().any(has) && !is_settings(file);
                    has("yml") || is_of_test && !path.with_extension("in").is_file()
                }
                ["data", other] => !["sample", "secret"].contains(&other) && !is_settings(other),
                ["submissions", file] => !is_folder && file != "submissions.yaml" && !has("md"),
                ["include", code] => {
                    code != "default" && LANGUAGES.iter().all(|known| known.icpc_code != code)
                }
                [_] => has("yml"),
                _ => false,
            };
            let is_empty = || is_folder && walk(path, 1).is_ok_and(|entries| entries.is_empty());
            let is_legal = |letter: char| letter.is_ascii_alphanumeric() || "/_.-+".contains(letter);
            if is_unused && !is_empty() {
                unused.push(name);
            } else if (has("in") || folder == "submissions") && !name.chars().all(is_legal) {
                misnamed.push(name);
            }
        }
    }
    if !unused.is_empty() {
        description.unused.push(listed_briefly(&unused));
    }
    if !misnamed.is_empty() {
        let misnamed = listed_briefly(&misnamed);
        description
            .notes
            .push(format!("A judge may ignore these, for a character in their names: {misnamed}."));
    }
    Ok(())
}

fn is_settings(file: &str) -> bool {
    ["test_group.yaml", "testdata.yaml"].contains(&file)
}
