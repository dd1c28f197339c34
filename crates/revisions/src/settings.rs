//! `--build NAME=SETTINGS`: the same sources, built otherwise.

use crate::{Built, Invocation, Metadata};
use anyhow::{Context, Error, Result, bail, ensure};
use constlab_measure::os::files;
use constlab_measure::record::CollectVec;
use std::str::FromStr;

const PROFILE_KEYS: [&str; 5] = ["opt-level", "lto", "codegen-units", "overflow-checks", "debug-assertions"];
const COMPILER_KEYS: [&str; 2] = ["target-cpu", "target-feature"];

#[derive(Clone, Debug, PartialEq)]
pub struct Build {
    pub name: String,
    settings: Vec<(String, String)>,
}

impl FromStr for Build {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let known = [&PROFILE_KEYS[..], &COMPILER_KEYS, &["features", "default-features"]].concat();
        let named = text.split_once('=').filter(|(name, _)| !name.is_empty());
        let (name, list) = named.context("give NAME=SETTINGS, such as native=target-cpu=native,lto=fat")?;
        let mut settings: Vec<(String, String)> = Vec::new();
        for piece in list
            .split([',', ' '])
            .map(|piece| piece.trim_start_matches("-C"))
            .filter(|piece| !piece.is_empty())
        {
            match (piece.split_once('='), settings.last_mut()) {
                (Some((key, value)), _) if known.contains(&key) && !value.is_empty() => {
                    settings.push((key.to_owned(), value.to_owned()));
                }
                (None, _) if piece == "lto" => settings.push(("lto".into(), "fat".into())),
                // These two take lists.
                (None, Some((key, list))) if key == "features" || key == "target-feature" => {
                    *list += &format!(",{piece}")
                }
                _ => bail!(
                    "{piece:?} is no setting; give NAME=KEY=VALUE,… with keys from {}",
                    known.join(", ")
                ),
            }
        }
        ensure!(!settings.is_empty(), "{name} has no settings");
        Ok(Self { name: name.to_owned(), settings })
    }
}

impl std::fmt::Display for Build {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let settings = self.settings.iter().map(|(key, value)| format!("{key}={value}")).collect_vec();
        write!(f, "{}={}", self.name, settings.join(","))
    }
}

impl Build {
    /// `today` with these settings on top of its own. `seed` is one of its executables.
    pub fn applied_to(&self, today: &Invocation, project: &Metadata, seed: &Built) -> Result<Invocation> {
        let mut changed = today.clone();
        let profile = today.values_of(&["--profile"]).next().unwrap_or("bench");
        for (key, value) in &self.settings {
            if key == "features" {
                changed.arguments.extend(["--features".into(), value.clone()]);
            } else if key == "default-features" {
                changed.arguments.retain(|flag| flag != "--no-default-features");
                changed.arguments.extend((value == "false").then(|| "--no-default-features".into()));
            } else if key != "lto" {
                // A profile's override for one package would win over a setting of the profile's. It
                // cannot have `lto`.
                changed.compiler_options.push(format!("-C{key}={value}"));
            }
            if PROFILE_KEYS.contains(&&**key) {
                let is_bare = value.parse::<u32>().is_ok() || value.parse::<bool>().is_ok();
                let in_toml = if is_bare { value.clone() } else { format!("{value:?}") };
                changed.arguments.extend(["--config".into(), format!("profile.{profile}.{key}={in_toml}")]);
            }
        }
        // Cargo does not see the compiler's options, so each set of them has a folder that starts empty.
        let name =
            format!("constlab/build-{}", &files::digest(changed.compiler_options.join(" ").as_bytes())?[..8]);
        let seed = changed.compiler_options.is_empty().then_some((project, seed));
        changed.apart(&project.target_directory.join(name), seed)
    }
}

#[cfg(test)]
mod tests {
    use super::Build;

    #[test]
    fn settings_are_read_as_people_type_them() {
        let read = |text: &str| text.parse::<Build>().map(|build| format!("{:?}", build.settings));
        assert_eq!(read("a=lto, features=x,y").unwrap(), r#"[("lto", "fat"), ("features", "x,y")]"#);
        assert_eq!("a=lto features=x,y".parse::<Build>().unwrap().to_string(), "a=lto=fat,features=x,y");
        assert_eq!(read("a=-C opt-level=2").unwrap(), read("b=opt-level=2").unwrap());
        assert!(
            ["a", "=lto", "a=", "opt-level=2", "a=speed=9", "a=lto=,"].iter().all(|text| read(text).is_err())
        );
    }
}
