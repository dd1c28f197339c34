//! `--build NAME=SETTINGS`: the same sources, built otherwise.

use crate::cargo::Cargo;
use anyhow::{Context, Error, Result, bail, ensure};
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

impl Build {
    /// On top of the settings that `cargo` has.
    pub fn apply_to(&self, cargo: &mut Cargo) {
        let (profile, mut options) =
            (cargo.values_of(&["--profile"]).next().unwrap_or("bench").to_owned(), Vec::new());
        for (key, value) in &self.settings {
            let is_bare = value.parse::<u32>().is_ok() || value.parse::<bool>().is_ok();
            let in_toml = if is_bare { value.clone() } else { format!("{value:?}") };
            match &**key {
                "features" => cargo.flags.extend(["--features".into(), value.clone()]),
                "default-features" => {
                    cargo.flags.retain(|flag| flag != "--no-default-features");
                    cargo.flags.extend((value == "false").then(|| "--no-default-features".into()));
                }
                key if COMPILER_KEYS.contains(&key) => options.push(format!("-C{key}={value}")),
                key => cargo.flags.extend(["--config".into(), format!("profile.{profile}.{key}={in_toml}")]),
            }
        }
        if !options.is_empty() {
            // This variable wins over every other source of flags, so it starts with those in force.
            let in_force =
                constlab_measure::os::machine::ENCODED_RUSTFLAGS.split_terminator('\x1f').map(str::to_owned);
            cargo.variables.push((
                "CARGO_ENCODED_RUSTFLAGS",
                Vec::from_iter(in_force.chain(options)).join("\x1f").into(),
            ));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Build;

    #[test]
    fn settings_are_read_as_people_type_them() {
        let read = |text: &str| text.parse::<Build>().map(|build| format!("{:?}", build.settings));
        assert_eq!(read("a=lto, features=x,y").unwrap(), r#"[("lto", "fat"), ("features", "x,y")]"#);
        assert_eq!(read("a=-C opt-level=2").unwrap(), read("b=opt-level=2").unwrap());
        assert!(
            ["a", "=lto", "a=", "opt-level=2", "a=speed=9", "a=lto=,"].iter().all(|text| read(text).is_err())
        );
    }
}
