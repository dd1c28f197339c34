//! The tests under `data/`, with the arguments that their folders hand down to them.

use super::programs::files;
use super::walk;
use super::yaml::{self, Arguments, Words};
use crate::package::description::{Description, Input, MOST_TESTS, OtherKeys, Test};
use crate::package::program::name_within;
use anyhow::{Result, ensure};
use constlab_measure::record::text::listed_briefly;
use serde::Deserialize;
use std::path::Path;

/// Keys that bear on no verdict of a problem that is passed or failed.
const DESCRIPTIVE: &str =
    "hint description full_feedback input_visualizer_args output_visualizer_args on_reject";

#[derive(Clone, Default, Deserialize)]
struct Settings {
    #[serde(alias = "input_validator_flags")]
    input_validator_args: Option<Arguments>,
    #[serde(alias = "output_validator_flags")]
    output_validator_args: Option<Arguments>,
    args: Option<Words>,
    #[serde(flatten)]
    others: OtherKeys,
}

struct Collector<'a> {
    data: &'a Path,
    description: &'a mut Description,
    checker_flags: &'a [String],
    constants: &'a [(String, String)],
}

/// Adds the samples and the secret tests. Each checker's arguments start with `checker_flags`.
pub fn add(
    package: &Path,
    description: &mut Description,
    checker_flags: &[String],
    constants: &[(String, String)],
) -> Result<()> {
    let data = &package.join("data");
    let mut collector = Collector { data, description, checker_flags, constants };
    let of_data = collector.folder_settings(data, &Settings::default())?;
    for group in ["sample", "secret"].map(|group| data.join(group)) {
        // Those of each folder on the way down to the current entry.
        let mut settings = vec![collector.folder_settings(&group, &of_data)?];
        for entry in walk(&group, usize::MAX)? {
            // These are a test's files, whatever their names.
            if name_within(&group, entry.path()).contains(".files/") {
                continue;
            }
            settings.truncate(entry.depth());
            let inherited = &settings[entry.depth() - 1];
            if entry.file_type().is_dir() {
                settings.push(collector.folder_settings(entry.path(), inherited)?);
            } else if entry.path().extension().is_some_and(|extension| extension == "in") {
                collector.add(entry.path(), inherited)?;
            }
        }
    }
    ensure!(!description.tests.is_empty(), "{} has no .in files in sample or secret", data.display());
    let unanswered = description.tests.iter().filter(|test| test.answer.is_none());
    let names: Vec<_> = unanswered.map(|test| &test.name).collect();
    if !names.is_empty() {
        let note = format!("The main solution stands in for the missing .ans of {}.", listed_briefly(&names));
        description.notes.push(note);
    }
    Ok(())
}

impl Collector<'_> {
    fn folder_settings(&mut self, folder: &Path, inherited: &Settings) -> Result<Settings> {
        let legacy = self.settings(&folder.join("testdata.yaml"), inherited)?;
        self.settings(&folder.join("test_group.yaml"), &legacy)
    }

    fn settings(&mut self, file: &Path, inherited: &Settings) -> Result<Settings> {
        let own: Settings = yaml::read_with_constants(file, self.constants)?;
        let name = format!("data/{}", name_within(self.data, file));
        self.description.note_unused_keys(&name, own.others.keys(), DESCRIPTIVE);
        Ok(Settings {
            input_validator_args: own.input_validator_args.or(inherited.input_validator_args.clone()),
            output_validator_args: own.output_validator_args.or(inherited.output_validator_args.clone()),
            args: own.args.or(inherited.args.clone()),
            ..Settings::default()
        })
    }

    fn add(&mut self, input: &Path, inherited: &Settings) -> Result<()> {
        ensure!(
            self.description.tests.len() < MOST_TESTS,
            "{} has more than {MOST_TESTS} tests",
            self.data.display()
        );
        let settings = self.settings(&input.with_extension("yaml"), inherited)?;
        let arguments_of = |arguments: &Option<Arguments>, program: &str| {
            arguments.as_ref().map_or(Vec::new(), |arguments| arguments.of(program))
        };
        let Description { validators, checkers, tests, .. } = self.description;
        let checker = checkers.first().map_or("default", |checker| &checker.name);
        tests.push(Test {
            files: files(&input.with_extension("files"), Path::new(""))?,
            arguments: settings.args.clone().unwrap_or_default().0,
            answer: Some(input.with_extension("ans")).filter(|answer| answer.is_file()),
            validator_arguments: validators
                .iter()
                .map(|validator| arguments_of(&settings.input_validator_args, &validator.name))
                .collect(),
            checker_arguments: [self.checker_flags, &arguments_of(&settings.output_validator_args, checker)]
                .concat(),
            ..Test::new(name_within(self.data, &input.with_extension("")), Input::File(input.to_owned()))
        });
        Ok(())
    }
}
