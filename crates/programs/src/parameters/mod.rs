//! One source as many programs: one for each value of its parameters, and each set of flags.

mod constant;
mod source;
#[cfg(test)]
mod tests;

pub use constant::Constant;
pub use source::{Edit, Source, edited};

use super::setup::Setup;
use super::toolchain::Built;
use anyhow::{Context, Result, bail, ensure};
use constlab_measure::os::console::tell;
use constlab_measure::os::machine::on_all_cores;
use constlab_measure::record::text::{counted, listed};
use itertools::Itertools;
use std::str::FromStr;

const MOST_BUILDS: usize = 256;

/// `NAME=V,V...`
#[derive(Clone)]
pub struct Parameter {
    pub name: String,
    pub values: Vec<String>,
}

impl FromStr for Parameter {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, values) =
            text.split_once('=').context("give a name and its values, such as B=64,128,256")?;
        let name = name.trim().to_owned();
        let is_word = |word: &str| {
            word.starts_with(|first: char| !first.is_numeric())
                && word.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
        };
        ensure!(name.split("::").all(is_word), "{name:?} is not the name of a constant");
        let values: Vec<_> = values.split(',').map(|value| value.trim().to_owned()).unique().collect();
        ensure!(values.iter().all(|value| !value.is_empty()), "a value of {name} is empty");
        ensure!(!text.contains(['\n', '\r']), "a value of {name} has a line break");
        ensure!(values.len() <= MOST_BUILDS, "{name} has over {MOST_BUILDS} values");
        Ok(Self { name, values })
    }
}

impl Parameter {
    pub fn ensure_distinct(all: &[Self]) -> Result<()> {
        match all.iter().map(|parameter| &parameter.name).duplicates().next() {
            Some(name) => bail!("--param {name} is given twice; give all its values at once, as {name}=V,V"),
            None => Ok(()),
        }
    }

    pub fn never_used(&self, programs: &[String]) -> String {
        format!(
            "--param {0}: {0} is never used in the C, C++ or Rust source of {1}",
            self.name,
            listed(programs)
        )
    }
}

#[derive(Default)]
pub struct Sweep {
    pub parameters: Vec<Parameter>,
    /// Each follows the usual flags of a build.
    pub flags: Vec<String>,
}

/// One build of a source.
struct Version {
    name: String,
    text: Vec<u8>,
    flags: String,
}

impl Sweep {
    /// The name and the build of each contender. A program that the sweep does not touch enters once.
    pub fn build(&self, programs: &[String], setup: &Setup<'_>) -> Result<Vec<(String, Built)>> {
        let is_plain = self.parameters.is_empty() && self.flags.is_empty();
        let package = setup.package.as_deref();
        let open = |typed: &String| Source::open(typed)?.map(|source| source.within(package)).transpose();
        let sources = programs.iter().map(|typed| if is_plain { Ok(None) } else { open(typed) });
        let sources = sources.collect::<Result<Vec<_>>>()?;
        let constants =
            sources.iter().map(|source| source.as_ref().map_or(Ok(Vec::new()), |one| self.in_source(one)));
        let constants = constants.collect::<Result<Vec<_>>>()?;
        Parameter::ensure_distinct(&self.parameters)?;
        for parameter in &self.parameters {
            let is_used = constants.iter().flatten().any(|(constant, _)| constant.name == parameter.name);
            ensure!(is_used, parameter.never_used(programs));
        }
        ensure!(is_plain || sources.iter().any(Option::is_some), "--flags needs a C, C++ or Rust source");

        let plain = programs.iter().zip(&sources).filter(|(_, source)| source.is_none());
        let mut plain_builds =
            setup.build_all(&Vec::from_iter(plain.map(|(typed, _)| &**typed)))?.into_iter();
        let (mut entries, toolchain) = (Vec::new(), &setup.toolchain);
        for ((typed, source), constants) in programs.iter().zip(&sources).zip(&constants) {
            let Some(source) = source else {
                entries.extend(plain_builds.next().map(|built| (typed.clone(), built)));
                continue;
            };
            let versions = self.versions(typed, source, constants);
            tell(format_args!("preparing {} of {typed}", counted(versions.len(), "build")));
            let builds =
                on_all_cores(&versions, |one| source.build(&one.text, toolchain, package, &one.flags));
            for (version, built) in versions.into_iter().zip(builds) {
                entries.push((version.name, built?));
            }
        }
        Ok(entries)
    }

    /// The parameters that this source uses, with their values.
    fn in_source<'a>(&'a self, source: &'a Source) -> Result<Vec<(Constant<'a>, &'a [String])>> {
        let (mut found, mut builds) = (Vec::new(), self.flags.len().max(1));
        for Parameter { name, values } in &self.parameters {
            found.extend(Constant::find(source, name)?.map(|constant| (constant, &values[..])));
        }
        found.iter().for_each(|(_, values)| builds = builds.saturating_mul(values.len()));
        ensure!(
            builds <= MOST_BUILDS,
            "that makes over {MOST_BUILDS} builds of {}; give fewer values, or let `tune` search among them",
            source.path.display()
        );
        Ok(found)
    }

    fn versions(
        &self,
        typed: &str,
        source: &Source,
        constants: &[(Constant<'_>, &[String])],
    ) -> Vec<Version> {
        let settings =
            constants.iter().map(|(constant, values)| values.iter().map(move |value| (constant, value)));
        let flags = if self.flags.is_empty() { &[String::new()][..] } else { &self.flags };
        let version = |(settings, flags): (Vec<(&Constant<'_>, &String)>, &String)| {
            let named: String =
                settings.iter().map(|(one, value)| [" ", &one.name, "=", value].concat()).collect();
            let edits = settings.iter().flat_map(|(constant, value)| constant.set(value)).collect();
            let name = format!("{typed}{named} {flags}").trim_end().to_owned();
            Version { name, text: source.edited(edits), flags: flags.clone() }
        };
        settings.multi_cartesian_product().cartesian_product(flags).map(version).collect()
    }
}
