//! The tests under `data/`, with the arguments that their folders hand down to them.

use super::super::description::{Description, Input, MOST_TESTS, Test};
use super::super::program::name_within;
use super::walk;
use super::yaml::{self, Arguments, Words};
use anyhow::{Result, ensure};
use serde::Deserialize;
use std::path::Path;

#[derive(Clone, Default, Deserialize)]
struct Settings {
    #[serde(alias = "input_validator_flags")]
    input_validator_args: Option<Arguments>,
    #[serde(alias = "output_validator_flags")]
    output_validator_args: Option<Arguments>,
    args: Option<Words>,
}

struct Collector<'a> {
    data: &'a Path,
    description: &'a Description,
    checker_flags: &'a [String],
    constants: &'a [(String, String)],
    tests: Vec<Test>,
}

pub fn tests(
    package: &Path,
    description: &Description,
    checker_flags: &[String],
    constants: &[(String, String)],
) -> Result<Vec<Test>> {
    let data = &package.join("data");
    let mut collector = Collector { data, description, checker_flags, constants, tests: Vec::new() };
    let of_data = collector.folder_settings(data, &Settings::default())?;
    for group in ["sample", "secret"].map(|group| data.join(group)) {
        // Those of each folder on the way down to the current entry.
        let mut settings = vec![collector.folder_settings(&group, &of_data)?];
        for entry in walk(&group, usize::MAX)? {
            settings.truncate(entry.depth());
            let inherited = &settings[entry.depth() - 1];
            if entry.file_type().is_dir() {
                settings.push(collector.folder_settings(entry.path(), inherited)?);
            } else if entry.path().extension().is_some_and(|extension| extension == "in") {
                collector.add(entry.path(), inherited)?;
            }
        }
    }
    ensure!(!collector.tests.is_empty(), "{} has no .in files in sample or secret", data.display());
    Ok(collector.tests)
}

impl Collector<'_> {
    fn folder_settings(&self, folder: &Path, inherited: &Settings) -> Result<Settings> {
        let legacy = self.settings(&folder.join("testdata.yaml"), inherited)?;
        self.settings(&folder.join("test_group.yaml"), &legacy)
    }

    fn settings(&self, file: &Path, inherited: &Settings) -> Result<Settings> {
        let own: Settings = yaml::read_with_constants(file, self.constants)?;
        ensure!(
            own.args.is_none_or(|args| args.0.is_empty()),
            "{}: tests that give a solution arguments are not supported",
            file.display()
        );
        Ok(Settings {
            input_validator_args: own.input_validator_args.or(inherited.input_validator_args.clone()),
            output_validator_args: own.output_validator_args.or(inherited.output_validator_args.clone()),
            args: None,
        })
    }

    fn add(&mut self, input: &Path, inherited: &Settings) -> Result<()> {
        ensure!(self.tests.len() < MOST_TESTS, "{} has more than {MOST_TESTS} tests", self.data.display());
        let files = input.with_extension("files");
        ensure!(!files.exists(), "{}: tests that give a solution files are not supported", files.display());
        let settings = self.settings(&input.with_extension("yaml"), inherited)?;
        let arguments_of = |arguments: &Option<Arguments>, program: &str| {
            arguments.as_ref().map_or(Vec::new(), |arguments| arguments.of(program))
        };
        let Description { validators, checkers, .. } = self.description;
        let checker = checkers.first().map_or("default", |checker| &checker.name);
        self.tests.push(Test {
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
