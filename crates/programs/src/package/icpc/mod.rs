//! Reads the problem package format of the ICPC and Kattis, in its legacy and 2025-09 versions.

mod data;
pub mod default_checker;
mod domjudge;
mod programs;
mod submissions;
mod unused;
mod yaml;

pub use domjudge::SETTINGS;
pub use programs::Programs;

use super::description::{Description, OtherKeys, Protocol, mebibytes, seconds};
use super::layout::unsupported;
use super::time_limit::Margins;
use anyhow::{Context, Result, bail, ensure};
use constlab_measure::record::units::Bytes;
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::Path;
use yaml::Words;

/// The file that describes the problem.
pub const MANIFEST: &str = "problem.yaml";
/// Keys of the manifest that bear on no verdict.
const DESCRIPTIVE: &str =
    "uuid version author credits source source_url license rights_owner embargo_until keywords";
/// Limits that the lab does not apply. Any other unknown one is an error, as the format says.
const OTHER_LIMITS: [&str; 8] = [
    "code",
    "compilation_time",
    "compilation_memory",
    "validation_time",
    "validation_memory",
    "validation_output",
    "validation_passes",
    "time_for_AC_submissions",
];
/// The format's "typical system defaults".
const USUAL_MEMORY: Bytes = Bytes::from_judge_megabytes(2048);
const USUAL_OUTPUT: Bytes = Bytes::from_judge_megabytes(8);

#[derive(Default, Deserialize)]
#[serde(default)]
struct Metadata {
    problem_format_version: Option<String>,
    #[serde(rename = "type")]
    kinds: Words,
    name: Value,
    limits: Option<Limits>,
    validation: Words,
    validator_flags: Words,
    constants: Option<BTreeMap<String, Value>>,
    #[serde(flatten)]
    others: OtherKeys,
}

#[derive(Clone, Default, Deserialize)]
struct Limits {
    time_limit: Option<f64>,
    time_resolution: Option<f64>,
    time_multipliers: Option<Multipliers>,
    time_multiplier: Option<f64>,
    time_safety_margin: Option<f64>,
    memory: Option<f64>,
    output: Option<f64>,
    #[serde(flatten)]
    others: OtherKeys,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Multipliers {
    ac_to_time_limit: Option<f64>,
    time_limit_to_tle: Option<f64>,
}

/// Describes the package in `folder`.
pub fn read(folder: &Path) -> Result<Description> {
    let manifest = folder.join(MANIFEST);
    let metadata: Metadata = yaml::read(&manifest)?;
    let mut description = metadata.describe().with_context(|| manifest.display().to_string())?;
    domjudge::add(folder, &mut description)?;

    let programs = Programs { package: folder.to_owned(), constants: metadata.constants() };
    for name in ["input_validators", "input_format_validators"] {
        description.validators.extend(programs.all_in(&folder.join(name))?);
    }
    let is_custom = metadata.validation.has("custom");
    if is_custom || !metadata.is_legacy() {
        description.checkers = programs.checkers()?;
        ensure!(
            !is_custom || !description.checkers.is_empty(),
            "{}: validation is custom, but there is no program in output_validators",
            manifest.display()
        );
    }
    data::add(folder, &mut description, &metadata.validator_flags.0, &programs.constants)?;
    description.output_limit = description.output_limit.or_else(|| usual_output_limit(&description));
    submissions::add(&programs, metadata.is_legacy(), &mut description)?;
    unused::add(folder, &mut description)?;
    Ok(Description { includes: folder.join("include").is_dir().then_some(programs), ..description })
}

/// None if an answer comes near it, or might: that package was made for a judge that allows more.
fn usual_output_limit(description: &Description) -> Option<Bytes> {
    let is_small = |answer: &Path| answer.metadata().is_ok_and(|file| 2 * file.len() <= USUAL_OUTPUT.0);
    description.tests.iter().all(|test| test.answer.as_deref().is_some_and(is_small)).then_some(USUAL_OUTPUT)
}

impl Metadata {
    fn is_legacy(&self) -> bool {
        self.problem_format_version.as_ref().is_none_or(|version| version.starts_with("legacy"))
    }

    fn describe(&self) -> Result<Description> {
        for word in self.kinds.0.iter().chain(&self.validation.0) {
            match word.as_str() {
                "pass-fail" | "default" | "custom" => {}
                "scoring" | "score" => bail!(unsupported("scored")),
                "interactive" | "multi-pass" | "submit-answer" => bail!(unsupported(word)),
                _ => bail!("{word:?} is no type of problem or of validation"),
            }
        }
        let limits = self.limits.clone().unwrap_or_default();
        if let Some(key) = limits.others.keys().find(|key| !OTHER_LIMITS.contains(&key.as_str())) {
            bail!("{key} is no limit of the format; those on a run are time_limit, memory and output");
        }
        let names = self.name.as_object();
        let name = names.and_then(|names| names.get("en").or(names.values().next())).unwrap_or(&self.name);
        let memory = limits.memory.map(|memory| mebibytes("memory", memory)).transpose()?;
        let mut description = Description {
            title: name.as_str().map(str::to_owned),
            time_limit: limits.time_limit.map(|limit| seconds("time_limit", limit)).transpose()?,
            margins: self.margins(&limits)?,
            memory_limit: memory.or(Some(USUAL_MEMORY)),
            counts_messages: !self.is_legacy(),
            output_limit: limits.output.map(|output| mebibytes("output", output)).transpose()?,
            protocol: Protocol::Icpc,
            ..Description::default()
        };
        description.note_unused_keys(MANIFEST, self.others.keys().chain(limits.others.keys()), DESCRIPTIVE);
        Ok(description)
    }

    fn margins(&self, limits: &Limits) -> Result<Margins> {
        let usual = if self.is_legacy() {
            Margins { above_passing: 5.0, below_failing: 2.0, ..Margins::default() }
        } else {
            Margins::default()
        };
        let multipliers = limits.time_multipliers.unwrap_or_default();
        let [above_passing, below_failing] = [
            multipliers.ac_to_time_limit.or(limits.time_multiplier).unwrap_or(usual.above_passing),
            multipliers.time_limit_to_tle.or(limits.time_safety_margin).unwrap_or(usual.below_failing),
        ];
        for margin in [above_passing, below_failing] {
            ensure!(
                (1.0..=1000.0).contains(&margin),
                "a time multiplier is {margin}; it must be from 1 to 1000"
            );
        }
        let step = limits.time_resolution.map_or(Ok(usual.step), |step| seconds("time_resolution", step))?;
        Ok(Margins { above_passing, below_failing, step })
    }

    /// Each `{{name}}` and `{{name.variant}}`, with what it stands for.
    fn constants(&self) -> Vec<(String, String)> {
        let mut constants = Vec::new();
        let mut add = |name: &str, value: &Value| {
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            constants.push((["{{", name, "}}"].concat(), text));
        };
        for (name, constant) in self.constants.iter().flatten() {
            let value = constant.get("value").unwrap_or(constant);
            add(name, value);
            add(&format!("{name}.value"), value);
            for (variant, value) in constant.as_object().into_iter().flatten() {
                add(&format!("{name}.{variant}"), value);
            }
        }
        constants
    }
}

/// The format says to act as if such a file were not there.
fn is_ignored(name: &std::ffi::OsStr) -> bool {
    matches!(name.as_encoded_bytes().first(), Some(b'.' | b'-'))
}

/// What lies in `folder`, down to `depth`, in order and through symbolic links. Nothing if it is missing.
fn walk(folder: &Path, depth: usize) -> Result<Vec<walkdir::DirEntry>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let walk =
        walkdir::WalkDir::new(folder).min_depth(1).max_depth(depth).follow_links(true).sort_by_file_name();
    let entries = walk.into_iter().filter_entry(|entry| !is_ignored(entry.file_name()));
    // An editor's lock file is a hidden link to nothing.
    let matters = |error: &walkdir::Error| !error.path().and_then(Path::file_name).is_some_and(is_ignored);
    let entries = entries.filter(|entry| entry.as_ref().err().is_none_or(matters));
    entries.map(|entry| entry.map_err(|error| anyhow::anyhow!("{error}"))).collect()
}
